package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/store"
)

const (
	minCommitID = 7
	maxComment  = 1 << 20
)

// Accept accepts the commit that was shown. If the task has changed since, it stays as it is and Changed is set.
func (d Desk) Accept(ctx context.Context, id string, what api.Acceptance) (api.Progress, error) {
	ctx = context.WithoutCancel(ctx)
	var changed bool
	progress, err := d.act(ctx, id, func(it *item) error {
		if err := it.refuseUnacceptable(ctx, what); err != nil {
			return err
		}
		seen := cmp.Or(what.Commit, it.review.Shown, it.task.Head)
		isSeen := func(commit string) bool { return strings.HasPrefix(commit, seen) }
		if changed = !isSeen(it.task.Head) && !slices.ContainsFunc(it.review.Restacked[it.task.Head], isSeen); changed {
			return nil
		}
		it.review.Shown, it.review.ShownBase, it.review.AcceptedBase = it.task.Head, it.task.Base, it.task.Base
		it.review.SentBack = false
		err := it.save(ctx, func(t *api.Task) {
			t.Accepted = t.Head
			t.State, t.Reason = it.standing(t), ""
		})
		if err != nil {
			return err
		}
		return it.freshenDescendants(ctx)
	})
	progress.Changed = changed
	return progress, err
}

func (it *item) refuseUnacceptable(ctx context.Context, what api.Acceptance) error {
	t := it.task
	switch {
	case what.Commit != "" && (len(what.Commit) < minCommitID || strings.Trim(what.Commit, "0123456789abcdef") != ""):
		return api.Refuse("%q is not a commit's id; give at least %d of its digits", what.Commit, minCommitID)
	case t.State == api.TaskConflict, t.State == api.TaskFailed && !whole(t):
		return api.Refuse("%s cannot be accepted: %s", t.ID, t.Reason)
	case !whole(t):
		return refuseState(t, "accept")
	case t.State == api.TaskFailed && !what.Anyway:
		return api.Refuse("the check of %s failed; fix it in `eki review %[1]s`, or `eki accept %[1]s --anyway`", t.ID)
	}
	why, err := it.unsettled(ctx)
	if err == nil && why != "" {
		return api.Refuse("%s cannot be accepted yet: %s; see `eki review %[1]s`", t.ID, why)
	}
	return err
}

// unsettled says why the task's head is not the last word on it, or is "".
func (it *item) unsettled(ctx context.Context) (string, error) {
	edits, astray, err := it.inspect(ctx)
	if err != nil || astray != "" {
		return astray, err
	}
	tip, err := it.repo.Resolve(ctx, it.branch())
	switch {
	case len(edits) > 0:
		return it.describeEdits(edits), nil
	case tip != it.task.Head && tip != "" || it.review.Move.To != "" || it.review.Markers != "":
		return "its branch has moved", err
	case it.task.Verdict() == "":
		return "its check has not run on " + git.Short(it.task.Head), err
	}
	return "", err
}

// Rework sends a task back to its agent with a comment. Its work is kept, hand fixes included.
func (d Desk) Rework(ctx context.Context, id, comment string) (api.Progress, error) {
	ctx = context.WithoutCancel(ctx)
	switch comment = strings.TrimSpace(comment); {
	case comment == "":
		return api.Progress{}, api.Refuse("say what should change: `eki rework %s \"…\"`", id)
	case len(comment) > maxComment:
		return api.Progress{}, api.Refuse("the comment is over %d MiB; put it in a file in the worktree, and name that", maxComment>>20)
	}
	return d.act(ctx, id, func(it *item) error {
		switch t := it.task; {
		case t.State.Live():
			return it.refuseUnlessRepeated(ctx, comment)
		case t.State == api.TaskMerged:
			return api.Refuse("%s is merged; `eki ask --branch TEXT` starts a follow-up", id)
		case t.State == api.TaskConflict:
			return api.Refuse("%s has a conflict; first %s", id, waysOut(id))
		case !resting(t) && t.State != api.TaskQuestion:
			return refuseState(t, "rework")
		}
		if err := it.keepUsersWork(ctx); err != nil {
			return err
		}
		it.review.SentBack = true
		return it.save(ctx, unchanged, it.queue(ctx, store.Work{Kind: store.ContinueWork, Comment: comment, Now: true}),
			it.markDescendants(ctx, "was sent back"), it.setStale(ctx, strings.TrimPrefix(it.task.Stale, unsettled)), func(tx *store.Tx) error {
				return tx.AddCorrection(ctx, api.Correction{Task: id, Kind: api.Rework, Comment: comment, Before: it.task.Head})
			})
	})
}

