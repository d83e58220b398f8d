package doctor

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/machine"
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
		go func() { answers[i] <- machine.CheckFolder(dir) }()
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

func access(dir string, err error) []api.Finding {
	switch {
	case err == nil:
		return healthy("folder", "the engine can read "+dir)
	case errors.Is(err, errNoAnswer):
		return fault("folder", dir+" does not answer", "answer the privacy prompt if macOS shows one, or reconnect the disk")
	case errors.Is(err, fs.ErrNotExist):
		return fault("folder", dir+" is gone, and a run needs it", "restore it, or `eki cancel` the run")
	}
	return api.Diagnose("folder", err.Error(), "make it a folder that your user can read")
}
