package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/task"
)

// restack moves the task's own commits onto what it should be built on. It returns why the task is still stale, or "".
func (b *Branch) restack(ctx context.Context, g *Graph, obstacle string) (string, error) {
	base, err := g.wantedBase(ctx, b.Git, b.Task)
	if err == nil && base != b.Base && base != b.Origin && len(g.openParents(b.Task)) == 0 {
		base, err = b.goOnToTip(ctx, base)
	}
	if files, conflict := ConflictIn(err); conflict {
		return "", b.markConflict(ctx, files, task.Reason{Kind: task.ParentsDiverged})
	} else if err != nil {
		return "", err
	}
	switch {
	case base == b.Base && b.State == api.TaskConflict: // the cause was taken back
		return "", b.Apply(ctx, task.ConflictGone{})
	case obstacle != "" && base != b.Base:
		return "it cannot be restacked on " + g.baseName(b.Task) + " yet: " + obstacle, nil
	case obstacle != "":
		return "", nil
	}
	if stuck, err := b.dropMarkerCommit(ctx); stuck != "" || err != nil || base == b.Base {
		return stuck, err
	}
	head, err := b.Git.Replay(ctx, b.Span(), base)
	if files, conflict := ConflictIn(err); conflict {
		return "", b.markConflict(ctx, files, task.Reason{Kind: task.Conflicts, Text: g.baseName(b.Task)})
	} else if err != nil {
		return "", err
	}
	stuck, err := b.move(ctx, task.Move{To: head, Base: base})
	if stuck == "" && err == nil {
		b.Say("restacked on %s", g.baseName(b.Task))
	}
	return stuck, err
}

// goOnToTip takes a task that has to move to where another was merged all the way to the target's tip.
func (b *Branch) goOnToTip(ctx context.Context, landed string) (string, error) {
	targets, err := ReadTargets(ctx, b.Git, b.Task)
	if tip := targets.Past(ctx, b.Task, landed); tip != "" {
		return tip, b.change(ctx, task.NewOrigin(tip))
	}
	return landed, err
}

// baseName names what a task is built on.
func (g *Graph) baseName(t task.Task) string {
	var names []string
	for _, parent := range g.openParents(t) {
		names = append(names, parent.ID)
	}
	return cmp.Or(strings.Join(names, " and "), t.Onto, "its target branch")
}

func (b *Branch) markConflict(ctx context.Context, files []string, why task.Reason) error {
	if b.State == api.TaskConflict && slices.Equal(files, b.Conflicts) {
		return nil
	}
	return b.change(ctx, task.Conflicted{Files: files, Reason: why})
}

// move points the branch, and the files of the checkout that has it, at new work. It returns what prevents that, or "".
func (b *Branch) move(ctx context.Context, move task.Move) (stuck string, err error) {
	if err := b.Tree.Hold(ctx, move.To); err != nil {
		return "", err
	}
	move.From = b.Head
	b.Review.Move = move
	if err := b.change(ctx, b.Review.Restack); err != nil {
		return "", err
	}
	proc.KillPoint("restack-planned")
	if stuck, err = b.finishMove(ctx); stuck != "" || err != nil || !b.Tree.Exists() {
		return stuck, err
	}
	// Neither a file that is no longer ignored nor a submodule that lags is a hand fix.
	// eki does not update the submodule: git would obey a config that the agent could write.
	lagging, err := b.Tree.Disown(ctx, git.Uncommitted{}, true)
	if len(lagging) > 0 {
		b.Say("`git submodule update` in %s brings %s up to date", b.Tree.Dir, task.Some(lagging))
	}
	return "", err
}

