package store

import "context"

// WaitingTask is enough of a task to tell whether it has changed.
type WaitingTask struct {
	ID    string `json:"id"`
	Facts string `json:"facts"`
}

// WaitingTasks lists the tasks that wait for the user's verdict or help.
func (r Reader) WaitingTasks(ctx context.Context) ([]WaitingTask, error) {
	return list[WaitingTask](ctx, r, `SELECT id, concat_ws(' ', updated_at, state, base, head, stale, title) AS facts
		FROM tasks WHERE state IN ('ready', 'question', 'failed', 'conflict') ORDER BY rowid`)
}
