package review

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/plan"
	"eki/backend/store"
)

// Resolve takes one of the two ways out of a conflict. By hand, it leaves a rebase stopped in the worktree.
// If the task's parents conflict with each other, it stacks one on the other and resolves that one.
func (d Desk) Resolve(ctx context.Context, id string, byAgent bool) (api.Progress, error) {
	ctx = context.WithoutCancel(ctx)
	var instead string
	progress, err := d.act(ctx, id, func(it *item) error {
		if it.task.State.Live() && len(it.task.Conflicts) > 0 && byAgent { // asked twice
			return nil
		}
		if err := it.refresh(ctx, api.Refresh{}); err != nil {
			return err
		}
		if it.task.State != api.TaskConflict {
			if len(it.did) > 0 {
				return nil
			}
			return refuseState(it.task, "resolve")
		}
		g, err := it.graph(ctx, it.task.ID)
		if err != nil {
			return err
		}
		if waits := g.waitsFor(it.task); waits != "" {
			return api.Refuse("%s cannot be resolved yet: %s", id, waits)
		}
		base, err := g.wantedBase(ctx, it.repo, it.task)
		if _, conflict := conflictIn(err); conflict {
			instead, err = it.stackParents(ctx, g)
			return err
		} else if err != nil {
			return err
		}
		return it.resolve(ctx, g, base, byAgent)
	})
	if err != nil || instead == "" {
		return progress, err
	}
	parent, err := d.Resolve(ctx, instead, byAgent)
	parent.Did = append(progress.Did, parent.Did...)
	return parent, err
}

// stackParents makes the first parent that cannot be joined come after those before it, and returns its id.
// Each can then have a pull request that merges.
func (it *item) stackParents(ctx context.Context, g *graph) (string, error) {
	parents := g.openParents(it.task)
	for i := 1; i < len(parents); i++ {
		for _, earlier := range parents[:i] {
			later := parents[i]
			_, err := it.repo.Join(ctx, earlier.Head, later.Head)
			if _, conflict := conflictIn(err); !conflict || g.above(earlier.ID)[later.ID] || g.above(later.ID)[earlier.ID] {
				continue
			}
			it.say("its parents conflict, so %s now comes after %s", later.ID, earlier.ID)
			if err := it.noteParent(later.ID, earlier.ID); err != nil {
				return "", err
			}
			return later.ID, it.Store.Write(ctx, func(tx *store.Tx) error { return it.stack(ctx, tx, later.ID, earlier.ID) })
		}
	}
	return "", api.Refuse("the parents of %s cannot be joined; make one come after another with `eki edit`", it.task.ID)
}

// noteParent adds one line to a task.md, which is the truth for a task's parents.
func (d Desk) noteParent(id, parent string) error {
	data, err := os.ReadFile(d.Home.TaskFile(id))
	if err != nil {
		return err
	}
	fields, text, err := plan.ParseBrief(data)
	if err != nil || slices.Contains(fields.After, parent) {
		return err
	}
	above, below, found := strings.Cut(text, "\nafter:")
	if text = above + "\nafter: " + parent + "\n"; found {
		own, rest, _ := strings.Cut(below, "\n")
		text = above + "\nafter:" + own + "\nafter: " + parent + "\n" + rest
	}
	if fields, _, err = plan.ParseBrief([]byte(text)); err != nil || !slices.Contains(fields.After, parent) {
		return api.Refuse("%s has to come after %s; add that to its after: with `eki edit %[1]s`", id, parent)
	}
	return renameio.WriteFile(d.Home.TaskFile(id), []byte(text), 0o600)
}

func (it *item) stack(ctx context.Context, tx *store.Tx, later, earlier string) error {
	if err := tx.Follow(ctx, later, earlier); err != nil {
		return err
	}
	if err := tx.MarkStale(ctx, later, later+" now comes after "+earlier); err != nil {
		return err
	}
	_, err := tx.ChangeTask(ctx, later, func(t *api.Task) error {
		t.Stale = "it now comes after " + earlier
		return nil
	})
	if err == nil && !started(it.task) {
		_, err = tx.ChangeTask(ctx, it.task.ID, func(t *api.Task) error {
			t.State, t.Conflicts = api.TaskBlocked, nil
			return nil
		})
	}
	return err
}

