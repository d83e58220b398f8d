package engine

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/worker"
)

// watch clears up after a thread once its lock is free, and until then keeps its runs from starting.
// own is nil unless this engine is just starting the thread's worker.
func (e *Engine) watch(thread api.RunID, own *launch) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.watched[thread] {
		return
	}
	e.watched[thread] = true
	go func() {
		if own != nil {
			own.begin()
			defer own.able() // collects the process
		}
		if err := e.reap(context.Background(), thread, own); err != nil {
			slog.Error("clear up after a worker", "thread", thread, "error", err)
			time.Sleep(time.Second) // the next tick watches it again
		}
		e.mu.Lock()
		delete(e.watched, thread)
		e.mu.Unlock()
		e.Wake()
	}()
}

// watchLeftLocks covers the workers that ended while there was no engine.
func (e *Engine) watchLeftLocks() {
	locks, _ := os.ReadDir(filepath.Dir(e.Home.ThreadLock(0)))
	for _, lock := range locks {
		if thread, err := api.ParseRunID(lock.Name()); err == nil {
			e.watch(thread, nil)
		}
	}
}

func (e *Engine) isWatched(thread api.RunID) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.watched[thread]
}

func (e *Engine) watchedCount() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.watched)
}

// reap finds a thread in one of three states: its run ended, or is running with a worker
// that began and has gone, or was claimed for a worker that never began.
func (e *Engine) reap(ctx context.Context, thread api.RunID, own *launch) error {
	lock, err := proc.Lock(e.Home.ThreadLock(thread))
	if err != nil {
		return err
	}
	defer lock.Close()
	if info, err := lock.Stat(); own != nil && err == nil && info.Size() == 0 {
		own.able() // this is not the lock with its journal, which has been deleted, so only its exit tells
	}
	running, err := e.Store.RunningIn(ctx, thread)
	if err != nil {
		return err
	}
	if len(running) > 0 {
		err = e.recover(ctx, running[0], lock, own)
	} else {
		// In case the worker's last nudge was lost.
		e.changes.publishAll()
	}
	if err != nil {
		return err
	}
	return os.Remove(lock.Name())
}

func (e *Engine) recover(ctx context.Context, run store.Run, lock *os.File, own *launch) error {
	if !worker.NeverBegan(lock, run.Worker) {
		return worker.Salvage(ctx, e.Home, e.Store, run, lock)
	}
	able := own == nil || own.able()
	_, err := e.Store.Update(ctx, run.ID, func(run *store.Run) error {
		run.Requeue()
		if !able {
			e.parkUnable(run)
		}
		return nil
	})
	return err
}
