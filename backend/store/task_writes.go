package store

import (
	"context"

	"eki/backend/task"
)

// SaveTask stores a task, but for its parents. Only taskflow may call it.
func (tx *Tx) SaveTask(ctx context.Context, t task.Task) error {
	row := taskRow{Task: t}
	row.ConflictsJSON.V, row.WarningsJSON.V, row.CheckedJSON.V, row.ResultJSON.V = t.Conflicts, t.Warnings, t.Checked, t.Result
	row.ReasonJSON.V, row.StaleJSON.V, row.ReviewJSON.V = t.Reason, t.Stale, t.Review
	const columns = `title, state, reason, stale, review, branch, worktree, onto, origin, base, head, accepted, pull_request,
		batch, run, since, attempts, updated_at, conflicts, warnings, checked, result`
	tx.changes = append(tx.changes, Change{})
	return tx.execNamed(ctx, `UPDATE tasks SET check_command = :check, (`+columns+`) = (`+placeholders(columns)+`) WHERE id = :id`, row)
}

// SaveParents replaces what a task comes after.
func (tx *Tx) SaveParents(ctx context.Context, id string, after []string) error {
	if err := tx.exec(ctx, `DELETE FROM edges WHERE task = ?`, id); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO edges (task, parent, position) SELECT ?, value, key FROM json_each(?) WHERE type = 'text'`, id, JSON[[]string]{after})
}
