package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"eki/backend/api"
	"eki/backend/store"
)

// unsettled is a task's Stale from when its head moves until its check is queued. It keeps children from starting.
const unsettled = "it has changed since its check"

// nearAncestors is how many tasks up a stack are searched for uncommitted edits.
const nearAncestors = 10

// Refresh brings a task up to date: it records hand fixes, restacks one hop at a time from the
// foot of the stack up to the task, and queues the checks. It returns at the first check to wait for.
func (d Desk) Refresh(ctx context.Context, id string, how api.Refresh) (api.Progress, error) {
	target, err := d.load(ctx, id)
	if err != nil {
		return api.Progress{}, err
	}
	g, err := d.graph(ctx, id)
	if err != nil {
		return api.Progress{}, err
	}
	tips, err := target.repo.Refs(ctx, "refs/heads")
	if err != nil {
		return api.Progress{}, err
	}
	var progress api.Progress
	above := g.above(id)
	lineage := slices.DeleteFunc(slices.Clone(g.order), func(t api.Task) bool { return !above[t.ID] })
	for i, t := range lineage {
		if progress.Wait != 0 {
			break
		}
		// Looking into a worktree is slow, so a distant ancestor that shows no sign of change is passed over.
		near := t.ID == id || how.Edits && len(lineage)-i <= nearAncestors || how.Onto != "" || len(progress.Did) > 0
		if !near && (t.State == api.TaskMerged || g.looksSettled(t, tips) && !g.behind(ctx, target.repo, t)) {
			continue
		}
		it, err := d.with(ctx, t.ID, func(it *item) (err error) {
			if err = it.refresh(ctx, how); err == nil {
				progress.Wait, err = it.checkUnderWay(ctx)
			}
			return err
		})
		if err != nil {
			return progress, err
		}
		progress.Did = append(progress.Did, it.did...)
	}
	if g, err = d.graph(ctx, id); err != nil {
		return progress, err
	}
	progress.Task, progress.Early = g.tasks[id], g.waitsFor(g.tasks[id]) != ""
	return progress, nil
}

func (g *graph) looksSettled(t api.Task, tips map[string]string) bool {
	review := g.reviews[t.ID]
	return t.State.Finished() && t.Stale == "" && t.Verdict() != "" && tips["refs/heads/"+t.Branch] == t.Head &&
		review.Move.To == "" && review.Markers == ""
}

func (it *item) checkUnderWay(ctx context.Context) (api.RunID, error) {
	if !it.task.State.Live() {
		return 0, nil
	}
	jobs, err := it.Store.Jobs(ctx, it.task.ID)
	if err != nil || len(jobs) == 0 || jobs[len(jobs)-1].Work.V.Kind != store.CheckWork {
		return 0, err
	}
	return it.task.Run, nil
}

func (it *item) refresh(ctx context.Context, how api.Refresh) error {
	ctx = context.WithoutCancel(ctx)
	g, err := it.graph(ctx, it.task.ID)
	if err != nil {
		return err
	}
	if it.task.State == api.TaskConflict && !started(it.task) {
		return it.releaseIfJoinable(ctx, g)
	}
	if !resting(it.task) {
		return nil
	}
	if how.Onto != "" && len(g.openParents(it.task)) == 0 {
		if err := it.moveOrigin(ctx, how.Onto); err != nil {
			return err
		}
	}
	// Edits are left alone while a restack is due: committing them would let the next step change files under an editor.
	due := whole(it.task) && g.waitsFor(it.task) == "" && g.behind(ctx, it.repo, it.task)
	obstacle, err := it.takeHandFix(ctx, g, how.Edits && !due)
	if err != nil || !whole(it.task) {
		return err
	}
	stale := g.waitsFor(it.task)
	if stale == "" {
		if stale, err = it.restack(ctx, g, obstacle); err != nil {
			return err
		}
	}
	return it.settle(ctx, stale, obstacle)
}

// moveOrigin never goes back to an older commit.
func (it *item) moveOrigin(ctx context.Context, commit string) error {
	if older, err := it.repo.IsAncestor(ctx, commit, it.task.Origin); older || err != nil {
		return err
	}
	return it.save(ctx, func(t *api.Task) { t.Origin = commit })
}

// settle queues the check if the head has not had one, and says whether the task is stale.
func (it *item) settle(ctx context.Context, stale, obstacle string) error {
	due := it.task.State.Finished() && it.task.Verdict() == ""
	var err error
	if obstacle == "" && due {
		obstacle, err = it.lentOut(ctx)
	}
	if err != nil {
		return err
	}
	if obstacle != "" {
		it.say("%s", obstacle)
		if due {
			stale, due = cmp.Or(stale, unsettled), false
		}
	}
	if !due && it.task.Stale == stale {
		return nil
	}
	var steps []func(*store.Tx) error
	if due {
		steps = append(steps, it.queue(ctx, store.Work{Kind: store.CheckWork}))
	}
	return it.save(ctx, unchanged, append(steps, it.setStale(ctx, stale))...)
}

func (it *item) setStale(ctx context.Context, stale string) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		_, err := tx.ChangeTask(ctx, it.task.ID, func(t *api.Task) error {
			t.Stale = stale
			return nil
		})
		return err
	}
}

// releaseIfJoinable lets a task start whose parents no longer conflict.
func (it *item) releaseIfJoinable(ctx context.Context, g *graph) error {
	if g.waitsFor(it.task) == "" {
		_, err := g.wantedBase(ctx, it.repo, it.task)
		if _, conflict := conflictIn(err); conflict {
			return nil
		} else if err != nil {
			return err
		}
	}
	it.say("starts when its parents are ready")
	return it.save(ctx, func(t *api.Task) { t.State, t.Conflicts = api.TaskBlocked, nil })
}

func waysOut(id string) string {
	return fmt.Sprintf("`eki resolve %[1]s` to fix it by hand, or `eki resolve %[1]s --agent`", id)
}
