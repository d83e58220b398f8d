-- Why a task has stopped or is stale becomes a kind with fields: see task.Reason. A sentence that
-- nothing has to act on is kept as it is, under the kind "worded".

-- +goose Up
ALTER TABLE tasks RENAME COLUMN reason TO old_reason;
ALTER TABLE tasks RENAME COLUMN stale TO old_stale;
ALTER TABLE tasks ADD COLUMN reason TEXT;
ALTER TABLE tasks ADD COLUMN stale TEXT;
ALTER TABLE tasks ADD COLUMN review TEXT;

UPDATE tasks SET
    reason = CASE
        WHEN old_reason = '' THEN NULL
        WHEN state = 'question' THEN json_object('kind', 'asked', 'text', result ->> 'question')
        WHEN state = 'discarded' THEN json_object('kind', iif(old_reason LIKE 'its plan no longer%', 'left_plan', 'discarded'))
        ELSE json_object('kind', 'worded', 'text', old_reason) END,
    stale = CASE
        WHEN old_stale = '' THEN NULL
        WHEN old_stale = 'it has changed since its check' THEN json_object('kind', 'not_rechecked')
        WHEN substr(old_stale, instr(old_stale, ' ')) LIKE ' was discarded%' THEN json_object(
            'kind', iif(old_stale LIKE '% was discarded', 'ancestor_discarded', 'parent_discarded'),
            'task', substr(old_stale, 1, instr(old_stale, ' ') - 1))
        ELSE json_object('kind', 'worded', 'text', old_stale) END,
    review = (SELECT r.state FROM reviews r WHERE r.task = tasks.id);

UPDATE tasks SET review = json_set(review, '$.was_reason', iif(review ->> 'was' = 'question',
    json_object('kind', 'asked', 'text', result ->> 'question'), json_object('kind', 'worded', 'text', review ->> 'was_reason')))
WHERE review ->> 'was_reason' IS NOT NULL;

-- A task that is accepted with a failed check was accepted anyway.
UPDATE tasks SET review = json_set(coalesce(review, '{}'), '$.waived', head)
WHERE iif(state = 'discarded', review ->> 'was', state) IN ('accepted', 'promoted') AND checked ->> 'commit' = head;

-- Accepted again by a check, although it had been sent back.
UPDATE tasks SET state = 'ready' WHERE state = 'accepted' AND review ->> 'sent_back';

ALTER TABLE tasks DROP COLUMN old_reason;
ALTER TABLE tasks DROP COLUMN old_stale;
DROP TABLE reviews;

-- The next attempt is told the cause of a failure, without the advice to the user.
UPDATE jobs SET outcome = json_set(coalesce(outcome, '{}'), '$.reason',
    json_object('kind', 'failed', 'text', substr(runs.reason, 1, instr(runs.reason || '; `eki ', '; `eki ') - 1)))
FROM runs WHERE runs.thread = jobs.thread AND runs.type = 'task' AND runs.state = 'failed';

ALTER TABLE batches DROP COLUMN held;
ALTER TABLE batches ADD COLUMN secret_names TEXT;
CREATE INDEX batches_with_secrets ON batches (id) WHERE secrets != '';

CREATE TABLE restacks (
    token   TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    wait    INTEGER NOT NULL
);
