package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/git"
	"eki/backend/machine"
)

// Detached describes another checkout of the same repository, at dir and on no branch. Its git folder is kept beside it,
// so `git worktree list` does not show it and deleting dir's parent leaves no trace.
func (t *Tree) Detached(dir string) (*Tree, error) {
	d := &Tree{Dir: dir, Branch: "HEAD", id: "detached", detached: true, user: t.user, env: t.env, gitEnv: t.gitEnv}
	return d, os.MkdirAll(d.GuardDir(), 0o700)
}

// Reset makes a detached checkout hold a commit, and nothing else but the untracked paths in keep.
func (t *Tree) Reset(ctx context.Context, commit string, keep []string) error {
	if t.Exists() && t.reset(ctx, commit, keep) == nil {
		return nil
	}
	if err := t.createDetached(ctx, commit); err != nil { // whatever a command did to it, a new one is sound
		return err
	}
	return t.reset(ctx, commit, nil)
}

// Complete adds the user's included files and the submodules. It returns a line on each submodule that it could not fill.
func (t *Tree) Complete(ctx context.Context) (missing []string, err error) {
	if t.record.Own, err = t.copyIncluded(ctx); err != nil {
		return nil, fmt.Errorf("copy the files in .worktreeinclude: %w", err)
	}
	return t.FillSubmodules(ctx), nil
}

func (t *Tree) createDetached(ctx context.Context, commit string) error {
	private := filepath.Join(t.GuardDir(), "git")
	if err := errors.Join(t.Remove(), machine.RemoveAll(private), t.checkRoom(ctx)); err != nil {
		return err
	}
	// Made by git, which knows the repository's format, and then moved out of its list.
	err := t.registering(func() error {
		if _, err := t.Shared().Run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", t.Dir, commit); err != nil {
			return err
		}
		made, _ := git.Locate(t.Dir)
		return errors.Join(os.CopyFS(private, os.DirFS(made.GitDir)), os.RemoveAll(made.GitDir))
	})
	if err != nil {
		return err
	}
	t.record.GitDir = private
	return t.saveRecord()
}

func (t *Tree) reset(ctx context.Context, commit string, keep []string) error {
	if err := t.seal(); err != nil {
		return err
	}
	for _, args := range [][]string{
		// Fails if the attributes differ: git would leave unchanged files with their old line endings and filters.
		{"diff-tree", "-r", "--quiet", "HEAD", commit, "--", "*.gitattributes"},
		{"update-ref", "--no-deref", "HEAD", commit},
		{"-c", "checkout.workers=0", "reset", "--quiet", "--hard"},
	} {
		if _, err := t.Repo().Run(ctx, args...); err != nil {
			return err
		}
	}
	unwanted, err := t.Untracked(ctx)
	if err != nil {
		return err
	}
	modules, err := t.submodules(ctx)
	if err != nil {
		return err
	}
	unseen, err := t.unseen(ctx, commit)
	problems := []error{err, machine.RemoveAll(filepath.Join(t.record.GitDir, "modules"))}
	for _, name := range slices.Concat(unwanted, modules, unseen) {
		if !slices.Contains(keep, name) {
			problems = append(problems, machine.RemoveAll(filepath.Join(t.Dir, name)))
		}
	}
	for _, name := range modules {
		problems = append(problems, os.MkdirAll(filepath.Join(t.Dir, name), 0o755))
	}
	return errors.Join(problems...)
}

// unseen lists what git passes over in the commit's folders: sockets, pipes, and a .git below the top.
func (t *Tree) unseen(ctx context.Context, commit string) (names []string, err error) {
	folders, err := t.Repo().Records(ctx, "ls-tree", "-r", "-d", "-z", "--name-only", commit)
	for _, folder := range append(folders, ".") {
		entries, _ := os.ReadDir(filepath.Join(t.Dir, folder)) // a sparse checkout lacks some
		for _, entry := range entries {
			if entry.Type()&(fs.ModeSocket|fs.ModeNamedPipe) != 0 || entry.Name() == ".git" && folder != "." {
				names = append(names, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return names, err
}

// Untracked lists all that git does not track, ignored or not. A folder with no tracked file stands for what is in it.
func (t *Tree) Untracked(ctx context.Context) ([]string, error) {
	names, err := t.Repo().Records(ctx, "ls-files", "-z", "--others", "--directory")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return names, err
}

// Includes reports whether a path is, or holds, a file that was copied from the user's checkout.
func (t *Tree) Includes(path string) bool {
	for name, stamp := range t.record.Own {
		if stamp == "" && machine.Within(name, path) {
			return true
		}
	}
	return false
}

// submodules lists the paths at which the index has a commit of another repository.
func (t *Tree) submodules(ctx context.Context) (paths []string, err error) {
	entries, err := t.Repo().Records(ctx, "ls-files", "-z", "--stage")
	for _, entry := range entries {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, gitlink) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// gitlink is the mode of such an entry.
const gitlink = "160000"
