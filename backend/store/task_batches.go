package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"eki/backend/api"
)

// failuresToHold is how many tasks in a row must fail in the same way to hold their batch.
const failuresToHold = 3

// TaskBatch is the tasks of one repository that were tackled together, and what their runs are made from.
type TaskBatch struct {
	ID         int64          `json:"id"`
	Token      string         `json:"token"`
	Lane       Lane           `json:"lane"`
	Env        JSON[[]string] `json:"env"`
	Secrets    string         `json:"secrets"` // shared by its runs, and kept until the last has ended
	Demand     JSON[Demand]   `json:"demand"`
	Attached   JSON[Request]  `json:"attached"` // a one-off's files and pictures
	Background bool           `json:"background"`
	Setup      string         `json:"setup"`
	Check      string         `json:"check_command"` // for tasks that name none

	Held    string         `json:"held"` // empty unless its tasks are kept from starting
	Failure string         `json:"failure"`
	Failed  JSON[[]string] `json:"failed"` // the tasks that last failed, in a row, with Failure
}

// BatchOf returns the batch that a task was last tackled in.
func (r Reader) BatchOf(ctx context.Context, task string) (TaskBatch, error) {
	batch, err := get[TaskBatch](ctx, r, `SELECT b.* FROM batches b JOIN tasks t ON t.batch = b.id WHERE t.id = ?`, task)
	if errors.Is(err, sql.ErrNoRows) {
		return batch, api.Refuse("%s has not been tackled; `eki tackle` starts it", task)
	}
	return batch, err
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
	const columns = `id, token, lane, env, secrets, demand, attached, background, setup, check_command, held, failure, failed`
	_, err = sqlx.NamedExecContext(context.WithoutCancel(ctx), tx.q,
		`INSERT OR REPLACE INTO batches (`+columns+`) VALUES (`+placeholders(columns)+`)`, batch)
	return err
}

// Tackle puts a task in a batch. A draft takes the given origin, and starts when its parents have finished;
// a queued task is released from any hold.
func (tx *Tx) Tackle(ctx context.Context, batch TaskBatch, with api.Task) error {
	if err := tx.exec(ctx, `UPDATE tasks SET batch = ? WHERE id = ?`, batch.ID, with.ID); err != nil {
		return err
	}
	t, err := tx.ChangeTask(ctx, with.ID, func(t *api.Task) error {
		t.Check = with.Check
		if t.State == api.TaskDraft {
			t.State, t.Onto, t.Origin = api.TaskBlocked, with.Onto, with.Origin
		}
		return nil
	})
	if err != nil || t.State != api.TaskQueued {
		return err
	}
	return tx.Release(ctx, t, "")
}

