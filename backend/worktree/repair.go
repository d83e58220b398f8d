package worktree

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"eki/backend/git"
)

// ErrMoved says that somebody committed to the task's branch meanwhile.
var ErrMoved = errors.New("its branch has moved")

// Changed lists the tracked files that differ from a commit. args may narrow that.
func (t *Tree) Changed(ctx context.Context, commit string, args ...string) ([]string, error) {
	return t.Repo().Records(ctx, slices.Concat(
		[]string{"-c", "diff.autoRefreshIndex=true", "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=all"}, args, []string{commit, "--"})...)
}

// Save stores the tree of a commit with some files as they are on disk. It touches no ref and no index.
func (t *Tree) Save(ctx context.Context, commit string, paths []string) (string, error) {
	return t.editTree(ctx, commit, paths, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
}

// CommitFrom makes a commit on top of parent, on no branch, that takes some files from a saved tree.
func (t *Tree) CommitFrom(ctx context.Context, parent, saved string, paths []string, message string) (string, error) {
	tree, err := t.editTree(ctx, parent, paths, "reset", "--quiet", "--no-refresh", "--pathspec-from-file=-", "--pathspec-file-nul", saved)
	if err != nil {
		return "", err
	}
	return t.Repo().AsUser(ctx).Feed(ctx, message, "commit-tree", "--no-gpg-sign", "-p", parent, tree)
}

func (t *Tree) editTree(ctx context.Context, commit string, paths []string, edit ...string) (string, error) {
	index := t.state(t.id + ".index")
	os.Remove(index + ".lock") // of a git that was killed
	defer os.Remove(index)
	repo := t.Repo().With("GIT_INDEX_FILE=" + index)
	if _, err := repo.Run(ctx, "read-tree", commit); err != nil {
		return "", err
	}
	if err := onPaths(ctx, repo, paths, edit...); err != nil {
		return "", err
	}
	return repo.Run(ctx, "write-tree")
}

// Advance moves the branch on by one commit, and the worktree's files with it. A file that the user has edited stays as
// they have it. It can be cut off and repeated.
func (t *Tree) Advance(ctx context.Context, from, to string) error {
	branch := "refs/heads/" + t.Branch
	switch tip, err := t.Shared().Resolve(ctx, branch); {
	case err != nil:
		return err
	case tip != from && tip != to || t.GitProblem(ctx) != "":
		return ErrMoved
	case tip == from:
		if _, err := t.Repo().Run(ctx, "update-ref", "-m", "eki: the check's changes", "HEAD", to, from); err != nil {
			return err
		}
	}
	paths, err := t.Shared().Differences(ctx, from, to)
	if err != nil {
		return err
	}
	edited, err := t.Changed(ctx, from, "--diff-filter=d")
	if err != nil {
		return err
	}
	untouched := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(edited, path) })
	// From the old entries, so that a file which the commit deletes is still known to git.
	if err := onPaths(ctx, t.Repo(), paths, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", from); err != nil {
		return err
	}
	if err := onPaths(ctx, t.Repo(), untouched, "restore", "--source="+to, "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return err
	}
	return onPaths(ctx, t.Repo(), paths, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", to)
}

// onPaths runs a git command that reads its paths from standard input. With none it does nothing, where git might take all.
func onPaths(ctx context.Context, repo git.Repo, paths []string, args ...string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := repo.With("GIT_LITERAL_PATHSPECS=1").Feed(ctx, strings.Join(paths, "\x00")+"\x00", args...)
	return err
}
