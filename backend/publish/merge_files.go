package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"eki/backend/git"
	"eki/backend/proc"
)

// longestCheckout bounds how long after the start of a merge a lock file can be of its making.
const longestCheckout = 10 * time.Minute

// journalOf names the file that says, for as long as a checkout's files are changing, which merge that is.
// Git writes its errors there, and so holds the file's lock while it lives.
func journalOf(dir string) string {
	checkout, _ := git.Locate(dir)
	return filepath.Join(checkout.GitDir, "eki-merge")
}

// fastForward moves a checkout's branch and files. Git runs in a session of its own, so it finishes whatever becomes of eki and its terminal.
func fastForward(ctx context.Context, repo git.Repo, branch, from, to string) error {
	journal, err := proc.Lock(journalOf(repo.Dir))
	if err != nil {
		return err
	}
	defer journal.Close()
	_, err = fmt.Fprintln(journal, from, to)
	if err := errors.Join(err, journal.Sync()); err != nil {
		return err
	}
	cmd := repo.Command(context.WithoutCancel(ctx), "-c", "branch."+branch+".mergeOptions=", "merge", "--quiet", "--ff-only",
		"--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", to)
	cmd.Stderr, cmd.SysProcAttr = journal, &syscall.SysProcAttr{Setsid: true}
	if err = cmd.Start(); err == nil {
		proc.KillPoint("promote-merging")
		if err = cmd.Wait(); !cmd.ProcessState.Exited() {
			return fmt.Errorf("git was killed while it changed the files in %s; run this again to finish the merge", repo.Dir)
		}
	}
	text, _ := os.ReadFile(journal.Name())
	if _, said, _ := strings.Cut(string(text), "\n"); err != nil {
		err = fmt.Errorf("nothing was merged, and your edits in %s are as they were; commit what git names here, then run this again:\n%s (%w)",
			repo.Dir, strings.TrimSpace(said), err)
	}
	return errors.Join(err, os.Remove(journal.Name()))
}

// FinishMerge completes a merge whose git was itself killed, as by a power cut, and so left locks and half the files.
func (s Stack) FinishMerge(ctx context.Context) error {
	branch, tip, err := s.localTarget(ctx)
	if err != nil {
		return nil //nolint:nilerr // with no target there is nothing to finish
	}
	holders, err := s.git().Holders(ctx, branch)
	if len(holders) == 0 || holders[0].Rebasing {
		return err
	}
	repo, path := s.git().In(holders[0].Dir), journalOf(holders[0].Dir)
	began, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, err := os.ReadFile(path)
	var from, to string
	if _, _ = fmt.Sscan(string(text), &from, &to); err != nil || from != tip || to == "" { // git got to the end, or never began
		return errors.Join(err, os.Remove(path))
	}
	journal, err := proc.TryLock(path)
	if err != nil {
		return fmt.Errorf("an earlier merge is still changing the files in %s; try again in a moment (%w)", repo.Dir, err)
	}
	journal.Close()
	checkout, _ := git.Locate(repo.Dir)
	for _, lock := range []string{checkout.GitDir + "/index", checkout.GitDir + "/HEAD", checkout.GitDir + "/ORIG_HEAD", checkout.CommonDir + "/refs/heads/" + branch} {
		if made, err := os.Stat(lock + ".lock"); err == nil && made.ModTime().Sub(began.ModTime()) < longestCheckout {
			os.Remove(lock + ".lock") // or git says that it is in the way
		}
	}
	if err := errors.Join(repo.UndoHalfMove(ctx, from, to), os.Remove(path)); err != nil {
		return err
	}
	return fastForward(ctx, repo, branch, from, to)
}
