package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// isRepository tells a nested repository among the paths of a status.
func isRepository(path string) bool { return strings.HasSuffix(path, "/") }

// keepNested moves submodules and other repositories out of a worktree that is about to go: no ref can hold their work.
func (t *Tree) keepNested(ctx context.Context) error {
	status, err := t.Uncommitted(ctx)
	if err != nil {
		return err
	}
	nested := slices.DeleteFunc(status.Untracked, func(path string) bool { return !isRepository(path) })
	entries, err := t.Repo().Records(ctx, "ls-files", "-z", "--stage")
	for _, entry := range entries {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000") && exists(filepath.Join(t.Dir, path, ".git")) {
			nested = append(nested, path)
		}
	}
	if modules := filepath.Join(t.record.GitDir, "modules"); err == nil && exists(modules) {
		nested = append(nested, ".git-modules")
		err = os.CopyFS(freePath(filepath.Join(t.Dir, ".git-modules")), os.DirFS(modules))
	}
	if err != nil {
		return err
	}
	return t.setAside(nested, os.Rename)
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
