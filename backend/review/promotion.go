package review

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/stack"
	"eki/backend/task"
)

// Candidates lists the open tasks of one repository, or of all, and their ancestors, parents first.
func (r Reviews) Candidates(ctx context.Context, which api.Survey) ([]api.Candidate, error) {
	g, err := stack.LoadGraph(ctx, r.Store, which.Also...)
	if err != nil {
		return nil, err
	}
	if which.Closely {
		g.Measure(ctx, g.Order)
	}
	var ids []string
	candidates, above, index := []api.Candidate{}, g.Above(which.Above), map[string]int{}
	for i, view := range task.Views(g.Order...) {
		if (which.Repo == "" || view.Repo == which.Repo) && (which.Above == "" || above[view.ID]) {
			ids, index[view.ID] = append(ids, view.ID), len(candidates)
			known := g.Order[i].Review
			candidates = append(candidates, api.Candidate{Task: view, Publication: known.Publication, Sent: known.Sent, Summaries: known.Summaries, Issue: known.Issue})
		}
	}
	corrections, err := r.Store.Corrections(ctx, ids...)
	for _, correction := range corrections {
		if candidate := &candidates[index[correction.Task]]; correction.Kind == api.HandFix {
			candidate.Fixes, candidate.FixedAt = append(candidate.Fixes, correction.After), correction.At
		}
	}
	var looks errgroup.Group
	looks.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range g.Order {
		if i, wanted := index[t.ID]; wanted && which.Closely && t.HandedIn() {
			looks.Go(func() error { r.lookClosely(ctx, g, t, &candidates[i]); return nil })
		}
	}
	_ = looks.Wait() // a failure is in its Unsettled
	return candidates, err
}

func (r Reviews) lookClosely(ctx context.Context, g *stack.Graph, t task.Task, candidate *api.Candidate) {
	if candidate.Behind = g.Behind(ctx, git.Repo{Dir: t.Repo}, t); t.State != api.TaskAccepted && t.State != api.TaskPromoted {
		return
	}
	_, err := stack.With(ctx, r.Flow, t.ID, func(ctx context.Context, b *stack.Branch) (err error) {
		candidate.OwnCheck = b.SkipsSharedCheck()
		// Behind was worked out for the head that the graph has.
		if candidate.Unsettled = "it has just changed"; b.State == t.State && b.Head == t.Head {
			candidate.Unsettled, err = b.Untaken(ctx)
			candidate.Unsettled = cmp.Or(candidate.Unsettled, b.Unsettled())
		}
		return err
	})
	if err != nil {
		candidate.Unsettled = err.Error()
	}
}

// Signed puts copies of a task's commits in their place.
func (r Reviews) Signed(ctx context.Context, id string, copies api.Signed) (api.Progress, error) {
	return stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) error { return b.TakeSigned(ctx, copies) })
}

// Published records a step of a promote.
func (r Reviews) Published(ctx context.Context, id string, step api.Published) (api.Progress, error) {
	return stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) error { return b.Apply(ctx, task.Published(step)) })
}

// TryMerge queues a task's check on a merge.
func (r Reviews) TryMerge(ctx context.Context, id string, trial api.Trial) (api.Progress, error) {
	progress, err := stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) error {
		return b.Queue(ctx, task.TryMerge(trial.Merge), trial.Env)
	})
	progress.Wait = progress.Task.Run
	return progress, err
}

// Heard records what a promoted task's pull request needs.
func (r Reviews) Heard(ctx context.Context, id string, feedback api.Feedback) (api.Progress, error) {
	t, err := r.Apply(ctx, id, task.Heard(feedback))
	return api.Progress{Task: task.Views(t)[0]}, err
}

// Merged records that landed, a commit of the target branch, holds a task's work.
func (r Reviews) Merged(ctx context.Context, id, landed string) (api.Progress, error) {
	return stack.With(ctx, r.Flow, id, func(ctx context.Context, b *stack.Branch) error {
		commit, err := b.Git.Resolve(ctx, landed)
		switch {
		case err != nil || b.State == api.TaskMerged:
			return err
		case commit == "":
			return api.Refuse("%s has no commit %s; run `eki sync` again", b.Repo, landed)
		}
		if err := b.Tree.Hold(ctx, commit); err != nil {
			return err
		}
		return b.Apply(ctx, task.Merged(commit))
	})
}
