// Package engine starts runs and clears up after dead workers. It keeps only caches:
// everything it knows is in the store, so it can be killed at any moment.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/provider"
	"eki/backend/store"
	"eki/backend/submit"
)

// recheck is how often sensors, providers and deadlines are looked at, while a run waits.
const recheck = 10 * time.Second

// Engine manages the runs of one store.
type Engine struct {
	Home     config.Home
	Store    *store.Store
	Config   *config.Source
	Programs *Programs

	Providers *provider.Roster
	Submitter *submit.Submitter

	changes changes
	room    room
	lines   lines
	stagger stagger
	upgrade upgrade
	wake    chan struct{}
	resting *time.Timer

	mu      sync.Mutex
	watched map[api.RunID]bool // threads whose lock somebody else holds

	allowSleep func() // nil unless the tick is keeping the machine awake
	configSeen int    // the version that the last tick worked with
	lastPass   time.Time
}

// New returns an engine, which starts nothing until Run is called.
func New(home config.Home, db *store.Store, programs *Programs) *Engine {
	e := &Engine{
		Home: home, Store: db, Config: &config.Source{Home: home}, Programs: programs,
		wake: make(chan struct{}, 1), watched: map[api.RunID]bool{},
	}
	e.resting = time.AfterFunc(restAfter, e.rest)
	e.Providers = provider.NewRoster(db, func() {
		e.lines.review()
		e.Changed(store.Change{})
	}, e.Wake)
	e.Submitter = &submit.Submitter{Home: home, Store: db, Config: e.Config, Providers: e.Providers}
	db.OnChange = e.Changed
	e.Submitter.RemoveStraySecrets(context.Background())
	e.watchLeftLocks()
	return e
}

// Run ticks whenever something happens, until ctx ends, eki is replaced, or entitled reports false.
func (e *Engine) Run(ctx context.Context, entitled func() bool) error {
	timer := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-e.wake:
		case <-timer.C:
		}
		if !entitled() {
			return nil
		}
		again, err := e.tick(ctx)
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
func (e *Engine) Wake() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// Changed tells the engine and its clients of a commit, its own or a worker's.
func (e *Engine) Changed(change store.Change) {
	if !change.Minor {
		e.Wake()
	}
	e.Stir()
	e.changes.publish(change)
}
