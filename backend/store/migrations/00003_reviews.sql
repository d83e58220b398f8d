-- +goose Up
CREATE TABLE reviews (
    task  TEXT PRIMARY KEY REFERENCES tasks,
    state TEXT
) WITHOUT ROWID;

CREATE TABLE corrections (
    id      INTEGER PRIMARY KEY,
    task    TEXT NOT NULL REFERENCES tasks,
    kind    TEXT NOT NULL,
    comment TEXT NOT NULL,
    before  TEXT NOT NULL,
    after   TEXT NOT NULL,
    at      DATETIME NOT NULL
);
CREATE INDEX corrections_by_task ON corrections (task);
