package stack

import (
	"context"
	"os"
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
	return repo.UndoHalfMove(ctx, move.From, move.To)
}