// finishMove makes the stored move, or the rest of it. If it has to give the move up, it says why.
func (b *Branch) finishMove(ctx context.Context) (stuck string, err error) {
	move := b.Review.Move
	if move.To == "" {
		return "", nil
	}
	tip, err := b.Git.Resolve(ctx, b.ref())
	if err != nil {
		return "", err
	}
	stuck = "its branch moved meanwhile; see `eki review " + b.ID + "`"
	if tip == move.From {
		switch err := b.moveBranch(ctx, move); {
		case err != nil && store.DiskFull(b.flow.Home): // the move stays stored, so that its half is mended
			return "", api.Refuse("%s was not restacked: free some disk space, and try again (%w)", b.ID, err)
		case err != nil:
			stuck = "it cannot be restacked yet: " + err.Error()
		default:
			tip = move.To
		}
	}
	proc.KillPoint("restack-moved")
	if moved, _ := b.Git.IsAncestor(ctx, move.To, tip); !moved || b.Head != move.From || tip == move.From && move.To != move.From {
		b.Review.Move = task.Move{}
		return stuck, b.change(ctx, b.Review.Restack)
	}
	same, err := b.Git.SamePatch(ctx, b.Span(), git.Span{Base: move.Base, Head: move.To})
	if err != nil {
		return "", err
	}
	how := task.AncestorRestacked
	if move.Theirs != "" {
		how = task.AncestorPushedTo
	}
	return "", b.adopt(ctx, task.Moved{Base: move.Base, Head: move.To, SamePatch: same, Copy: move.Copy, Theirs: move.Theirs, How: how})
}

func (b *Branch) moveBranch(ctx context.Context, move task.Move) error {
	if b.Tree.Exists() {
		if _, err := b.Tree.Open(ctx); err != nil {
			return err
		}
	}
	holders, err := b.Git.Holders(ctx, b.Branch)
	for i := 0; i < len(holders) && err == nil; i++ {
		err = b.refuseBusy(ctx, holders[i], move.To)
	}
	for i := 0; i < len(holders) && err == nil; i++ {
		err = b.Git.In(holders[i].Dir).MoveFiles(ctx, move.From, move.To)
	}
	if err != nil {
		return err
	}
	proc.KillPoint("restack-files")
	_, err = b.Git.Run(ctx, "update-ref", "-m", "eki: restack", b.ref(), move.To, move.From)
	return err
}

// refuseBusy keeps eki out of a checkout of the user's that is in use. Files that a cut-off move has left are no edits.
func (b *Branch) refuseBusy(ctx context.Context, holder git.Holder, to string) error {
	if holder.Rebasing {
		return fmt.Errorf("its branch is being rebased in %s; finish or abort that", holder.Dir)
	}
	checkout := b.Git.In(holder.Dir)
	if holder.Dir == b.Tree.Dir {
		return nil
	}
	if _, err := checkout.Run(ctx, "diff", "--quiet", "--no-ext-diff", to, "--"); err == nil {
		return nil
	}
	status, err := checkout.Uncommitted(ctx)
	if len(status.Tracked) > 0 {
		return fmt.Errorf("its branch is checked out in %s, with uncommitted edits; commit or undo them", holder.Dir)
	}
	return err
}

// lentOut says why the task cannot have the worktree that a check or an agent needs, or is "".
func (b *Branch) lentOut(ctx context.Context) (string, error) {
	if b.Tree.Exists() {
		return "", nil
	}
	holders, err := b.Git.Holders(ctx, b.Branch)
	if len(holders) == 0 || holders[0].Dir == b.Tree.Dir {
		return "", err
	}
	return fmt.Sprintf("its branch is checked out in %s; switch to another branch there, so that eki can work on it", holders[0].Dir), nil
}

// dropMarkerCommit squashes a resolved conflict, so that no commit with markers is ever published.
func (b *Branch) dropMarkerCommit(ctx context.Context) (stuck string, err error) {
	markers, old := b.Review.Markers, b.Head
	if markers == "" {
		return "", nil
	}
	there, err := b.Git.IsAncestor(ctx, markers, old)
	if err == nil && there && markers != old {
		var head string
		if head, err = b.Git.Squash(ctx, b.Span(), old+"^{tree}", b.Base); err == nil {
			stuck, err = b.move(ctx, task.Move{To: head, Base: b.Base})
		}
	}
	if stuck != "" || err != nil {
		return stuck, err
	}
	return "", b.change(ctx, task.Squashed(old))
}
