// Package engine wires together the parts that take requests and run them, and answers what clients ask of them.
// The parts keep only caches: everything they know is in the store, so the engine can be killed at any moment.
package engine

import (
	"context"
	"runtime/debug"
	"time"

	"eki/backend/config"
	"eki/backend/machine"
	"eki/backend/provider"
	"eki/backend/scheduler"
	"eki/backend/stack"
	"eki/backend/store"
	"eki/backend/submit"
	"eki/backend/supervisor"
	"eki/backend/tackle"
	"eki/backend/taskflow"
)

// After this long with no request and no change, the engine gives back the memory that its work needed.
const idleAfter = 3 * time.Second

// Engine manages the runs of one store.
type Engine struct {
	Home   config.Home
	Store  *store.Store
	Config *config.Source

	Scheduler *scheduler.Scheduler
	Workers   *supervisor.Supervisor
	Providers *provider.Roster
	Submitter *submit.Submitter
	Flow      *taskflow.Flow
	Tasks     *tackle.Tackler
	Stacks    *stack.Stacks

	changes changes
	idle    *time.Timer
}

// New returns an engine, which starts nothing until its scheduler is run.
func New(home config.Home, db *store.Store, programs *supervisor.Programs) *Engine {
	e := &Engine{Home: home, Store: db, Config: &config.Source{Home: home}}
	e.idle = time.AfterFunc(idleAfter, func() {
		db.Shrink(context.Background())
		debug.FreeOSMemory()
	})
	e.Workers = supervisor.New(home, db, programs, func() {
		e.Scheduler.Wake()
		e.changes.publishAll() // a worker's last nudge may have been lost
	})
	e.Providers = provider.NewRoster(db, func() {
		e.Scheduler.Reconsider()
		e.Changed(store.Change{})
	}, func() { e.Scheduler.Wake() })
	e.Scheduler = scheduler.New(scheduler.Parts{
		Home: home, Store: db, Config: e.Config, Workers: e.Workers, Providers: e.Providers,
		Sensors: machine.Read, Announce: func() { e.changes.publish(store.Change{}) },
	})
	e.Submitter = &submit.Submitter{Home: home, Store: db, Config: e.Config, Providers: e.Providers}
	e.Flow = taskflow.New(home, db)
	e.Tasks, e.Stacks = &tackle.Tackler{Flow: e.Flow, Submitter: e.Submitter, Queue: e}, &stack.Stacks{Flow: e.Flow}
	db.OnChange = e.Changed
	e.Submitter.RemoveStraySecrets(context.Background())
	e.Workers.WatchLeftLocks()
	return e
}

// Changed tells the scheduler and the clients of a commit, the engine's own or a worker's.
func (e *Engine) Changed(change store.Change) {
	if !change.Minor {
		e.Scheduler.Wake()
	}
	e.NoteActivity()
	e.changes.publish(change)
}

// NoteActivity puts off the time when the engine counts as idle.
func (e *Engine) NoteActivity() { e.idle.Reset(idleAfter) }
