package store

import (
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"eki/backend/api"
)

func legalForTask(from, to api.TaskState) bool {
	oneOf := func(states ...api.TaskState) bool { return slices.Contains(states, from) }
	switch from {
	case to:
		return true
	case api.TaskMerged:
		return false
	case api.TaskDiscarded: // restored to what it was
		return !to.Live()
	}
	switch to {
	case api.TaskRunning:
		return from == api.TaskQueued
	case api.TaskQuestion:
		return from == api.TaskRunning
	case api.TaskReady, api.TaskFailed, api.TaskConflict:
		return !oneOf(api.TaskDraft, api.TaskBlocked)
	case api.TaskAccepted, api.TaskPromoted: // from running, when only its check ran again
		return from.Finished() || from.Live() || oneOf(api.TaskFailed, api.TaskConflict)
	case api.TaskMerged:
		return !from.Live() && !oneOf(api.TaskDraft, api.TaskBlocked)
	}
	return true
}

// ChangeTask loads a task, lets change alter it, and stores it if its change of state is legal.
// A run that the task no longer wants is cancelled, and children that have become free are queued.
// Its id, plan and parents are not changed this way; QueueTask is the way into the queue.
func (tx *Tx) ChangeTask(ctx context.Context, id string, change func(*api.Task) error) (api.Task, error) {
	t, err := tx.task(ctx, id)
	if err != nil {
		return t, err
	}
	was := t
	if err := change(&t); err != nil {
		return t, err
	}
	if !legalForTask(was.State, t.State) {
		return t, api.Refuse("%s is %s, and cannot become %s; `eki show %[1]s` says what can be done", id, was.State, t.State)
	}
	if err := tx.putTask(ctx, t); err != nil {
		return t, err
	}
	if was.State.Live() && !t.State.Live() {
		if err := tx.stopRun(ctx, was.Run); err != nil {
			return t, err
		}
	}
	switch {
	case t.State == api.TaskBlocked:
		err = tx.queueFree(ctx, `t.id = ?`, id)
	case t.State.Finished():
		err = tx.queueFree(ctx, `t.id IN (SELECT task FROM edges WHERE parent = ?)`, id)
	}
	return t, err
}

// ChangeTask is Tx.ChangeTask in a durable transaction of its own.
func (s *Store) ChangeTask(ctx context.Context, id string, change func(*api.Task) error) (t api.Task, err error) {
	err = s.Write(ctx, func(tx *Tx) error {
		t, err = tx.ChangeTask(ctx, id, change)
		return err
	})
	return t, err
}

func (tx *Tx) putTask(ctx context.Context, t api.Task) error {
	t.UpdatedAt = time.Now()
	if t.State.Live() || t.State == api.TaskBlocked || t.State == api.TaskDraft {
		t.Reason = ""
	}
	row := taskRow{Task: t}
	row.ConflictsJSON.V, row.WarningsJSON.V, row.CheckedJSON.V, row.ResultJSON.V = t.Conflicts, t.Warnings, t.Checked, t.Result
	const columns = `title, state, reason, stale, branch, worktree, onto, origin, base, head, accepted, pull_request,
		run, attempts, updated_at, conflicts, warnings, checked, result`
	tx.changes = append(tx.changes, Change{})
	_, err := sqlx.NamedExecContext(context.WithoutCancel(ctx), tx.q,
		`UPDATE tasks SET check_command = :check, (`+columns+`) = (`+placeholders(columns)+`) WHERE id = :id`, row)
	return err
}

func (tx *Tx) stopRun(ctx context.Context, id api.RunID) error {
	_, err := tx.Update(ctx, id, func(run *Run) error {
		run.Cancelling = run.State == api.Running
		if run.State == api.Queued {
			run.End(api.Cancelled, "")
		}
		return nil
	})
	return err
}

// ResetTask makes a task a draft again, with a new budget and no memory of answers or comments.
// Its next attempt keeps the old work under a ref before it starts afresh.
func (tx *Tx) ResetTask(ctx context.Context, id string) error {
	_, err := tx.ChangeTask(ctx, id, func(t *api.Task) error {
		t.State, t.Stale, t.Accepted, t.Attempts = api.TaskDraft, "", "", 0
		t.Result, t.Checked, t.Conflicts = nil, nil, nil
		return nil
	})
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE tasks SET since = run WHERE id = ?`, id)
}

// MarkStale gives why to every task that has been built on top of the given one, and is still open.
func (tx *Tx) MarkStale(ctx context.Context, id, why string) error {
	return tx.exec(ctx, `WITH RECURSIVE below(id) AS (
			SELECT task FROM edges WHERE parent = ?1 UNION SELECT task FROM edges JOIN below ON parent = below.id)
		UPDATE tasks SET stale = ?2 WHERE id IN below AND base != '' AND state NOT IN ('draft', 'blocked', 'merged', 'discarded')`, id, why)
}
