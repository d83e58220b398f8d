// Package review shows a task's work, takes the user's verdict on it, and clears up afterwards. It publishes nothing.
package review

import (
	"context"
	"errors"

	"eki/backend/api"
	"eki/backend/stack"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// Reviews serves the commands of review. Every method may be cut off and called again.
type Reviews struct{ *taskflow.Flow }

// Accept accepts the commit that was shown. If the task has changed since, it stays as it is and Changed is set.
func (r Reviews) Accept(ctx context.Context, id string, what api.Acceptance) (api.Progress, error) {
	progress, err := stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) (err error) {
		accept := task.Accept{Acceptance: what}
		if b.HandedIn() {
			if accept.Obstacle, err = b.Untaken(ctx); err != nil {
				return err
			}
		}
		if err := b.Apply(ctx, accept); err != nil {
			return err
		}
		return b.Freshen(ctx)
	})
	if errors.Is(err, task.ErrChanged) {
		return api.Progress{Changed: true}, nil
	}
	return progress, err
}

// Rework sends a task back to its agent with a comment. Its work is kept, hand fixes included.
func (r Reviews) Rework(ctx context.Context, id string, rework api.SendBack) (api.Progress, error) {
	return stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) error {
		event := task.Rework(rework.Comment)
		_, _, err := task.Apply(b.Task, event) // one that will be refused commits nothing
		if err == nil && b.Editable() {
			err = b.HandOver(ctx)
		}
		if err == nil {
			err = b.Queue(ctx, event, rework.Env)
		}
		if err != nil || len(rework.Remarks) == 0 {
			return err
		}
		return b.Apply(ctx, task.Relayed(rework.Remarks))
	})
}

// Discard sets a task aside, stopping its agent. Its branch and worktree stay as they are, and its repository may be gone.
func (r Reviews) Discard(ctx context.Context, id string) (progress api.Progress, err error) {
	t, err := r.Apply(ctx, id, task.Discard{})
	if t.PullRequest != "" {
		progress.Did = []string{id + ": " + t.PullRequest + " is left open"}
	}
	progress.Task = task.Views(t)[0]
	return progress, err
}

// Restore undoes Discard.
func (r Reviews) Restore(ctx context.Context, id string, env []string) (api.Progress, error) {
	return stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) error {
		if b.State != api.TaskDiscarded {
			b.Say("it is %s, not discarded", b.State)
			return nil
		}
		if err := b.Queue(ctx, task.Restore{}, env); err != nil {
			return err
		}
		return b.Freshen(ctx)
	})
}