func (it *item) refuseUnlessRepeated(ctx context.Context, comment string) error {
	jobs, err := it.Store.Jobs(ctx, it.task.ID)
	if err != nil || len(jobs) > 0 && jobs[len(jobs)-1].Work.V.Comment == comment {
		return err
	}
	return api.Refuse("%s is %s; send it back when it has finished, or after `eki cancel %[1]s`", it.task.ID, it.task.State)
}

// keepUsersWork commits and records a hand fix before an agent gets the worktree.
func (it *item) keepUsersWork(ctx context.Context) error {
	if !resting(it.task) {
		return nil
	}
	g, err := it.graph(ctx, it.task.ID)
	if err != nil {
		return err
	}
	obstacle, err := it.takeHandFix(ctx, g, true)
	if obstacle == "" && err == nil {
		obstacle, err = it.lentOut(ctx)
	}
	if obstacle != "" {
		return api.Refuse("%s", obstacle)
	}
	return err
}

// Discard sets a task aside, stopping its agent. Its branch and worktree stay as they are.
func (d Desk) Discard(ctx context.Context, id string) (api.Progress, error) {
	if _, err := d.load(ctx, id); err == nil {
		return d.act(ctx, id, func(it *item) error { return it.discard(ctx) })
	}
	it, err := d.recall(ctx, id) // its repository may be gone
	if err != nil {
		return api.Progress{}, err
	}
	err = it.discard(ctx)
	return it.progress(), err
}

func (it *item) discard(ctx context.Context) error {
	switch it.task.State {
	case api.TaskDiscarded:
		return nil
	case api.TaskMerged:
		return refuseState(it.task, "discard")
	}
	if it.task.PullRequest != "" {
		it.say("%s is left open", it.task.PullRequest)
	}
	it.review.Was, it.review.WasReason = it.task.State, it.task.Reason
	if check, err := it.checkUnderWay(ctx); err != nil {
		return err
	} else if check != 0 {
		it.review.Was = it.standing(&it.task)
	}
	return it.save(ctx, func(t *api.Task) { t.State, t.Reason = api.TaskDiscarded, "`eki restore "+t.ID+"` brings it back" },
		it.markDescendants(ctx, "was discarded"))
}

// Restore undoes Discard.
func (d Desk) Restore(ctx context.Context, id string) (api.Progress, error) {
	return d.act(ctx, id, func(it *item) error {
		if it.task.State != api.TaskDiscarded {
			it.say("it is %s, not discarded", it.task.State)
			return nil
		}
		state, reason := cmp.Or(it.review.Was, api.TaskDraft), it.review.WasReason
		if state.Live() && it.task.Attempts == 0 {
			state = api.TaskBlocked
		} else if state.Live() {
			state, reason = api.TaskFailed, "it was discarded while it ran; `eki retry "+id+"` starts it again"
		}
		if err := it.save(ctx, func(t *api.Task) { t.State, t.Reason = state, reason }); err != nil {
			return err
		}
		return it.freshenDescendants(ctx)
	})
}

// freshenDescendants clears the stale mark where a discard or a rework has, in the end, changed nothing.
func (it *item) freshenDescendants(ctx context.Context) error {
	g, err := it.graph(ctx, it.task.ID)
	if err != nil {
		return err
	}
	below := g.below(it.task.ID)
	for _, t := range g.order {
		if !below[t.ID] || t.Stale == "" || t.Stale == unsettled || !resting(t) {
			continue
		}
		stale := ""
		if g.behind(ctx, it.repo, t) {
			if !strings.Contains(t.Stale, "was discarded") {
				continue
			}
			stale = cmp.Or(g.waitsFor(t), "what it is built on has moved")
		}
		g.tasks[t.ID], err = it.Store.ChangeTask(ctx, t.ID, func(t *api.Task) error {
			t.Stale = stale
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
