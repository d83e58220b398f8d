package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isRepository tells a nested repository among the paths of a status.
func isRepository(path string) bool { return strings.HasSuffix(path, "/") }

// Flatten turns each repository that an agent made inside the worktree into plain files, which a commit would otherwise
// leave out. Its .git is set aside. It returns a line on each.
func (t *Tree) Flatten(ctx context.Context, base string) (said []string, err error) {
	stray, err := t.strayLinks(ctx, base)
	if err != nil {
		return nil, err
	}
	if err := onPaths(ctx, t.Repo(), stray, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return nil, err
	}
	for { // one may hold another
		status, err := t.Uncommitted(ctx)
		nested := slices.DeleteFunc(status.Untracked, func(path string) bool { return !isRepository(path) })
		if err != nil || len(nested) == 0 {
			return said, err
		}
		for i, path := range nested {
			nested[i] = path + ".git"
			said = append(said, fmt.Sprintf("%s was a git repository of its own; its files are committed, and its .git is in %s", path, t.AsideFolder()))
		}
		if err := t.setAside(nested, os.Rename); err != nil {
			return nil, err
		}
	}
}

// strayLinks lists the new entries of the index that point at another repository's commit, though no submodule is declared there.
func (t *Tree) strayLinks(ctx context.Context, base string) (stray []string, err error) {
	records, err := t.Repo().Records(ctx, "diff-index", "--cached", "-z", "--raw", "--no-renames", "--ignore-submodules=none", base)
	for pair := range slices.Chunk(records, 2) {
		if modes := strings.Fields(pair[0]); modes[1] == gitlink && modes[0] != ":"+gitlink {
			stray = append(stray, pair[1])
		}
	}
	if err != nil || len(stray) == 0 || !exists(filepath.Join(t.Dir, ".gitmodules")) {
		return stray, err
	}
	declared, err := t.Repo().Config(ctx, "--file", ".gitmodules")
	for key := range declared {
		if filepath.Ext(key) == ".path" {
			stray = slices.DeleteFunc(stray, func(path string) bool { return path == declared.Last(key) })
		}
	}
	return stray, err
}

// keepNested moves submodules and other repositories out of a worktree that is about to go: no ref can hold their work.
func (t *Tree) keepNested(ctx context.Context) error {
	status, err := t.Uncommitted(ctx)
	if err != nil {
		return err
	}
	nested, err := t.submodules(ctx)
	if err != nil {
		return err
	}
	nested = append(nested, slices.DeleteFunc(status.Untracked, func(path string) bool { return !isRepository(path) })...)
	nested = slices.DeleteFunc(nested, func(path string) bool { return !exists(filepath.Join(t.Dir, path, ".git")) })
	if modules := filepath.Join(t.record.GitDir, "modules"); exists(modules) {
		nested = append(nested, ".git-modules")
		if err := os.CopyFS(freePath(filepath.Join(t.Dir, ".git-modules")), os.DirFS(modules)); err != nil {
			return err
		}
	}
	return t.setAside(nested, os.Rename)
}
