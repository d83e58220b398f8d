package store

import (
	"context"
	"time"

	"eki/backend/api"
)

// Corrections lists the tasks' hand fixes and rework comments, oldest first.
func (r Reader) Corrections(ctx context.Context, tasks ...string) ([]api.Correction, error) {
	return list[api.Correction](ctx, r, `SELECT * FROM corrections WHERE task IN (SELECT value FROM json_each(?)) ORDER BY id`, JSON[[]string]{tasks})
}

// AddCorrection records one.
func (tx *Tx) AddCorrection(ctx context.Context, c api.Correction) error {
	return tx.exec(ctx, `INSERT INTO corrections (task, kind, comment, before, after, at) VALUES (?, ?, ?, ?, ?, ?)`,
		c.Task, c.Kind, c.Comment, c.Before, c.After, time.Now())
}

// Restack is a request to bring tasks up to date that has yet to be seen to its end.
type Restack struct {
	Request JSON[api.Refresh] `json:"request"`
	Wait    api.RunID         `json:"wait"` // the check that it waits for, or zero
}

// Restacks lists them, oldest first.
func (r Reader) Restacks(ctx context.Context) ([]Restack, error) {
	return list[Restack](ctx, r, `SELECT request, wait FROM restacks ORDER BY rowid`)
}

// SaveRestack adds one, or updates what it waits for. The caller's environment is not stored.
func (tx *Tx) SaveRestack(ctx context.Context, request api.Refresh, wait api.RunID) error {
	request.Env = nil
	return tx.exec(ctx, `INSERT INTO restacks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET wait = excluded.wait`, request.Token, JSON[api.Refresh]{request}, wait)
}

// EndRestack forgets one.
func (tx *Tx) EndRestack(ctx context.Context, token string) error {
	return tx.exec(ctx, `DELETE FROM restacks WHERE token = ?`, token)
}
