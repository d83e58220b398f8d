package engine

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/worker"
)

// commit is Write or WriteLightly.
type commit func(context.Context, func(*store.Tx) error) error

// start claims a queued run for a worker.
func (e *Engine) start(ctx context.Context, p *pass, seen store.Run, commit commit, prepare func(*store.Run)) error {
	l, err := e.launch(seen.Thread)
	if errors.Is(err, proc.ErrLocked) {
		e.watch(seen.Thread, nil)
		e.changes.publish(store.Change{Run: seen.ID})
		return nil
	}
	if err != nil {
		slog.Error("spawn a worker", "run", seen.ID, "error", err)
		return e.changeQueued(ctx, seen, func(_ *store.Tx, run *store.Run) error {
			e.parkUnable(run)
			return nil
		})
	}
	proc.KillPoint("spawned")
	var run store.Run
	var request store.Request
	err = commit(ctx, func(tx *store.Tx) error {
		run, err = updateQueued(ctx, tx, seen, func(run *store.Run) error {
			run.Claim()
			run.Worker, run.WorkerPID = l.identity, l.identity.PID()
			prepare(run)
			return worker.OpenJournal(l.lock)
		})
		if err == nil && run.Type == api.CommandRun {
			request, err = tx.Request(ctx, run.ID)
		}
		return err
	})
	if err != nil {
		l.abandon()
		return err
	}
	p.running = append(p.running, store.Live{ID: run.ID, Lane: run.Lane, Provider: run.Provider, Checkout: run.Checkout, Writes: run.Writes})
	proc.KillPoint("claimed")
	l.order = worker.NewOrder(run, request)
	e.watch(run.Thread, l)
	return nil
}

func (e *Engine) parkUnable(run *store.Run) {
	run.Park(api.Wait{Kind: api.WorkerWait, Detail: e.Home.EngineLog()}, time.Now().Add(recheck))
}
