package engine

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/submit"
	"eki/backend/worker"
)

// launch is what a run needs before it is claimed: a worker, and its thread's lock. The lock goes to
// the worker with its order, so from the claim on, a free lock means that nobody is working on the run.
type launch struct {
	worker *recruit
	lock   *os.File
	order  worker.Order
}

func (e *Engine) reserve(thread api.RunID) (*launch, error) {
	lock, err := proc.TryLock(e.Home.ThreadLock(thread))
	if err != nil {
		return nil, err
	}
	recruit, err := e.takeWorker()
	if err != nil {
		os.Remove(lock.Name())
		lock.Close()
		return nil, err
	}
	return &launch{worker: recruit, lock: lock}, nil
}

func (l *launch) claim(run *store.Run) error {
	run.Claim()
	run.Worker, run.WorkerPID = l.worker.identity, l.worker.identity.PID()
	return worker.OpenJournal(l.lock)
}

// abandon follows a claim that was not committed.
func (l *launch) abandon() {
	l.worker.dismiss()
	os.Remove(l.lock.Name())
	l.lock.Close()
}

// release lets the worker begin, once its claim is committed.
func (e *Engine) release(l *launch, run store.Run, request store.Request) {
	proc.KillPoint("claimed")
	l.order = worker.NewOrder(run, request)
	e.watch(run.Thread, l)
}

// commit is Write or WriteLightly.
type commit func(context.Context, func(*store.Tx) error) error

// start claims a queued run for a worker.
func (e *Engine) start(ctx context.Context, p *pass, seen store.Run, commit commit, prepare func(*store.Run)) error {
	l, err := e.reserve(seen.Thread)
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
			err := l.claim(run)
			prepare(run)
			return err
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
	e.release(l, run, request)
	return nil
}

// insert stores a new run. A new command that the next tick would start is claimed in the same commit, which saves a flush.
func (e *Engine) insert(ctx context.Context, d *submit.Draft) (id api.RunID, err error) {
	p := &pass{config: d.Config}
	atOnce := d.Run.Type == api.CommandRun && d.Run.Lane == store.NowLane && d.Run.Thread == 0 && e.starting.TryLock()
	if atOnce {
		defer e.starting.Unlock()
	}
	var l *launch
	err = e.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if id, err = tx.RunWithToken(ctx, d.Run.Token); err != nil || id != 0 {
			return err
		}
		if err := tx.Number(ctx, &d.Run); err != nil {
			return err
		}
		if id = d.Run.ID; atOnce && e.hasSlotNow(ctx, tx, p) && !e.isWatched(id) {
			l, _ = e.reserve(id) // the tick tries again, and says why it cannot
		}
		if l != nil {
			err = l.claim(&d.Run)
			proc.KillPoint("reserved")
		}
		return errors.Join(err, tx.Insert(ctx, &d.Run, d.Request))
	})
	proc.KillPoint("inserted")
	if l != nil && err != nil {
		l.abandon()
	} else if l != nil {
		e.release(l, d.Run, d.Request)
	}
	return id, err
}

// hasSlotNow reports whether a new command would be first in its lane, with a slot free.
func (e *Engine) hasSlotNow(ctx context.Context, tx *store.Tx, p *pass) bool {
	queue, err := tx.Queue(ctx)
	if err != nil || queue.Paused || queue.Now || e.isStaying() {
		return false
	}
	p.running, err = tx.Running(ctx)
	return err == nil && p.free(store.NowLane) > 0
}

func (e *Engine) parkUnable(run *store.Run) {
	run.Park(api.Wait{Kind: api.WorkerWait, Detail: e.Home.EngineLog()}, time.Now().Add(recheck))
}
