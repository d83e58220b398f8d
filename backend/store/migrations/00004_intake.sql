-- +goose Up
CREATE TABLE stagings (
    path  TEXT PRIMARY KEY,
    state TEXT
);

-- A correction that a task has been asked to learn from.
CREATE TABLE lessons (
    correction INTEGER PRIMARY KEY REFERENCES corrections,
    task       TEXT NOT NULL REFERENCES tasks
);
