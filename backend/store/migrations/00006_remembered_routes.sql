-- Where `eki retry --to` has sent requests: see api.Remembered.

-- +goose Up
CREATE TABLE remembered_routes (
    id       INTEGER PRIMARY KEY,
    gist     TEXT NOT NULL UNIQUE,
    provider TEXT NOT NULL,
    run      INTEGER NOT NULL
) STRICT;
