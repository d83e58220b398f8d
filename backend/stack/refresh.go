package stack

import (
	"cmp"
	"context"
	"slices"

	"eki/backend/api"
	"eki/backend/task"
)

// nearAncestors is how many tasks up a stack are searched for uncommitted edits.
const nearAncestors = 10

// climb goes up from the foot of each stack to the tasks asked for: it records hand fixes, restacks and queues checks.
// It stops at the first check to wait for, and returns the tasks that it has yet to pass.
func (s *Stacks) climb(ctx context.Context, how api.Refresh) (progress api.Progress, rest []task.Task, err error) {
	last := how.Tasks[len(how.Tasks)-1]
	target, err := Open(ctx, s.Flow, last)
	if err != nil {
		return progress, nil, err
	}
	g, err := LoadGraph(ctx, s.Store, how.Tasks...)
	if err != nil {
		return progress, nil, err
	}
	tips, err := target.Git.Refs(ctx, "refs/heads")
	if err != nil {
		return progress, nil, err
	}
	above, onto := g.Above(how.Tasks...), map[string]string{}
	for id, commit := range how.Onto {
		for ancestor := range g.Above(id) {
			onto[ancestor] = commit
		}
	}
	how.Onto, rest = onto, slices.DeleteFunc(slices.Clone(g.Order), func(t task.Task) bool { return !above[t.ID] })
	for ; len(rest) > 0 && progress.Wait == 0; rest = rest[1:] {
		// Looking into a worktree is slow, so a distant task that shows no sign of change is passed over.
		t := rest[0]
		near := t.ID == last || how.Edits && len(rest) <= nearAncestors || onto[t.ID] != "" || how.Theirs[t.ID].Head != "" || len(progress.Did) > 0
		if !near && (t.State == api.TaskMerged || looksSettled(t, tips) && !g.Behind(ctx, target.Git, t)) {
			continue
		}
		hop, err := With(ctx, s.Flow, t.ID, func(ctx context.Context, b *Branch) error {
			err := b.refresh(ctx, how)
			if b.Checking() {
				progress.Wait = b.Run
			}
			return err
		})
		if err != nil {
			return progress, nil, err
		}
		progress.Did, progress.Task = append(progress.Did, hop.Did...), hop.Task
	}
	if g, err = LoadGraph(ctx, s.Store, last); err == nil {
		_, progress.Early = g.waitsFor(g.tasks[last])
	}
	return progress, rest, err
}

func looksSettled(t task.Task, tips map[string]string) bool {
	return t.CanBeBuiltOn() && t.Unsettled() == "" && tips["refs/heads/"+t.Branch] == t.Head
}

func (b *Branch) refresh(ctx context.Context, how api.Refresh) error {
	g, err := LoadGraph(ctx, b.flow.Store, b.ID)
	switch {
	case err != nil:
		return err
	case b.State == api.TaskConflict && !b.Attempted():
		return b.releaseIfJoinable(ctx, g, how.Env)
	case !b.Editable():
		return nil
	case how.Onto[b.ID] != "" && len(g.openParents(b.Task)) == 0:
		if err := b.moveOrigin(ctx, how.Onto[b.ID]); err != nil {
			return err
		}
	}
	stale, waits := g.waitsFor(b.Task)
	// Edits are left alone while a restack is due: committing them would let the next step change files under an editor.
	due := b.HandedIn() && !waits && g.Behind(ctx, b.Git, b.Task)
	obstacle, err := b.takeHandFix(ctx, g, how.Edits && !due)
	if err == nil && obstacle == "" && b.HandedIn() {
		obstacle, err = b.takeTheirs(ctx, g, how.Theirs[b.ID])
	}
	if err != nil || !b.HandedIn() {
		return err
	}
	if !waits {
		if stale.Text, err = b.restack(ctx, g, obstacle); err != nil {
			return err
		} else if stale.Text != "" {
			stale.Kind = task.Stuck
		}
	}
	if err := b.settle(ctx, stale, obstacle, how.Env); err != nil || obstacle != "" {
		return err
	}
	return b.takeNewCheck(ctx, how.Env)
}

// moveOrigin never goes back to an older commit.
func (b *Branch) moveOrigin(ctx context.Context, commit string) error {
	if older, err := b.Git.IsAncestor(ctx, commit, b.Origin); older || err != nil {
		return err
	}
	return b.change(ctx, task.NewOrigin(commit))
}

// settle queues the check if the head has not had one, and says whether the task is stale.
func (b *Branch) settle(ctx context.Context, stale task.Reason, obstacle string, env []string) (err error) {
	due := b.State.Finished() && b.Verdict() == ""
	if obstacle == "" && due {
		obstacle, err = b.lentOut(ctx)
	}
	if obstacle != "" && stale.Kind != task.Stuck { // which says it
		b.Say("%s", obstacle)
	}
	if obstacle != "" && due {
		stale.Kind, due = cmp.Or(stale.Kind, task.NotRechecked), false
	}
	if err != nil || !due && b.Stale == stale {
		return err
	}
	return b.Queue(ctx, task.OnBranch{Change: task.Settled{Stale: stale, Recheck: due}}, env)
}

// releaseIfJoinable lets a task start whose parents no longer conflict.
func (b *Branch) releaseIfJoinable(ctx context.Context, g *Graph, env []string) error {
	if _, waits := g.waitsFor(b.Task); !waits {
		_, err := g.wantedBase(ctx, b.Git, b.Task)
		if _, conflict := ConflictIn(err); conflict {
			return nil
		} else if err != nil {
			return err
		}
	}
	b.Say("starts when its parents are ready")
	return b.Queue(ctx, task.ConflictGone{}, env)
}