func (it *item) resolve(ctx context.Context, g *graph, base string, byAgent bool) error {
	edits, astray, err := it.inspect(ctx)
	switch {
	case err != nil:
		return err
	case astray != "" && !byAgent && it.review.Resolving != "": // under way already
		it.did = nil
		return nil
	case astray != "":
		return api.Refuse("%s", astray)
	case len(edits) > 0:
		return api.Refuse("%s; commit or undo them first", it.describeEdits(edits))
	case !byAgent:
		it.review.Resolving = base
	}
	if err := it.openWorktree(ctx); err != nil {
		return err
	}
	if byAgent {
		return it.resolveByAgent(ctx, g, base)
	}
	_, err = it.tree.Repo().AsUser(ctx).Run(ctx, "-c", "rerere.enabled=false", "rebase", "--quiet", "--merge", "--no-update-refs",
		"--no-autosquash", "--no-autostash", "--no-gpg-sign", "--onto", base, it.task.Base)
	if it.tree.Astray(ctx) != "" { // stopped at the conflict
		return nil
	} else if err != nil {
		return err
	}
	return it.refresh(ctx, api.Refresh{})
}

// resolveByAgent commits the conflict, markers and all, because an agent's sandbox may not let it run a rebase.
func (it *item) resolveByAgent(ctx context.Context, g *graph, base string) error {
	old := it.work()
	tree, err := it.repo.Transplant(ctx, old, base)
	files, conflict := conflictIn(err)
	if err != nil && !conflict {
		return err
	}
	if it.review.Markers, err = it.repo.Squash(ctx, old, tree, base); err != nil {
		return err
	}
	if stuck, err := it.move(ctx, git.Span{Base: base, Head: it.review.Markers}); err != nil {
		return err
	} else if stuck != "" {
		return api.Refuse("%s: %s", it.task.ID, stuck)
	}
	comment := fmt.Sprintf("This task was built on %s, which has since been changed by its reviewer or by other work. "+
		"The task's work has been moved onto the new version, and conflicts in:\n- %s\n\n"+
		"Resolve each conflict so that both intentions hold, remove every conflict marker, and change nothing else. "+
		"In a marker the upper side is the new version and the lower side is this task's. "+
		"`git diff %s %s` shows what changed underneath, and `git diff %[3]s %[5]s` this task's work as it was. "+
		"Your summary must still describe the whole task.",
		g.footing(it.task), strings.Join(files, "\n- "), old.Base, base, old.Head)
	it.say("the agent is resolving %s", some(files))
	return it.save(ctx, func(t *api.Task) { t.State, t.Conflicts, t.Stale = api.TaskConflict, files, "" },
		it.queue(ctx, store.Work{Kind: store.ContinueWork, Comment: comment, Now: true}))
}

// Worktree makes sure that a task has its worktree, for the user to work in.
func (d Desk) Worktree(ctx context.Context, id string) (api.Progress, error) {
	return d.act(ctx, id, func(it *item) error {
		if it.task.State.Live() || !started(it.task) {
			return refuseState(it.task, "open")
		}
		return it.openWorktree(context.WithoutCancel(ctx))
	})
}

func (it *item) openWorktree(ctx context.Context) error {
	if lent, err := it.lentOut(ctx); err != nil {
		return err
	} else if lent != "" {
		return api.Refuse("%s: %s", it.task.ID, lent)
	}
	created, err := it.tree.Open(ctx)
	if err != nil {
		return err
	}
	if created {
		it.did = append(it.did, it.tree.FillSubmodules(ctx)...)
	}
	return it.save(ctx, func(t *api.Task) { t.Worktree = it.tree.Dir })
}
