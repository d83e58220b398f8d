package review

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
)

// restack moves the task's own commits onto what it should be built on. It returns why the task is still stale, or "".
func (it *item) restack(ctx context.Context, g *graph, obstacle string) (string, error) {
	base, err := g.wantedBase(ctx, it.repo, it.task)
	if files, conflict := conflictIn(err); conflict {
		return "", it.markConflict(ctx, files, "its parents conflict with each other")
	} else if err != nil {
		return "", err
	}
	switch {
	case base == it.task.Base && it.task.State == api.TaskConflict: // the cause was taken back
		return "", it.save(ctx, func(t *api.Task) {
			if t.State, t.Reason, t.Conflicts = it.standing(t), "", nil; t.Verdict() == "failed" {
				t.State, t.Reason = api.TaskFailed, "its check failed; see `eki review "+t.ID+"`"
			}
		})
	case obstacle != "" && base != it.task.Base:
		return "it cannot be restacked on " + g.footing(it.task) + " yet: " + obstacle, nil
	case obstacle != "":
		return "", nil
	}
	if stuck, err := it.dropMarkerCommit(ctx); stuck != "" || err != nil || base == it.task.Base {
		return stuck, err
	}
	head, err := it.repo.Replay(ctx, it.work(), base)
	if files, conflict := conflictIn(err); conflict {
		return "", it.markConflict(ctx, files, "it conflicts with "+g.footing(it.task))
	} else if err != nil {
		return "", err
	}
	stuck, err := it.move(ctx, git.Span{Base: base, Head: head})
	if stuck == "" && err == nil {
		it.say("restacked on %s", g.footing(it.task))
	}
	return stuck, err
}

// footing names what a task is built on.
func (g *graph) footing(t api.Task) string {
	var names []string
	for _, parent := range g.openParents(t) {
		names = append(names, parent.ID)
	}
	return cmp.Or(strings.Join(names, " and "), t.Onto, "its target branch")
}

func (it *item) markConflict(ctx context.Context, files []string, what string) error {
	if it.task.State == api.TaskConflict && slices.Equal(files, it.task.Conflicts) {
		return nil
	}
	it.say("%s in %s", what, some(files))
	return it.save(ctx, func(t *api.Task) {
		t.State, t.Conflicts = api.TaskConflict, files
		t.Reason = fmt.Sprintf("%s in %s; %s", what, some(files), waysOut(t.ID))
	})
}

// move points the branch, and the files of the checkout that has it, at new work. It returns what prevents that, or "".
func (it *item) move(ctx context.Context, to git.Span) (stuck string, err error) {
	it.review.Move = store.Move{From: it.task.Head, To: to.Head, Base: to.Base}
	if err := cmp.Or(it.tree.Hold(ctx, to.Head), it.save(ctx, unchanged)); err != nil {
		return "", err
	}
	proc.KillPoint("restack-planned")
	if stuck, err = it.finishMove(ctx); stuck != "" || err != nil || !it.tree.Exists() {
		return stuck, err
	}
	// Neither a file that is no longer ignored nor a submodule that lags is a hand fix.
	// eki does not update the submodule: git would obey a config that the agent could write.
	lagging, err := it.tree.Disown(ctx, git.Uncommitted{}, true)
	if len(lagging) > 0 {
		it.say("`git submodule update` in %s brings %s up to date", it.tree.Dir, some(lagging))
	}
	return "", err
}

// finishMove makes the stored move, or the rest of it. If it has to give the move up, it says why.
func (it *item) finishMove(ctx context.Context) (stuck string, err error) {
	move := it.review.Move
	if move.To == "" {
		return "", nil
	}
	tip, err := it.repo.Resolve(ctx, it.branch())
	if err != nil {
		return "", err
	}
	stuck = "its branch moved meanwhile; see `eki review " + it.task.ID + "`"
	if tip == move.From {
		switch err := it.moveBranch(ctx, move); {
		case err != nil && store.DiskFull(it.Home): // the move stays stored, so that its half is mended
			return "", api.Refuse("%s was not restacked: free some disk space, and try again (%v)", it.task.ID, err)
		case err != nil:
			stuck = "it cannot be restacked yet: " + err.Error()
		default:
			tip = move.To
		}
	}
	proc.KillPoint("restack-moved")
	if moved, _ := it.repo.IsAncestor(ctx, move.To, tip); !moved || it.task.Head != move.From || tip == move.From && move.To != move.From {
		it.review.Move = store.Move{}
		return stuck, it.save(ctx, unchanged)
	}
	now := git.Span{Base: move.Base, Head: move.To}
	same, err := it.repo.SamePatch(ctx, it.work(), now)
	if err != nil {
		return "", err
	}
	return "", it.adopt(ctx, now, same, "was restacked")
}

func (it *item) moveBranch(ctx context.Context, move store.Move) error {
	if it.tree.Exists() {
		if _, err := it.tree.Open(ctx); err != nil {
			return err
		}
	}
	holders, err := it.repo.Holders(ctx, it.task.Branch)
	for _, holder := range holders {
		err = cmp.Or(err, it.refuseBusy(ctx, holder, move.To))
	}
	for _, holder := range holders {
		if err == nil {
			err = it.repo.In(holder.Dir).MoveFiles(ctx, move.From, move.To)
		}
	}
	if err != nil {
		return err
	}
	proc.KillPoint("restack-files")
	_, err = it.repo.Run(ctx, "update-ref", "-m", "eki: restack", it.branch(), move.To, move.From)
	return err
}

// refuseBusy keeps eki out of a checkout of the user's that is in use. Files that a cut-off move has left are no edits.
func (it *item) refuseBusy(ctx context.Context, holder git.Holder, to string) error {
	if holder.Rebasing {
		return fmt.Errorf("its branch is being rebased in %s; finish or abort that", holder.Dir)
	}
	checkout := it.repo.In(holder.Dir)
	if holder.Dir == it.tree.Dir {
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
func (it *item) lentOut(ctx context.Context) (string, error) {
	if it.tree.Exists() {
		return "", nil
	}
	holders, err := it.repo.Holders(ctx, it.task.Branch)
	if len(holders) == 0 || holders[0].Dir == it.tree.Dir {
		return "", err
	}
	return fmt.Sprintf("its branch is checked out in %s; switch to another branch there, so that eki can work on it", holders[0].Dir), nil
}

// dropMarkerCommit squashes a resolved conflict, so that no commit with markers is ever published.
func (it *item) dropMarkerCommit(ctx context.Context) (stuck string, err error) {
	markers := it.review.Markers
	if markers == "" {
		return "", nil
	}
	it.review.Markers = ""
	if there, err := it.repo.IsAncestor(ctx, markers, it.task.Head); err != nil || !there || markers == it.task.Head {
		return "", cmp.Or(err, it.save(ctx, unchanged))
	}
	old := it.task.Head
	head, err := it.repo.Squash(ctx, it.work(), old+"^{tree}", it.task.Base)
	if err != nil {
		return "", err
	}
	it.review.Markers = markers
	if stuck, err = it.move(ctx, git.Span{Base: it.task.Base, Head: head}); stuck != "" || err != nil {
		return stuck, err
	}
	it.review.Markers = ""
	return "", it.save(ctx, func(t *api.Task) {
		if t.Checked != nil && t.Checked.Commit == old && t.Checked.Passed { // the files are the same
			t.Checked.Commit = head
		}
	})
}
