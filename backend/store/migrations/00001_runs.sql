-- Times are Unix milliseconds. Columns are described on the Go types that they fill.

-- +goose Up
CREATE TABLE runs (
    id            INTEGER PRIMARY KEY,
    type          TEXT NOT NULL,
    state         TEXT NOT NULL,
    lane          TEXT NOT NULL,
    not_before    INTEGER NOT NULL,
    thread        INTEGER NOT NULL,
    place         INTEGER NOT NULL,
    checkout      TEXT NOT NULL,
    writes        INTEGER NOT NULL,
    token         TEXT NOT NULL UNIQUE,
    title         TEXT NOT NULL,
    dir           TEXT NOT NULL,
    branch        TEXT NOT NULL,
    background    INTEGER NOT NULL,
    rerun         INTEGER NOT NULL,
    secrets       TEXT NOT NULL,
    provider      TEXT NOT NULL,
    why           TEXT NOT NULL,
    waiting       TEXT NOT NULL,
    session       TEXT NOT NULL,
    next          INTEGER NOT NULL,
    attempt       INTEGER NOT NULL,
    interruptions INTEGER NOT NULL,
    strikes       INTEGER NOT NULL,
    worker        TEXT NOT NULL,
    worker_pid    INTEGER NOT NULL,
    cancelling    INTEGER NOT NULL,
    last_seq      INTEGER NOT NULL,
    recorded      INTEGER NOT NULL,
    exit_code     INTEGER,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    usd           REAL NOT NULL,
    created_at    DATETIME NOT NULL,
    started_at    DATETIME,
    ended_at      DATETIME,
    reason        TEXT NOT NULL,
    demand        TEXT,
    target        TEXT,
    counted       TEXT,
    checkpoint    TEXT,
    -- The two that can be large come last, where reading the others does not pass them.
    turn          TEXT,
    answer        TEXT NOT NULL
);
CREATE INDEX runs_queued ON runs (lane, not_before, id) WHERE state = 'queued';
CREATE INDEX runs_queued_in_order ON runs (id) WHERE state = 'queued';
CREATE INDEX runs_running ON runs (id) WHERE state = 'running';
CREATE INDEX runs_unsuccessful ON runs (ended_at) WHERE state IN ('failed', 'cancelled', 'interrupted');
CREATE INDEX asks_by_thread ON runs (thread) WHERE type = 'ask';
CREATE INDEX asks_by_end ON runs (ended_at) WHERE type = 'ask' AND ended_at IS NOT NULL;
CREATE INDEX asks_by_dir ON runs (dir) WHERE type = 'ask';

CREATE TABLE requests (
    run  INTEGER PRIMARY KEY REFERENCES runs,
    env  TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE events (
    run     INTEGER NOT NULL REFERENCES runs,
    seq     INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    at      DATETIME NOT NULL,
    kind    TEXT NOT NULL,
    start   INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    text    TEXT NOT NULL,
    PRIMARY KEY (run, seq)
) WITHOUT ROWID;

CREATE TABLE queue (paused INTEGER NOT NULL);
INSERT INTO queue VALUES (0);

CREATE TABLE cooldowns (
    provider TEXT PRIMARY KEY,
    problem  TEXT NOT NULL,
    since    DATETIME NOT NULL,
    until    DATETIME NOT NULL
) WITHOUT ROWID;

CREATE TABLE windows (
    provider  TEXT NOT NULL,
    name      TEXT NOT NULL,
    used      REAL NOT NULL,
    resets_at DATETIME NOT NULL,
    overage   INTEGER NOT NULL,
    read_at   DATETIME NOT NULL,
    PRIMARY KEY (provider, name)
) WITHOUT ROWID;

CREATE TABLE spending (
    day      TEXT NOT NULL,
    provider TEXT NOT NULL,
    usd      REAL NOT NULL,
    PRIMARY KEY (day, provider)
) WITHOUT ROWID;
