package store

import (
	"context"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
)

// Naming every lane lets a query on not_before seek in the index of queued runs.
const allLanes = `'ask', 'now', 'background'`

// Queue is what the tick asks first.
type Queue struct {
	Paused bool `json:"paused"`
	// Whether each lane has a run that is neither parked nor held.
	Asks       bool  `json:"asks"`
	Now        bool  `json:"now"`
	Background bool  `json:"background"`
	NextDue    int64 `json:"next_due"` // the earliest NotBefore of a parked run; 0 if there is none
}

// Queue reads the state of the queue, in a time that does not depend on its length.
func (r Reader) Queue(ctx context.Context) (Queue, error) {
	const ready = `EXISTS (SELECT 1 FROM runs WHERE state = 'queued' AND not_before = 0 AND lane = `
	return get[Queue](ctx, r, `SELECT paused, `+ready+`'ask') AS asks, `+ready+`'now') AS now, `+ready+`'background') AS background,
		(SELECT coalesce(min(not_before), 0) FROM runs
		 WHERE state = 'queued' AND lane IN (`+allLanes+`) AND not_before > 0 AND not_before < ?) AS next_due
		FROM queue`, int64(held))
}

// Live is a running run, as far as the tick cares.
type Live struct {
	ID         api.RunID     `json:"id"`
	Type       api.RunType   `json:"type"`
	Thread     api.RunID     `json:"thread"`
	Lane       Lane          `json:"lane"`
	Provider   string        `json:"provider"`
	Checkout   string        `json:"checkout"`
	Writes     bool          `json:"writes"`
	Worker     proc.Identity `json:"worker"`
	WorkerPID  int           `json:"worker_pid"`
	Cancelling bool          `json:"cancelling"`
}

// Running returns the runs that have a worker, or had one when last seen.
func (r Reader) Running(ctx context.Context) ([]Live, error) {
	return list[Live](ctx, r, `SELECT id, type, thread, lane, provider, checkout, writes, worker, worker_pid, cancelling
		FROM runs WHERE state = 'running'`)
}

// RunningIn returns the running run of a thread, if it has one.
func (r Reader) RunningIn(ctx context.Context, thread api.RunID) ([]Run, error) {
	return list[Run](ctx, r, `SELECT * FROM runs WHERE state = 'running' AND thread = ?`, thread)
}

// Ahead returns the unfinished ask that comes before a run in its thread, or zero.
func (r Reader) Ahead(ctx context.Context, run api.Run) (api.RunID, error) {
	return get[api.RunID](ctx, r, `SELECT coalesce(min(id), 0) FROM runs
		WHERE type = 'ask' AND thread = ? AND place < (SELECT place FROM runs WHERE id = ?) AND state IN ('queued', 'running')`, run.Thread, run.ID)
}

// startable leaves out runs that wait for an earlier one of their thread.
const startable = `(type != 'ask' OR thread = id OR NOT EXISTS (SELECT 1 FROM runs earlier
	WHERE earlier.type = 'ask' AND earlier.thread = runs.thread AND earlier.place < runs.place AND earlier.state IN ('queued', 'running')))`

// NextReady returns a lane's oldest run above the given id that waits for nothing stored, or zero.
func (r Reader) NextReady(ctx context.Context, lane Lane, after api.RunID) (api.RunID, error) {
	return get[api.RunID](ctx, r, `SELECT coalesce((SELECT id FROM runs
		WHERE state = 'queued' AND lane = ? AND not_before = 0 AND id > ? AND `+startable+`
		AND (NOT writes OR checkout NOT IN (SELECT checkout FROM runs WHERE state = 'running' AND writes))
		ORDER BY id LIMIT 1), 0)`, lane, after)
}

// Busy reports whether any run or restack can still get further without the user.
func (r Reader) Busy(ctx context.Context) (bool, error) {
	return get[bool](ctx, r, `SELECT EXISTS (SELECT 1 FROM runs WHERE state = 'running') OR EXISTS (SELECT 1 FROM restacks)
		OR EXISTS (SELECT 1 FROM runs WHERE state = 'queued' AND not_before < ? AND `+startable+`)`, int64(held))
}

// CountQueued returns how many runs are queued.
func (r Reader) CountQueued(ctx context.Context) (int, error) {
	return get[int](ctx, r, `SELECT count(*) FROM runs WHERE state = 'queued'`)
}

// Unpark makes ready the runs that were parked until the given time or sooner.
func (tx *Tx) Unpark(ctx context.Context, due time.Time) error {
	return tx.exec(ctx, `UPDATE runs SET not_before = 0
		WHERE state = 'queued' AND lane IN (`+allLanes+`) AND not_before BETWEEN 1 AND ?`, due.UnixMilli())
}

// UnparkAll makes every parked run ready, because what it waited for may have changed.
func (tx *Tx) UnparkAll(ctx context.Context) error { return tx.Unpark(ctx, time.UnixMilli(held-1)) }

// UnparkRun makes one run ready, and reports whether it was parked.
func (tx *Tx) UnparkRun(ctx context.Context, id api.RunID) (bool, error) {
	ids, err := list[api.RunID](ctx, tx.Reader,
		`UPDATE runs SET not_before = 0 WHERE id = ? AND state = 'queued' AND not_before BETWEEN 1 AND ? RETURNING id`, id, int64(held-1))
	return len(ids) > 0, err
}

// SetPaused holds or releases new starts.
func (tx *Tx) SetPaused(ctx context.Context, paused bool) error {
	return tx.exec(ctx, `UPDATE queue SET paused = ?`, paused)
}
