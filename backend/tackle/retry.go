package tackle

import (
	"context"
	"errors"

	"eki/backend/api"
	"eki/backend/stack"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// Cancel takes a task out of the queue, and returns it once nothing of it is left running.
func (k *Tackler) Cancel(ctx context.Context, id string) (api.Task, error) {
	// Again and again, because a run that fails at this moment is followed by its retry.
	for {
		t, err := k.Apply(ctx, id, task.Cancel{})
		if err == nil && !t.State.Live() {
			return k.Task(ctx, id)
		} else if err == nil {
			_, err = k.Queue.Cancel(ctx, t.Run)
		}
		if err != nil {
			return api.Task{}, err
		}
	}
}

// Answer resumes a task that stopped with a question.
func (k *Tackler) Answer(ctx context.Context, id string, answer api.Answer) (api.Task, error) {
	return k.requeue(ctx, id, answer.Retry, task.Answer{Text: answer.Text, Token: answer.Token})
}

// Retry gives a task another attempt, or releases it if it is held.
func (k *Tackler) Retry(ctx context.Context, id string, retry api.Retry) (api.Task, error) {
	if t, err := k.View(ctx, id); err == nil && t.State == api.TaskBlocked {
		return t, api.Refuse("%s %s", id, t.Reason)
	}
	return k.requeue(ctx, id, retry, task.Retry{To: retry.To, Token: retry.Token})
}

// RetryRun takes a retry of a task's run for one of the task, because a failed attempt is never resumed.
func (k *Tackler) RetryRun(ctx context.Context, run store.Run, retry api.Retry) (api.Receipt, error) {
	job, err := k.Store.Job(ctx, run.Thread)
	if errors.Is(err, store.ErrNoJob) {
		err = api.Refuse("run %s checked the base of a batch; `eki tackle` checks it again for the tasks that are held", run.ID)
	}
	if err != nil {
		return api.Receipt{}, err
	}
	t, err := k.Retry(ctx, job.Task, retry)
	return api.Receipt{ID: t.Run, Task: t.ID}, err
}

// requeue first brings the task's batch up to date with the caller's environment and .eki.toml, which may be what was wrong.
func (k *Tackler) requeue(ctx context.Context, id string, retry api.Retry, event task.Event) (api.Task, error) {
	if sent, _ := k.Store.RunWithToken(ctx, retry.Token); sent != 0 {
		return k.Task(ctx, id)
	}
	t, err := k.Store.Task(ctx, id)
	if err != nil {
		return api.Task{}, err
	}
	_, effects, err := task.Apply(t, event) // one that will be refused changes nothing
	if err != nil {
		return api.Task{}, err
	}
	now, err := k.reread(ctx, t, retry)
	if err != nil {
		return api.Task{}, err
	}
	err = k.Write(ctx, func(tx *taskflow.Tx) error {
		err := now.replace(ctx, tx, t.Batch)
		if err == nil && effects.Release {
			err = tx.ForgetLimits(ctx)
		}
		if err != nil {
			return err
		}
		return tx.Apply(ctx, id, event)
	})
	if err != nil {
		return api.Task{}, err
	}
	return k.Task(ctx, id)
}

// Check queues a task's check again, with the caller's environment and .eki.toml as they are now.
func (k *Tackler) Check(ctx context.Context, id string, caller api.Caller) (api.Progress, error) {
	t, err := k.Store.Task(ctx, id)
	if err == nil && t.CanBeRechecked() {
		now := &batch{repo: t.Repo}
		if now.draft, err = k.Submitter.NewDraft(store.Run{Type: api.TaskRun}, store.Request{}, caller.Env); err == nil {
			err = now.readRepository()
		}
		if err == nil {
			err = k.Write(ctx, func(tx *taskflow.Tx) error { return now.replace(ctx, tx, t.Batch) })
		}
	}
	if err != nil {
		return api.Progress{}, err
	}
	return stack.With(ctx, k.Flow, id, func(ctx context.Context, b *stack.Branch) error { return b.Recheck(ctx) })
}

// replace gives a stored batch this one's commands and environment.
func (b *batch) replace(ctx context.Context, tx *taskflow.Tx, id int64) error {
	stored, err := tx.Batch(ctx, id)
	if err != nil {
		return err
	}
	stored.Setup, stored.Check = b.Setup, b.Check
	return tx.SetEnv(ctx, &stored, b.draft.Request.Env, b.draft.Secrets)
}

// reread refuses work that no provider could take, and reads the caller's environment and .eki.toml.
func (k *Tackler) reread(ctx context.Context, t task.Task, retry api.Retry) (*batch, error) {
	stored, err := k.Store.Batch(ctx, t.Batch)
	if err != nil {
		return nil, err
	}
	b := &batch{repo: t.Repo}
	if b.draft, err = k.Submitter.NewDraft(taskflow.NewRun(stored, t, task.Work{To: retry.To}), store.Request{}, retry.Env); err != nil {
		return nil, err
	}
	if err := k.Submitter.Admit(ctx, b.draft); err != nil {
		return nil, err
	}
	return b, b.readRepository()
}
