package doctor

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"eki/backend/api"
)

const maxFolders = 20

// errNoAnswer is what a privacy prompt looks like: macOS blocks the call until somebody answers.
var errNoAnswer = errors.New("no answer")

// folders checks the caller's folder and those of unfinished runs, and no others: each look may raise a prompt.
func (s Subject) folders(ctx context.Context) (findings []api.Finding) {
	dirs, _ := s.Store.FoldersInUse(ctx, maxFolders) // the database's own check reports a failure
	if s.Dir != "" && !slices.Contains(dirs, s.Dir) {
		dirs = slices.Insert(dirs, 0, s.Dir)
	}
	answers := make([]chan error, len(dirs))
	for i, dir := range dirs {
		answers[i] = make(chan error, 1)
		go func() { answers[i] <- list(dir) }()
	}
	deadline := time.Now().Add(patience)
	for i, dir := range dirs {
		err := errNoAnswer
		select {
		case err = <-answers[i]:
		case <-time.After(max(time.Until(deadline), time.Millisecond)):
		}
		if err != nil || dir == s.Dir {
			findings = append(findings, access(dir, err)...)
		}
	}
	return findings
}

func list(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if _, err := folder.Readdirnames(1); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func access(dir string, err error) []api.Finding {
	switch {
	case err == nil:
		return healthy("folder", "the engine can read "+dir)
	case errors.Is(err, errNoAnswer):
		return fault("folder", dir+" does not answer", "answer the privacy prompt if macOS shows one, or reconnect the disk")
	case errors.Is(err, syscall.EPERM): // ordinary permissions give EACCES
		return fault("folder", "privacy rules keep the engine out of "+dir,
			"allow eki under System Settings > Privacy & Security > Files and Folders (or Full Disk Access), or move the project out of Documents, Desktop and Downloads")
	case errors.Is(err, fs.ErrNotExist):
		return fault("folder", dir+" is gone, and a run needs it", "restore it, or `eki cancel` the run")
	}
	return fault("folder", err.Error(), "let your user read that folder")
}
