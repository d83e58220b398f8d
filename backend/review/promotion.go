package review

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/git"
)

// Candidates lists the open tasks of one repository, or of all, and their ancestors, parents first.
func (d Desk) Candidates(ctx context.Context, which api.Survey) ([]api.Candidate, error) {
	g, err := d.graph(ctx, which.Also...)
	if err != nil {
		return nil, err
	}
	corrections, err := d.Store.Corrections(ctx, g.ids()...)
	if err != nil {
		return nil, err
	}
	fixes := map[string][]string{}
	for _, correction := range corrections {
		if correction.Kind == api.HandFix {
			fixes[correction.Task] = append(fixes[correction.Task], correction.After)
		}
	}
	candidates, above := []api.Candidate{}, g.above(which.Above)
	for _, t := range g.order {
		if (which.Repo == "" || t.Repo == which.Repo) && (which.Above == "" || above[t.ID]) {
			candidates = append(candidates, api.Candidate{Task: t, Publication: g.reviews[t.ID].Publication, Fixes: fixes[t.ID]})
		}
	}
	var looks errgroup.Group
	looks.SetLimit(runtime.GOMAXPROCS(0))
	for i, candidate := range candidates {
		if which.Closely && started(candidate.Task) && whole(candidate.Task) {
			looks.Go(func() error { d.lookClosely(ctx, g, &candidates[i]); return nil })
		}
	}
	return candidates, looks.Wait()
}

func (d Desk) lookClosely(ctx context.Context, g *graph, candidate *api.Candidate) {
	t := candidate.Task
	if candidate.Behind = g.behind(ctx, git.Repo{Dir: t.Repo}, t); t.State != api.TaskAccepted && t.State != api.TaskPromoted {
		return
	}
	_, err := d.with(ctx, t.ID, func(it *item) (err error) {
		// Behind was worked out for the head that the graph has.
		if candidate.Unsettled = "it has just changed"; it.task.State == t.State && it.task.Head == t.Head {
			candidate.Unsettled, err = it.unsettled(ctx)
		}
		return err
	})
	if err != nil {
		candidate.Unsettled = err.Error()
	}
}

// Published records a step of a promote. Before the push, it refuses a commit that is no longer the accepted one.
func (d Desk) Published(ctx context.Context, id string, step api.Published) (api.Progress, error) {
	return d.act(ctx, id, func(it *item) error {
		agreed := (it.task.State == api.TaskAccepted || it.task.State == api.TaskPromoted) && it.task.Accepted == step.Publication.Pushing
		if !agreed && step.Publication.Pushed != step.Publication.Pushing {
			return api.Refuse("%s has changed since this promote was planned; run `eki promote` again", id)
		}
		it.review.Publication = step.Publication
		return it.save(ctx, func(t *api.Task) {
			if t.PullRequest = step.PullRequest; agreed && step.Done {
				t.State = api.TaskPromoted
			}
		})
	})
}

// Merged records that landed, a commit of the target branch, holds a task's work.
func (d Desk) Merged(ctx context.Context, id, landed string) (api.Progress, error) {
	return d.act(ctx, id, func(it *item) error {
		commit, err := it.repo.Resolve(ctx, landed)
		switch {
		case err != nil || it.task.State == api.TaskMerged:
			return err
		case commit == "":
			return api.Refuse("%s has no commit %s; run `eki sync` again", it.task.Repo, landed)
		}
		if err := it.tree.Hold(ctx, commit); err != nil {
			return err
		}
		it.review.Landed = commit
		return it.save(ctx, func(t *api.Task) { t.State, t.Reason, t.Stale, t.Conflicts = api.TaskMerged, "", "", nil })
	})
}
