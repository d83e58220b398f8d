package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"eki/backend/store"
)

// How long a newly installed eki has to say which format of database it needs.
const formatPatience = 10 * time.Second

// upgrade is an engine's plan once its programs have changed. It goes on working, with its own version of the
// worker, for as long as the new eki could not: while the install is half done, and if the new eki has to migrate
// the database, until the first moment when no worker is running.
type upgrade struct {
	mu      sync.Mutex
	stamp   string // of the install that was last asked for its format
	format  int
	fault   error // why that install gave none
	staying bool  // for a migration
}

// Outdated returns ErrReplaced or ErrDeleted if this engine should make way for another now.
// One that is staying decides that on its tick, where no worker can start meanwhile.
func (e *Engine) Outdated(ctx context.Context) error {
	u := &e.upgrade
	u.mu.Lock()
	defer u.mu.Unlock()
	stamp := e.Programs.installed()
	if u.staying || stamp == e.Programs.stamp {
		return nil
	}
	if _, err := os.Stat(e.Programs.Eki); err != nil {
		return ErrDeleted
	}
	if u.fault == nil || stamp != u.stamp {
		u.stamp = stamp
		u.format, u.fault = e.successorFormat()
	}
	if u.fault != nil {
		return nil
	}
	if running, _ := e.Store.Running(ctx); len(running) == 0 || u.format <= store.Format() {
		return ErrReplaced
	}
	u.staying = true
	e.Wake()
	return nil
}

func (e *Engine) isStaying() bool {
	e.upgrade.mu.Lock()
	defer e.upgrade.mu.Unlock()
	return e.upgrade.staying
}

// upgradeFault says why the installed eki has not taken over, or is nil if it is this one.
func (e *Engine) upgradeFault() error {
	e.upgrade.mu.Lock()
	defer e.upgrade.mu.Unlock()
	switch {
	case e.Programs.installed() == e.Programs.stamp:
		return nil
	case e.upgrade.fault != nil:
		return e.upgrade.fault
	}
	return ErrReplaced
}

// successorFormat fails unless all three new programs are there, run, and are of one version.
func (e *Engine) successorFormat() (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), formatPatience)
	defer cancel()
	output, err := exec.CommandContext(ctx, e.Programs.Eki, "engine", "--format").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return 0, errors.New(strings.TrimSpace(strings.TrimPrefix(string(exit.Stderr), "eki: ")))
	} else if err != nil {
		return 0, fmt.Errorf("the newly installed %s does not run: %w; install it again", e.Programs.Eki, err)
	}
	return strconv.Atoi(strings.TrimSpace(string(output)))
}