// Release lets a queued task's run go on, as its batch now is. to names another provider, or is "".
func (tx *Tx) Release(ctx context.Context, t api.Task, to string) error {
	batch, err := tx.BatchOf(ctx, t.ID)
	if err != nil {
		return err
	}
	run, err := tx.Update(ctx, t.Run, func(run *Run) error {
		run.Secrets = batch.Secrets
		run.Unpark()
		run.Demand.V.To = cmp.Or(to, batch.Demand.V.To, run.Demand.V.To)
		if run.Lane == BackgroundLane {
			run.Lane = batch.Lane
		}
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(
		tx.exec(ctx, `UPDATE requests SET env = coalesce(?, '[]') WHERE run = ?`, batch.Env, run.ID),
		tx.exec(ctx, `UPDATE jobs SET batch = ? WHERE thread = ?`, batch.ID, run.Thread))
}

// Run is the run that does some work on a task of the batch.
func (b TaskBatch) Run(t api.Task, work Work) Run {
	run := Run{Token: work.Token, Lane: b.Lane, Secrets: b.Secrets, Demand: b.Demand}
	switch {
	case work.Kind == CheckWork:
		run.Lane, run.Demand.V = AskLane, Demand{}
	case work.Now:
		run.Lane = NowLane
	}
	run.Demand.V.To = cmp.Or(work.To, run.Demand.V.To)
	run.Run = api.Run{Type: api.TaskRun, Title: t.ID + " " + t.Title, Dir: t.Repo, Background: b.Background}
	return run
}

// OnlyChecks reports whether the run is a task's CheckWork, which needs no provider.
func (r *Run) OnlyChecks() bool { return r.Type == api.TaskRun && r.Demand.V.Intent.Kind == "" }

// countFailure holds a batch whose tasks keep failing for one reason. Their retries still run,
// and one that succeeds shows that the cause was not common to all.
func (tx *Tx) countFailure(ctx context.Context, task string, outcome Outcome) error {
	batch, err := tx.BatchOf(ctx, task)
	known := slices.Contains(batch.Failed.V, task)
	switch {
	case err != nil:
		return err
	case outcome.State.Finished() && batch.Failure != "" && (known || batch.Held == ""):
		if err := tx.exec(ctx, `UPDATE runs SET not_before = 0, wait = NULL
			WHERE wait ->> 'kind' = ? AND id IN (SELECT run FROM tasks WHERE batch = ? AND state = 'queued')`, api.FailuresHold, batch.ID); err != nil {
			return err
		}
		batch.Held, batch.Failure, batch.Failed.V = "", "", nil
	case outcome.Failure == "" || batch.Held != "" || known:
		return nil
	case outcome.Failure == batch.Failure:
		batch.Failed.V = append(batch.Failed.V, task)
	default:
		batch.Failure, batch.Failed.V = outcome.Failure, []string{task}
	}
	if len(batch.Failed.V) >= failuresToHold {
		batch.Held = string(api.FailuresHold)
		if err := tx.holdBatch(ctx, batch); err != nil {
			return err
		}
	}
	return tx.SaveBatch(ctx, &batch)
}

func (tx *Tx) holdBatch(ctx context.Context, batch TaskBatch) error {
	return tx.exec(ctx, `UPDATE runs SET not_before = ?, wait = ? WHERE state = 'queued' AND attempt = 0 AND id IN (
		SELECT thread FROM jobs WHERE batch = ? AND work ->> 'failed' IS NULL AND work ->> 'was' IS NULL)`,
		int64(held), JSON[api.Wait]{api.Wait{Kind: api.FailuresHold, Tasks: batch.Failed.V}}, batch.ID)
}

func (tx *Tx) forgetSecrets(ctx context.Context, batch int64) error {
	names, err := list[string](ctx, tx.Reader, `SELECT secrets FROM batches WHERE id = ? AND secrets != ''
		AND NOT EXISTS (SELECT 1 FROM tasks WHERE batch = batches.id AND state IN ('blocked', 'queued', 'running'))`, batch)
	if err != nil || len(names) == 0 {
		return err
	}
	tx.discard = append(tx.discard, names...)
	return tx.exec(ctx, `UPDATE batches SET secrets = '' WHERE id = ?`, batch)
}

// Spending is what a job, its task and its batch have cost so far, in dollars.
type Spending struct {
	Job   float64 `json:"job"`
	Task  float64 `json:"task"`
	Batch float64 `json:"batch"`
	// Promised is what the batch's other running jobs may still spend.
	Promised float64 `json:"promised"`
	Live     int     `json:"live"` // the batch's queued and running tasks
}

// Spending adds up the runs around a job.
func (r Reader) Spending(ctx context.Context, job Job) (Spending, error) {
	const spent = `(SELECT total(usd) FROM jobs JOIN runs USING (thread) WHERE type = 'task' AND `
	return get[Spending](ctx, r, `SELECT `+spent+`thread = ?1) AS job, `+spent+`batch = ?3) AS batch,
		`+spent+`task = ?2 AND thread > (SELECT since FROM tasks WHERE id = ?2)) AS task,
		(SELECT total(max(0, j.ceiling - `+spent+`thread = j.thread))) FROM runs r JOIN jobs j USING (thread)
		 WHERE r.state = 'running' AND j.batch = ?3 AND j.thread != ?1) AS promised,
		(SELECT count(*) FROM tasks WHERE batch = ?3 AND state IN ('queued', 'running')) AS live`, job.Thread, job.Task, job.Batch)
}

const oneOffPath = "one-off:"

// IsOneOff reports whether a plan stands for one request.
func (r Reader) IsOneOff(ctx context.Context, plan string) bool {
	path, _ := get[string](ctx, r, `SELECT path FROM plans WHERE id = ?`, plan)
	return strings.HasPrefix(path, oneOffPath)
}

// AddOneOff adds a draft that is a plan of its own, named as much like name as is free. It returns the task's id.
// The token stands for the plan's path, so a request that is sent twice adds one task.
func (tx *Tx) AddOneOff(ctx context.Context, repo, token, name, title string) (string, error) {
	plan, err := get[string](ctx, tx.Reader, `WITH RECURSIVE names(name, n) AS (
			SELECT ?3, 2 UNION ALL SELECT ?3 || '-' || n, n + 1 FROM names WHERE name IN (SELECT id FROM plans))
		INSERT INTO plans (id, repo, path) SELECT name, ?1, ?2 FROM names WHERE true ORDER BY n DESC LIMIT 1
		ON CONFLICT (repo, path) DO UPDATE SET path = path RETURNING id`, repo, oneOffPath+token, name)
	if err != nil {
		return "", err
	}
	return plan + "-01", tx.exec(ctx, `INSERT OR IGNORE INTO tasks (id, plan, position, title) VALUES (?, ?, 0, ?)`, plan+"-01", plan, title)
}
