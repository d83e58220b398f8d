// Package supervisor starts workers of the engine's own version, and clears up after them.
// It is a manager, not a parent: a thread's lock is its only proof that a worker lives.
package supervisor

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/worker"
)

const (
	// How long a cancelled run's worker has to clear up before it is killed.
	cancelGrace = 20 * time.Second
	// How long a run waits after a worker could not start.
	spawnPause = 10 * time.Second
)

// Supervisor implements scheduler.Workers.
type Supervisor struct {
	home     config.Home
	store    *store.Store
	programs *Programs
	changed  func()
	upgrade  upgrade

	mu      sync.Mutex
	watched map[api.RunID]bool // threads whose lock somebody else holds
}

// New returns a supervisor that calls changed when what it says of a thread, or of an upgrade, has.
func New(home config.Home, db *store.Store, programs *Programs, changed func()) *Supervisor {
	return &Supervisor{home: home, store: db, programs: programs, changed: changed, watched: map[api.RunID]bool{}}
}

// WatchLeftLocks covers the workers that ended while there was no engine.
func (s *Supervisor) WatchLeftLocks() {
	locks, _ := os.ReadDir(filepath.Dir(s.home.ThreadLock(0)))
	for _, lock := range locks {
		if thread, err := api.ParseRunID(lock.Name()); err == nil {
			s.watch(thread, nil)
		}
	}
}

// Start spawns a worker, has the run claimed for it, and only then lets it begin.
func (s *Supervisor) Start(ctx context.Context, run store.Run, claim func(mark func(*store.Run) error) (store.Run, error)) error {
	l, err := s.launch(run.Thread)
	if errors.Is(err, proc.ErrLocked) {
		s.watch(run.Thread, nil)
		s.changed()
		return nil
	}
	if err != nil {
		slog.Error("spawn a worker", "run", run.ID, "error", err)
		_, err = s.store.Update(ctx, run.ID, s.parkForWorker)
		return err
	}
	proc.KillPoint("spawned")
	var request store.Request
	if run.Type == api.CommandRun {
		request, err = s.store.Request(ctx, run.ID) // a retry that replaces it meanwhile makes the claim fail
	}
	if err == nil {
		run, err = claim(func(run *store.Run) error {
			run.Worker, run.WorkerPID = l.identity, l.identity.PID()
			return worker.OpenJournal(l.lock)
		})
	}
	if err != nil {
		l.abandon()
		return err
	}
	proc.KillPoint("claimed")
	l.order = worker.NewOrder(run, request)
	s.watch(run.Thread, l)
	return nil
}

func (s *Supervisor) parkForWorker(run *store.Run) error {
	run.Park(api.Wait{Kind: api.WorkerWait, Detail: s.home.EngineLog()}, time.Now().Add(spawnPause))
	return nil
}

// Supervise watches a running run's lock, and stops its worker if it is being cancelled.
func (s *Supervisor) Supervise(run store.Live) {
	s.watch(run.Thread, nil)
	if run.Cancelling && run.Worker.Signal(syscall.SIGTERM) {
		time.AfterFunc(cancelGrace, func() { run.Worker.Signal(syscall.SIGKILL) })
	}
}

// Occupant tells a terminal from a worker on its way out by what `eki attach` writes in the lock.
func (s *Supervisor) Occupant(thread api.RunID) api.WaitKind {
	s.mu.Lock()
	watched := s.watched[thread]
	s.mu.Unlock()
	if !watched {
		return ""
	}
	if holder, _ := os.ReadFile(s.home.ThreadLock(thread)); string(holder) == api.AttachedMark {
		return api.TerminalWait
	}
	return api.ExitWait
}
