package engine

import (
	"context"

	"eki/backend/api"
	"eki/backend/tackle"
)

// Submit queues a run, or an ask as a task of its own.
func (e *Engine) Submit(ctx context.Context, sub api.Submission) (api.Receipt, error) {
	d, err := e.Submitter.Prepare(ctx, sub)
	if err != nil {
		return api.Receipt{}, err
	}
	if tackle.WantsBranch(sub, d) {
		return e.Tasks.OneOff(ctx, sub, d)
	}
	return e.Submitter.Enqueue(ctx, d)
}

// Retry queues a run again, or the task that it worked on.
func (e *Engine) Retry(ctx context.Context, id api.RunID, retry api.Retry) (api.Receipt, error) {
	run, err := e.Store.Latest(ctx, id)
	if err != nil {
		return api.Receipt{}, err
	}
	if run.Type == api.TaskRun {
		return e.Tasks.RetryRun(ctx, run, retry)
	}
	return e.Submitter.Retry(ctx, run, retry)
}
