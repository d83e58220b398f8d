-- Why a run waits becomes a kind with fields: see api.Wait.

-- +goose Up
ALTER TABLE runs ADD COLUMN wait TEXT;

UPDATE runs SET wait = coalesce(
    (SELECT json_object('kind', 'failures', 'tasks', json(b.failed)) FROM jobs j JOIN batches b ON b.id = j.batch
     WHERE j.thread = runs.thread AND b.held = runs.waiting AND b.failed IS NOT NULL),
    json_object('kind', 'worded', 'detail', waiting))
WHERE state = 'queued' AND waiting != '';

ALTER TABLE runs DROP COLUMN waiting;
