package stack

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"eki/backend/api"
	"eki/backend/plan"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// Resolve takes one of the two ways out of a conflict. By hand, it leaves a rebase stopped in the worktree.
// If the task's parents conflict with each other, it stacks one on the other and resolves that one.
func (s *Stacks) Resolve(ctx context.Context, id string, how api.Resolve) (api.Progress, error) {
	var instead string
	progress, err := With(ctx, s.Flow, id, func(ctx context.Context, b *Branch) error {
		if b.State.Live() && len(b.Conflicts) > 0 && how.ByAgent { // asked twice
			return nil
		}
		if err := b.refresh(ctx, api.Refresh{Env: how.Env}); err != nil || b.State != api.TaskConflict && len(b.Did) > 0 {
			return err
		} else if b.State != api.TaskConflict {
			return b.Refuse("resolve")
		}
		g, err := LoadGraph(ctx, s.Store, id)
		if err != nil {
			return err
		}
		if why, waits := g.waitsFor(b.Task); waits {
			return api.Refuse("%s cannot be resolved yet: %s", id, b.Sentence(why))
		}
		base, err := g.wantedBase(ctx, b.Git, b.Task)
		if _, conflict := ConflictIn(err); conflict {
			instead, err = b.stackParents(ctx, g)
		} else if err == nil {
			err = b.resolve(ctx, g, base, how)
		}
		return err
	})
	if err != nil || instead == "" {
		return progress, err
	}
	parent, err := s.Resolve(ctx, instead, how)
	parent.Did = append(progress.Did, parent.Did...)
	return parent, err
}

// stackParents makes the first parent that cannot be joined come after those before it, and returns its id.
// Each can then have a pull request that merges.
func (b *Branch) stackParents(ctx context.Context, g *Graph) (string, error) {
	parents := g.openParents(b.Task)
	for i := 1; i < len(parents); i++ {
		for _, earlier := range parents[:i] {
			later := parents[i]
			_, err := b.Git.Join(ctx, earlier.Head, later.Head)
			if _, conflict := ConflictIn(err); !conflict || g.Above(earlier.ID)[later.ID] || g.Above(later.ID)[earlier.ID] {
				continue
			}
			b.Say("its parents conflict, so %s now comes after %s", later.ID, earlier.ID)
			if err := noteParent(b.flow.Home.TaskFile(later.ID), later.ID, earlier.ID); err != nil {
				return "", err
			}
			return later.ID, b.flow.Write(ctx, func(tx *taskflow.Tx) error {
				if err := tx.Apply(ctx, later.ID, task.Reordered{Parent: earlier.ID}); err != nil || b.Attempted() {
					return err
				}
				return tx.Apply(ctx, b.ID, task.ConflictGone{})
			})
		}
	}
	return "", api.Refuse("the parents of %s cannot be joined; make one come after another with `eki edit`", b.ID)
}

// noteParent adds one line to a task.md, which is the truth for a task's parents.
func noteParent(path, id, parent string) error {
	data, err := os.ReadFile(path)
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
	return renameio.WriteFile(path, []byte(text), 0o600)
}

func (b *Branch) resolve(ctx context.Context, g *Graph, base string, how api.Resolve) error {
	edits, busy, err := b.Inspect(ctx)
	switch {
	case err != nil:
		return err
	case busy != "" && !how.ByAgent && b.Review.Resolving != "": // under way already
		b.Did = nil
		return nil
	case busy != "":
		return api.Refuse("%s", busy)
	case len(edits) > 0:
		return api.Refuse("%s; commit or undo them first", b.describeEdits(edits))
	}
	if err := b.openWorktree(ctx); err != nil {
		return err
	}
	if how.ByAgent {
		return b.resolveByAgent(ctx, g, base, how.Env)
	}
	b.Review.Resolving = base
	if err := b.change(ctx, b.Review.Restack); err != nil {
		return err
	}
	_, err = b.Tree.Repo().AsUser(ctx).Run(ctx, "-c", "rerere.enabled=false", "rebase", "--quiet", "--merge", "--no-update-refs",
		"--no-autosquash", "--no-autostash", "--no-gpg-sign", "--onto", base, b.Base)
	if b.Tree.GitProblem(ctx) != "" { // stopped at the conflict
		return nil
	} else if err != nil {
		return err
	}
	return b.refresh(ctx, api.Refresh{Env: how.Env})
}

// resolveByAgent commits the conflict, markers and all, because an agent's sandbox may not let it run a rebase.
func (b *Branch) resolveByAgent(ctx context.Context, g *Graph, base string, env []string) error {
	old := b.Span()
	tree, err := b.Git.Transplant(ctx, old, base)
	files, conflict := ConflictIn(err)
	if err != nil && !conflict {
		return err
	}
	if b.Review.Markers, err = b.Git.Squash(ctx, old, tree, base); err != nil {
		return err
	}
	if stuck, err := b.move(ctx, task.Move{To: b.Review.Markers, Base: base}); err != nil {
		return err
	} else if stuck != "" {
		return api.Refuse("%s: %s", b.ID, stuck)
	}
	comment := fmt.Sprintf("This task was built on %s, which has since been changed by its reviewer or by other work. "+
		"The task's work has been moved onto the new version, and conflicts in:\n- %s\n\n"+
		"Resolve each conflict so that both intentions hold, remove every conflict marker, and change nothing else. "+
		"In a marker the upper side is the new version and the lower side is this task's. "+
		"`git diff %s %s` shows what changed underneath, and `git diff %[3]s %[5]s` this task's work as it was. "+
		"Your summary must still describe the whole task.",
		g.baseName(b.Task), strings.Join(files, "\n- "), old.Base, base, old.Head)
	b.Say("the agent is resolving %s", task.Some(files))
	return b.Queue(ctx, task.OnBranch{Change: task.Conflicted{Files: files, Comment: comment}}, env)
}

// Worktree makes sure that a task has its worktree, for the user to work in.
func (s *Stacks) Worktree(ctx context.Context, id string) (api.Progress, error) {
	return With(ctx, s.Flow, id, func(ctx context.Context, b *Branch) error {
		if b.State.Live() || !b.Attempted() {
			return b.Refuse("open")
		}
		return b.openWorktree(ctx)
	})
}

func (b *Branch) openWorktree(ctx context.Context) error {
	if lent, err := b.lentOut(ctx); err != nil {
		return err
	} else if lent != "" {
		return api.Refuse("%s: %s", b.ID, lent)
	}
	created, err := b.Tree.Open(ctx)
	if err != nil {
		return err
	}
	if created {
		b.Did = append(b.Did, b.Tree.FillSubmodules(ctx)...)
	}
	return b.Apply(ctx, task.WorktreeAt(b.Tree.Dir))
}
