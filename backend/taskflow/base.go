package taskflow

import (
	"context"

	"eki/backend/api"
	"eki/backend/store"
	"eki/backend/task"
)

// CheckBase queues a batch's BaseCheck, on the base of the task t. provider says whether it is confined.
func (tx *Tx) CheckBase(ctx context.Context, batch *store.TaskBatch, t task.Task, provider string) error {
	t.Provider = provider
	run, base := NewRun(*batch, t, task.Work{Kind: task.CheckWork}), &batch.BaseCheck.V
	run.Title = "Check the base of " + t.Plan
	if err := tx.Enqueue(ctx, &run, store.Request{Env: batch.Env.V, Text: run.Title}); err != nil {
		return err
	}
	if base.Run, base.Task = run.ID, t.ID; !base.Regardless {
		base.Wait = api.Wait{Kind: api.BaseWait, Run: run.ID}
	}
	return tx.SaveBatch(ctx, batch)
}

// followBase frees a batch's tasks once its base has passed, and otherwise holds them for the user.
func (tx *Tx) followBase(ctx context.Context, run store.Run) error {
	batch, err := tx.BatchCheckedBy(ctx, run.ID)
	base := &batch.BaseCheck.V
	switch {
	case err != nil || !run.State.Ended() || base.Regardless:
		return err
	case run.State == api.Done:
		base.Wait = api.Wait{}
	case run.State == api.Cancelled:
		base.Wait = api.Wait{Kind: api.BaseHold, Run: run.ID, Detail: "the check of its base was cancelled"}
	default:
		base.Wait = api.Wait{Kind: api.BaseHold, Run: run.ID, Detail: "its base did not pass: " + run.Reason}
	}
	if err := tx.SaveBatch(ctx, &batch); err != nil {
		return err
	}
	return tx.HoldOrFree(ctx, batch)
}
