package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Keep puts the task's branch and its uncommitted work under refs/eki/tasks/ID/kept, and returns the ref
// that has the latest of it. It returns "" if there is nothing but the commit base.
func (t *Tree) Keep(ctx context.Context, base string) (string, error) {
	tip, err := t.Shared().Resolve(ctx, "refs/heads/"+t.Branch)
	if err != nil {
		return "", err
	}
	latest := tip
	if t.Exists() {
		if latest, err = t.snapshot(ctx); err != nil {
			return "", fmt.Errorf("keep the work in %s: %w", t.Dir, err)
		}
	}
	kept, refs := "", map[string]string{}
	for _, commit := range []string{tip, latest} {
		if commit != "" && commit != base {
			kept = t.ref("kept/" + commit[:10])
			refs[kept] = commit
		}
	}
	return kept, t.Shared().SetRefs(ctx, refs)
}

func (t *Tree) snapshot(ctx context.Context) (string, error) {
	if err := t.seal(); err != nil {
		return "", err
	}
	status, err := t.Uncommitted(ctx)
	paths := slices.Concat(status.Tracked, status.Untracked)
	if err != nil || len(paths) == 0 {
		return status.Head, err
	}
	commit, skipped, err := importFiles(ctx, t.Repo(), t.ref("now"), status.Head, paths)
	if err != nil {
		return "", err
	}
	return commit, t.setAside(slices.DeleteFunc(skipped, isRepository), os.Link) // those stay until the worktree goes
}

// keepLoose sets aside the loose files that Keep has not saved, such as ignored ones.
func (t *Tree) keepLoose(ctx context.Context, runs History) (files []string, folder string, err error) {
	status, err := t.Uncommitted(ctx)
	if err != nil {
		return nil, "", err
	}
	if files, err = t.LooseFiles(ctx, runs); err != nil {
		return nil, "", err
	}
	saved := slices.Sorted(slices.Values(slices.Concat(status.Tracked, status.Untracked)))
	files = slices.DeleteFunc(files, func(name string) bool { _, found := slices.BinarySearch(saved, name); return found })
	folder = t.AsideFolder()
	return files, folder, t.SetAside(files)
}

// setAside puts what git cannot keep in a new folder beside the task's task.md.
func (t *Tree) setAside(paths []string, move func(from, to string) error) error {
	folder := t.AsideFolder()
	for _, path := range paths {
		to := filepath.Join(folder, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), move(filepath.Join(t.Dir, path), to)); err != nil {
			return err
		}
	}
	return nil
}
