package worker

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"eki/backend/api"
	"eki/backend/store"
	"eki/backend/worktree"
)

// snapshot saves the checkout's files the first time that the request is worked on, and returns that ever after.
func (a *attempt) snapshot(ctx context.Context) (*worktree.Snapshot, error) {
	first := a.run.ID
	if len(a.request.Earlier) > 0 {
		first = a.request.Earlier[0]
	}
	if err := os.MkdirAll(a.home.RunDir(first), 0o700); err != nil {
		return nil, err
	}
	return worktree.SaveFiles(ctx, a.run.Dir, first.String(), a.home.RunDir(first), a.request.Env)
}

// saveFiles puts the user's uncommitted work out of an agent's reach.
func (a *attempt) saveFiles(ctx context.Context) error {
	if a.run.Checkpoint.V != nil {
		return a.saveFilesAgain(ctx)
	}
	saved, err := a.snapshot(ctx)
	if err != nil {
		return err
	}
	if saved == nil {
		a.note("this is not a git repository, so no copy of its files is kept")
		return nil
	}
	return a.keepCheckpoint(ctx, saved, worktree.Edits{})
}

// saveFilesAgain covers what the user has done in the checkout since the last attempt.
func (a *attempt) saveFilesAgain(ctx context.Context) error {
	saved, err := worktree.SaveFiles(ctx, a.run.Dir, fmt.Sprintf("%s-%d", a.id.Run, a.id.Number), a.scratch(), a.request.Env)
	if saved != nil && err == nil {
		a.note("the files as this attempt found them are in commit %.12s", saved.Commit)
	}
	return err
}

// recordChanges lists what differs from the saved files. It also runs after a cancel.
func (a *attempt) recordChanges(ctx context.Context) {
	if a.run.Checkpoint.V == nil {
		return
	}
	ctx = context.WithoutCancel(ctx)
	var edits worktree.Edits
	saved, err := a.snapshot(ctx)
	if saved != nil && err == nil {
		if edits, err = saved.Edits(ctx); err == nil {
			err = a.keepCheckpoint(ctx, saved, edits)
		}
	}
	if err != nil {
		a.note("could not list what changed: %v", err)
	}
}

func (a *attempt) keepCheckpoint(ctx context.Context, saved *worktree.Snapshot, edits worktree.Edits) error {
	checkpoint := &api.Checkpoint{Ref: saved.Ref, Commit: saved.Commit, LeftOut: saved.Skipped, Changes: edits.Files, Recovery: edits.Restore}
	if _, err := os.Stat(filepath.Join(saved.Root, ".gitmodules")); err == nil {
		checkpoint.LeftOut = append(slices.Clone(saved.Skipped), "whatever is inside submodules")
	}
	a.run.Checkpoint.V = checkpoint
	return a.update(ctx, func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Checkpoint.V = checkpoint
		return nil
	})
}
