package store

import (
	"context"
	"database/sql"
	"time"

	"eki/backend/api"
	"eki/backend/task"
)

// Job is one attempt at a task: a run, and the runs that it is handed off to.
type Job struct {
	Thread  api.RunID          `json:"thread"`
	Task    string             `json:"task"`
	Batch   int64              `json:"batch"`
	Worked  time.Duration      `json:"worked"`  // the agent's awake time
	Ceiling float64            `json:"ceiling"` // the dollars that the job's runs may reach in the turn under way
	Work    JSON[task.Work]    `json:"work"`
	Outcome JSON[task.Outcome] `json:"outcome"`
}

// ErrNoJob is what Job says of a batch's BaseCheck.
var ErrNoJob = sql.ErrNoRows

// Job returns the job of a task run's thread.
func (r Reader) Job(ctx context.Context, thread api.RunID) (Job, error) {
	return get[Job](ctx, r, `SELECT * FROM jobs WHERE thread = ?`, thread)
}

// Jobs returns the jobs of a task's present version, oldest first.
func (r Reader) Jobs(ctx context.Context, task string) ([]Job, error) {
	return list[Job](ctx, r, `SELECT jobs.* FROM jobs JOIN tasks ON id = task WHERE task = ? AND thread > since ORDER BY thread`, task)
}

// SaveJob adds a job or replaces it.
func (tx *Tx) SaveJob(ctx context.Context, job Job) error {
	tx.changes = append(tx.changes, Change{Run: job.Thread, Minor: true})
	return tx.exec(ctx, `INSERT OR REPLACE INTO jobs (thread, task, batch, worked, ceiling, work, outcome) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		job.Thread, job.Task, job.Batch, job.Worked, job.Ceiling, job.Work, job.Outcome)
}

// Spending is what a job, its task and its batch have cost so far, in dollars.
type Spending struct {
	Job      float64 `json:"job"`
	Task     float64 `json:"task"`
	Batch    float64 `json:"batch"`
	Promised float64 `json:"promised"` // what the batch's other running jobs may still spend
	Live     int     `json:"live"`     // the batch's queued and running tasks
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

// MoveJob gives a queued run's job to a batch, and the run that batch's environment.
func (tx *Tx) MoveJob(ctx context.Context, run Run, batch TaskBatch) error {
	if err := tx.exec(ctx, `UPDATE requests SET env = coalesce(?, '[]') WHERE run = ?`, batch.Env, run.ID); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE jobs SET batch = ? WHERE thread = ?`, batch.ID, run.Thread)
}
