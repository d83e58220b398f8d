-- A promoted task waits on the user while its pull request needs something.

-- +goose Up
DROP INDEX tasks_waiting;
CREATE INDEX tasks_waiting ON tasks (updated_at)
    WHERE (state IN ('ready', 'question', 'failed', 'conflict') OR state = 'promoted' AND reason IS NOT NULL);
