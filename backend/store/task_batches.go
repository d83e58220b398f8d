package store

import (
	"context"

	"eki/backend/api"
)

// TaskBatch is the tasks of one repository that were tackled together, and what their runs are made from.
type TaskBatch struct {
	ID          int64          `json:"id"`
	Token       string         `json:"token"`
	Lane        Lane           `json:"lane"`
	Env         JSON[[]string] `json:"env"`
	SecretNames JSON[[]string] `json:"secret_names"` // the variables that are left out of Env
	Secrets     string         `json:"secrets"`      // the name of the file with their values, while there is one
	Demand      JSON[Demand]   `json:"demand"`
	Attached    JSON[Request]  `json:"attached"` // a one-off's files and pictures
	Background  bool           `json:"background"`
	Setup       string         `json:"setup"`
	Check       string         `json:"check_command"` // for tasks that name none

	BaseCheck JSON[BaseCheck] `json:"base_check"`

	Failure string         `json:"failure"`
	Failed  JSON[[]string] `json:"failed"` // the tasks that last failed, in a row, with Failure
}

// BaseCheck is a batch's first run, which tries its setup and shared check before any agent is paid. It is a task run with no job.
type BaseCheck struct {
	Run        api.RunID `json:"run,omitzero"`
	Task       string    `json:"task,omitempty"`       // whose base is tried
	Command    string    `json:"command,omitempty"`    // "" if every task has a check of its own
	Regardless bool      `json:"regardless,omitempty"` // the tasks do not wait for it
	Wait       api.Wait  `json:"wait,omitzero"`        // what keeps them from starting now
}

// BatchCheckedBy returns the batch whose BaseCheck a run is.
func (r Reader) BatchCheckedBy(ctx context.Context, run api.RunID) (TaskBatch, error) {
	return get[TaskBatch](ctx, r, `SELECT * FROM batches WHERE base_check ->> 'run' = ? ORDER BY id DESC LIMIT 1`, run.String())
}

// Batch returns one batch.
func (r Reader) Batch(ctx context.Context, id int64) (TaskBatch, error) {
	return get[TaskBatch](ctx, r, `SELECT * FROM batches WHERE id = ?`, id)
}

// HasBatch reports whether a request has already made its batch.
func (r Reader) HasBatch(ctx context.Context, token string) (bool, error) {
	return get[bool](ctx, r, `SELECT EXISTS (SELECT 1 FROM batches WHERE token = ?)`, token)
}

// SaveBatch adds a batch, filling in its id, or replaces it.
func (tx *Tx) SaveBatch(ctx context.Context, batch *TaskBatch) (err error) {
	if batch.ID == 0 {
		if batch.ID, err = get[int64](ctx, tx.Reader, `SELECT coalesce(max(id), 0) + 1 FROM batches`); err != nil {
			return err
		}
	}
	const columns = `id, token, lane, env, secret_names, secrets, demand, attached, background, setup, check_command, base_check, failure, failed`
	return tx.execNamed(ctx, `INSERT OR REPLACE INTO batches (`+columns+`) VALUES (`+placeholders(columns)+`)`, batch)
}

// QueuedJobs returns those of a batch's queued tasks.
func (r Reader) QueuedJobs(ctx context.Context, batch int64) ([]Job, error) {
	return list[Job](ctx, r, `SELECT jobs.* FROM tasks t JOIN jobs ON thread = run WHERE t.batch = ? AND state = 'queued'`, batch)
}

// BatchIsOpen reports whether a batch has a task that is neither merged nor discarded.
func (r Reader) BatchIsOpen(ctx context.Context, batch int64) (bool, error) {
	return get[bool](ctx, r, `SELECT EXISTS (SELECT 1 FROM tasks WHERE batch = ? AND +`+taskIsOpen+`)`, batch)
}

// DropIdleSecrets deletes, once the transaction has committed, the secrets files of the batches that no run can come from.
func (tx *Tx) DropIdleSecrets(ctx context.Context) error {
	const idle = ` WHERE secrets != '' AND NOT EXISTS (SELECT 1 FROM restacks)
		AND NOT EXISTS (SELECT 1 FROM tasks WHERE batch = batches.id AND state IN ('blocked', 'queued', 'running'))
		AND NOT EXISTS (SELECT 1 FROM runs WHERE id = base_check ->> 'run' AND state IN ('queued', 'running'))`
	names, err := list[string](ctx, tx.Reader, `SELECT secrets FROM batches`+idle)
	if err != nil || len(names) == 0 {
		return err
	}
	tx.discard = append(tx.discard, names...)
	return tx.exec(ctx, `UPDATE batches SET secrets = ''`+idle)
}
