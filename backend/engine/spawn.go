package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/worker"
)

// start spawns a run's worker, claims the run for it, and then lets it begin. The thread's lock is taken first
// and handed to the worker, so from the claim on, a free lock means that nobody is working on the run.
func (e *Engine) start(ctx context.Context, p *pass, seen store.Run, prepare func(*store.Run)) error {
	lock, err := proc.TryLock(e.Home.ThreadLock(seen.Thread))
	if errors.Is(err, proc.ErrLocked) {
		e.watch(seen.Thread, nil)
		e.changes.publish(store.Change{Run: seen.ID})
		return nil
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	child, orders, err := e.spawn(seen, lock)
	if err != nil {
		slog.Error("spawn a worker", "run", seen.ID, "error", err)
		os.Remove(lock.Name())
		return e.changeQueued(ctx, seen, func(_ *store.Tx, run *store.Run) error {
			e.parkUnable(run)
			return nil
		})
	}
	proc.KillPoint("spawned")
	run, order, err := e.claim(ctx, seen, child.Pid, lock, prepare)
	if err != nil {
		orders.Close()  // which ends the worker
		go child.Wait() //nolint:errcheck // it was given nothing to do
		os.Remove(lock.Name())
		return err
	}
	proc.KillPoint("claimed")
	p.running = append(p.running, store.Live{ID: run.ID, Lane: run.Lane, Provider: run.Provider, Checkout: run.Checkout, Writes: run.Writes})
	e.watch(run.Thread, func() bool {
		order.Send(orders)
		state, err := child.Wait()
		return err == nil && (state.Success() || !state.Exited())
	})
	return nil
}

// claim is durable, because a command that has begun must not be taken for one that has not.
func (e *Engine) claim(ctx context.Context, seen store.Run, pid int, lock *os.File, prepare func(*store.Run)) (run store.Run, order worker.Order, err error) {
	err = e.Store.Write(ctx, func(tx *store.Tx) error {
		run, err = updateQueued(ctx, tx, seen, func(run *store.Run) error {
			run.Claim()
			run.Worker, run.WorkerPID = proc.Identify(pid), pid
			prepare(run)
			return worker.OpenJournal(lock)
		})
		if err != nil || run.Type != api.CommandRun {
			return err
		}
		request, err := tx.Request(ctx, run.ID)
		order = worker.CommandOrder(run, request)
		return err
	})
	return run, order, err
}

func (e *Engine) spawn(run store.Run, lock *os.File) (child *os.Process, orders *os.File, err error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer nothing.Close()
	// A file, not the engine's own stderr: that may be a pipe or a terminal, which the worker must outlive.
	log, err := os.OpenFile(e.Home.EngineLog(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	received, orders, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer received.Close()
	args := []string{"eki", "worker", run.ID.String(), strconv.Itoa(run.Attempt + 1), e.Binary.Stamp, lock.Name()}
	child, err = os.StartProcess(e.workerBinary(), args, &os.ProcAttr{
		Dir: "/",
		// A worker only waits and copies, and each further processor costs it threads to start.
		Env:   []string{"EKI_HOME=" + string(e.Home), environ.DaemonMarker + "=" + string(e.Home), "GOMAXPROCS=1"},
		Files: []*os.File{nothing, log, log, lock, received},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		orders.Close()
	}
	return child, orders, err
}

func (e *Engine) parkUnable(run *store.Run) {
	run.Park(fmt.Sprintf("a worker, which could not start; %s says why", e.Home.EngineLog()), time.Now().Add(recheck))
}

// watch clears up after a thread once its lock is free, and until then keeps its runs from starting.
// For a worker of this engine's own, collect waits for it and reports whether it was able to run at all.
func (e *Engine) watch(thread api.RunID, collect func() (able bool)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.watched[thread] {
		return
	}
	e.watched[thread] = true
	go func() {
		able := collect == nil || collect()
		if err := e.reap(context.Background(), thread, able); err != nil {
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
func (e *Engine) reap(ctx context.Context, thread api.RunID, able bool) error {
	lock, err := proc.Lock(e.Home.ThreadLock(thread))
	if err != nil {
		return err
	}
	defer lock.Close()
	id, err := e.Store.RunningIn(ctx, thread)
	if err != nil {
		return err
	}
	if id != 0 {
		err = e.recover(ctx, id, lock, able)
	} else {
		// In case the worker's last nudge was lost.
		e.changes.publishAll()
	}
	if err != nil {
		return err
	}
	return os.Remove(lock.Name())
}

func (e *Engine) recover(ctx context.Context, id api.RunID, lock *os.File, able bool) error {
	run, err := e.Store.Run(ctx, id)
	if err != nil {
		return err
	}
	if !worker.NeverBegan(lock, run.Worker) {
		return worker.Salvage(ctx, e.Home, e.Store, run, lock)
	}
	_, err = e.Store.Update(ctx, id, func(run *store.Run) error {
		run.Requeue()
		if !able {
			e.parkUnable(run)
		}
		return nil
	})
	return err
}
