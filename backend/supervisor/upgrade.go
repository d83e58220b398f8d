package supervisor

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

	"eki/backend/scheduler"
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

// Outdated returns scheduler.ErrReplaced or another error if this engine should make way for another now.
// One that is staying decides that on its tick, where no worker can start meanwhile.
func (s *Supervisor) Outdated(ctx context.Context) error {
	u := &s.upgrade
	u.mu.Lock()
	defer u.mu.Unlock()
	stamp := s.programs.installed()
	if u.staying || stamp == s.programs.stamp {
		return nil
	}
	if _, err := os.Stat(s.programs.Eki); err != nil {
		return errDeleted
	}
	if u.fault == nil || stamp != u.stamp {
		u.stamp = stamp
		u.format, u.fault = s.successorFormat()
	}
	if u.fault != nil {
		return nil
	}
	if running, _ := s.store.Running(ctx); len(running) == 0 || u.format <= store.Format() {
		return scheduler.ErrReplaced
	}
	u.staying = true
	s.changed()
	return nil
}

// Retiring reports whether the engine stays only until no worker is running.
func (s *Supervisor) Retiring() bool {
	s.upgrade.mu.Lock()
	defer s.upgrade.mu.Unlock()
	return s.upgrade.staying
}

// UpgradeFault says why the installed eki has not taken over, or is nil if it is this one.
func (s *Supervisor) UpgradeFault() error {
	s.upgrade.mu.Lock()
	defer s.upgrade.mu.Unlock()
	switch {
	case s.programs.installed() == s.programs.stamp:
		return nil
	case s.upgrade.fault != nil:
		return s.upgrade.fault
	}
	return scheduler.ErrReplaced
}

// successorFormat fails unless all three new programs are there, run, and are of one version.
func (s *Supervisor) successorFormat() (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), formatPatience)
	defer cancel()
	output, err := exec.CommandContext(ctx, s.programs.Eki, "engine", "--format").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return 0, errors.New(strings.TrimSpace(strings.TrimPrefix(string(exit.Stderr), "eki: ")))
	} else if err != nil {
		return 0, fmt.Errorf("the newly installed %s does not run: %w; install it again", s.programs.Eki, err)
	}
	return strconv.Atoi(strings.TrimSpace(string(output)))
}
