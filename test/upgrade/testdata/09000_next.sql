-- +goose Up
-- It rewrites every finished run, which shows afterwards which runs had ended by the time it ran.
UPDATE runs SET title = 'migrated: ' || title WHERE state = 'done';
CREATE TABLE labels (run INTEGER NOT NULL REFERENCES runs (id), label TEXT NOT NULL);
