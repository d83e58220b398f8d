-- The run that tries a batch's setup and check before any agent is paid: see store.BaseCheck.

-- +goose Up
ALTER TABLE batches ADD COLUMN base_check TEXT;
