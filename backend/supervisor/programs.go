package supervisor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"eki/backend/api"
	"eki/backend/install"
	"eki/backend/proc"
)

var errDeleted = errors.New("eki's programs have been deleted; install it again")

// Programs are the install that this engine was started from.
type Programs struct {
	install.Programs
	stamp  string
	worker *os.File // still readable once it has been replaced

	mu     sync.Mutex
	copied bool
}

// OpenPrograms must be called at start-up, before the files can have changed.
func OpenPrograms(eki string) (_ *Programs, err error) {
	p := &Programs{}
	if p.Programs, err = install.Beside(eki); err != nil {
		return nil, err
	}
	if p.stamp, err = p.Stamp(); err != nil {
		return nil, install.Incomplete(err)
	}
	if p.worker, err = os.Open(p.Worker); err != nil {
		return nil, install.Incomplete(err)
	}
	version, err := exec.Command(p.Worker, "--version").Output()
	if err != nil {
		return nil, install.Incomplete(fmt.Errorf("run %s: %w", p.Worker, err))
	}
	return p, install.SameVersion(p.Worker, strings.TrimSpace(string(version)), api.Version)
}

// installed is the stamp of what eki's path leads to now, or "" if that is not a whole install.
func (p *Programs) installed() string {
	if stamp, _ := p.Stamp(); stamp == p.stamp {
		return stamp
	}
	now, _ := install.Beside(p.Eki)
	stamp, _ := now.Stamp()
	return stamp
}

// workerFile holds this engine's own version of the worker: the installed file, or once that is gone, a copy at spare.
func (p *Programs) workerFile(spare string) (string, error) {
	if proc.IsAt(p.worker, p.Worker) {
		return p.Worker, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.copied {
		return spare, nil
	}
	duplicate, err := renameio.NewPendingFile(spare, renameio.WithPermissions(0o700))
	if err != nil {
		return "", err
	}
	if _, err = io.Copy(duplicate, io.NewSectionReader(p.worker, 0, 1<<40)); err == nil {
		err = duplicate.CloseAtomicallyReplace()
	}
	p.copied = err == nil
	return spare, errors.Join(err, duplicate.Cleanup())
}
