package worktree

import (
	"context"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/store"
)

// History is a task's runs, oldest first. Their times tell the user's files from those of an agent or a tool.
type History []store.Run

// LoadHistory reads those of the runs that have ended.
func LoadHistory(ctx context.Context, db *store.Store, ids []api.RunID) (runs History, err error) {
	for _, id := range ids {
		run, err := db.Run(ctx, id)
		if err != nil {
			return nil, err
		}
		if run.EndedAt != nil {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// AgentLeft is when an agent last had the worktree.
func (h History) AgentLeft() time.Time {
	for _, run := range slices.Backward(h) {
		if !run.OnlyChecks() {
			return *run.EndedAt
		}
	}
	return time.Now()
}

// idleAt reports whether the user had the worktree to themselves at that time.
func (h History) idleAt(moment time.Time) bool {
	return len(h) > 0 && moment.After(*h[0].EndedAt) && !slices.ContainsFunc(h, func(run store.Run) bool {
		return !run.OnlyChecks() && run.StartedAt != nil && moment.After(*run.StartedAt) && moment.Before(*run.EndedAt)
	})
}
