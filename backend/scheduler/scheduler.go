// Package scheduler decides which queued runs start, and says what keeps the others waiting.
// It keeps only caches: everything it knows is in the store.
package scheduler

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/machine"
	"eki/backend/provider"
	"eki/backend/store"
)

// recheck is how often sensors, providers and deadlines are looked at, while a run waits.
const recheck = 10 * time.Second

// ErrReplaced ends Run, so that the newly installed engine can take over.
var ErrReplaced = errors.New("eki's programs have been replaced")

// Workers are the processes that carry runs out.
type Workers interface {
	// Start gives a run a worker, unless its thread is in use or none can start.
	// claim commits the run as running, with the changes that mark makes.
	Start(ctx context.Context, run store.Run, claim func(mark func(*store.Run) error) (store.Run, error)) error
	// Supervise sees to it that a running run ends if its worker dies, or if it is cancelled.
	Supervise(run store.Live)
	// Occupant says what is using a thread, if anything is.
	Occupant(thread api.RunID) api.WaitKind
	// Retiring reports whether this engine is to make way for a newer one as soon as no run is running.
	Retiring() bool
	// Outdated returns an error if this engine should start no more workers.
	Outdated(ctx context.Context) error
}

// Providers is the part of a provider.Roster that never waits.
type Providers interface {
	Recent(settings config.Config, env []string) ([]provider.Found, bool)
	Choose(ctx context.Context, settings config.Config, run store.Run, found []provider.Found) (provider.Choice, error)
	RefreshWindows(ctx context.Context, settings config.Config, f provider.Found, env []string) <-chan struct{}
}

// Parts are what a Scheduler works with.
type Parts struct {
	Home      config.Home
	Store     *store.Store
	Config    *config.Source
	Workers   Workers
	Providers Providers
	Sensors   func(dir string) machine.Reading // may be slow
	Announce  func()                           // tells clients of a change that no commit shows
}

// Scheduler starts the runs of one store.
type Scheduler struct {
	Parts
	wake  chan struct{}
	lines lines
	gate  gateState

	// Only the tick uses these.
	started    map[string]time.Time // when each provider's process last was
	allowSleep func()               // nil unless the machine is being kept awake
	configSeen int                  // the version that the last tick worked with
	lastTick   time.Time
}

// New returns a scheduler, which starts nothing until Run is called.
func New(parts Parts) *Scheduler {
	return &Scheduler{Parts: parts, wake: make(chan struct{}, 1), started: map[string]time.Time{}}
}

// Run ticks whenever something happens, until ctx ends, entitled reports false, or it returns ErrReplaced.
func (s *Scheduler) Run(ctx context.Context, entitled func() bool) error {
	timer := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.wake:
		case <-timer.C:
		}
		if !entitled() {
			return nil
		}
		again, err := s.tick(ctx)
		if errors.Is(err, ErrReplaced) {
			return err
		}
		if err != nil {
			slog.Error("tick", "error", err)
			again = time.Second
		}
		if timer.Stop(); again > 0 {
			timer.Reset(again)
		}
	}
}

// Wake asks for a tick.
func (s *Scheduler) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
