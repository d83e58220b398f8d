package stack

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// How long a git that has outlived its engine gets to finish.
const gitPatience = 3 * time.Second

// mendMove undoes what a git left that was killed in the middle of the stored move: its locks, and the
// files that it had begun to replace. Those would stop the move, and pass for the user's edits.
func (b *Branch) mendMove(ctx context.Context) error {
	move := b.Review.Move
	if move.To == "" {
		return nil
	}
	if !b.Tree.Exists() {
		return b.Tree.ClearLocks()
	}
	if _, err := b.Tree.Open(ctx); err != nil {
		return err
	}
	repo := b.Tree.Repo()
	index, err := repo.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(gitPatience); time.Now().Before(deadline); time.Sleep(lockPause) {
		if _, err := os.Stat(index + ".lock"); err != nil {
			break
		}
	}
	if err := b.Tree.ClearLocks(); err != nil {
		return err
	}
	if _, moved := repo.Run(ctx, "diff-index", "--cached", "--quiet", move.From); moved != nil {
		return nil //nolint:nilerr // git writes the index last, so the files are whole
	}
	names, err := repo.Records(ctx, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", move.From, move.To)
	for _, name := range names {
		if b.begunByGit(ctx, move.To, name) {
			os.Remove(filepath.Join(b.Tree.Dir, name)) // the move writes it again, or says that it cannot
		}
	}
	return err
}

// begunByGit reports whether a file holds nothing but the start, or all, of what a commit has there.
func (b *Branch) begunByGit(ctx context.Context, commit, name string) bool {
	path := filepath.Join(b.Tree.Dir, name)
	have, err := os.Readlink(path)
	if err != nil {
		var content []byte
		content, err = os.ReadFile(path)
		have = string(content)
	}
	if err != nil {
		return false
	}
	content, err := b.Tree.Repo().Command(ctx, "cat-file", "--filters", commit+":"+name).Output()
	return err == nil && strings.HasPrefix(string(content), have)
}
