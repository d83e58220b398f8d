package review

import (
	"context"
	"slices"
	"time"

	"eki/backend/store"
)

// history is a task's runs, oldest first. Their times tell the user's files from those of an agent or a tool.
type history []store.Run

func (it *item) history(ctx context.Context) (runs history, err error) {
	for _, id := range it.task.Runs {
		run, err := it.Store.Run(ctx, id)
		if err != nil {
			return nil, err
		}
		if run.EndedAt != nil {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// agentLeft is when an agent last had the worktree.
func (h history) agentLeft() time.Time {
	for _, run := range slices.Backward(h) {
		if !run.OnlyChecks() {
			return *run.EndedAt
		}
	}
	return time.Now()
}

// idleAt reports whether the user had the worktree to themselves at that time.
func (h history) idleAt(moment time.Time) bool {
	return len(h) > 0 && moment.After(*h[0].EndedAt) && !slices.ContainsFunc(h, func(run store.Run) bool {
		return run.StartedAt != nil && moment.After(*run.StartedAt) && moment.Before(*run.EndedAt)
	})
}
