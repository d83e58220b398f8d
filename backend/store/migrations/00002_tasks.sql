-- +goose Up
CREATE TABLE plans (
    id      TEXT PRIMARY KEY,
    repo    TEXT NOT NULL,
    path    TEXT NOT NULL,
    level   TEXT NOT NULL DEFAULT '',
    context TEXT NOT NULL DEFAULT '',
    UNIQUE (repo, path)
);

CREATE TABLE tasks (
    id            TEXT PRIMARY KEY,
    plan          TEXT NOT NULL REFERENCES plans,
    position      INTEGER NOT NULL,
    key           TEXT NOT NULL DEFAULT '', -- the author's id for it
    title         TEXT NOT NULL,
    check_command TEXT NOT NULL DEFAULT '',
    state         TEXT NOT NULL DEFAULT 'draft',
    reason        TEXT NOT NULL DEFAULT '',
    stale         TEXT NOT NULL DEFAULT '',
    branch        TEXT NOT NULL DEFAULT '',
    worktree      TEXT NOT NULL DEFAULT '',
    onto          TEXT NOT NULL DEFAULT '',
    origin        TEXT NOT NULL DEFAULT '',
    base          TEXT NOT NULL DEFAULT '',
    head          TEXT NOT NULL DEFAULT '',
    accepted      TEXT NOT NULL DEFAULT '',
    pull_request  TEXT NOT NULL DEFAULT '',
    batch         INTEGER NOT NULL DEFAULT 0,
    run           INTEGER NOT NULL DEFAULT 0,
    since         INTEGER NOT NULL DEFAULT 0, -- runs up to this one were for an earlier version of the task
    attempts      INTEGER NOT NULL DEFAULT 0,
    updated_at    DATETIME NOT NULL DEFAULT (unixepoch() * 1000),
    conflicts     TEXT,
    warnings      TEXT,
    checked       TEXT,
    result        TEXT,
    planned       TEXT NOT NULL DEFAULT '' -- task.md as the plan last gave it
);
CREATE INDEX tasks_by_plan ON tasks (plan, position);
CREATE INDEX tasks_open ON tasks (plan) WHERE state NOT IN ('merged', 'discarded');
CREATE INDEX tasks_over ON tasks (updated_at) WHERE state IN ('merged', 'discarded');
CREATE INDEX tasks_waiting ON tasks (updated_at) WHERE state IN ('ready', 'question', 'failed', 'conflict');
CREATE INDEX tasks_by_batch ON tasks (batch, state);

CREATE TABLE edges (
    task     TEXT NOT NULL REFERENCES tasks,
    parent   TEXT NOT NULL,
    position INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (task, parent)
) WITHOUT ROWID;
CREATE INDEX edges_by_parent ON edges (parent);

CREATE TABLE batches (
    id            INTEGER PRIMARY KEY,
    token         TEXT NOT NULL UNIQUE,
    lane          TEXT NOT NULL,
    background    INTEGER NOT NULL,
    secrets       TEXT NOT NULL,
    setup         TEXT NOT NULL,
    check_command TEXT NOT NULL,
    held          TEXT NOT NULL,
    failure       TEXT NOT NULL,
    failed        TEXT,
    demand        TEXT,
    env           TEXT,
    attached      TEXT
);

-- A run and the runs that it is handed off to share a thread, and are one job.
CREATE TABLE jobs (
    thread  INTEGER PRIMARY KEY REFERENCES runs,
    task    TEXT NOT NULL REFERENCES tasks,
    batch   INTEGER NOT NULL REFERENCES batches,
    worked  INTEGER NOT NULL DEFAULT 0,
    ceiling REAL NOT NULL DEFAULT 0,
    work    TEXT,
    outcome TEXT
);
CREATE INDEX jobs_by_task ON jobs (task);
CREATE INDEX jobs_by_batch ON jobs (batch);
CREATE INDEX task_runs_by_thread ON runs (thread, usd) WHERE type = 'task';
