package supervisor

import (
	"context"
	"log/slog"
	"os"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/worker"
)

// watch clears up after a thread once its lock is free, and until then keeps its runs from starting.
// own is nil unless this engine is just starting the thread's worker.
func (s *Supervisor) watch(thread api.RunID, own *launch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watched[thread] {
		return
	}
	s.watched[thread] = true
	go func() {
		if own != nil {
			own.begin()
			defer own.able() // collects the process
		}
		if err := s.reap(context.Background(), thread, own); err != nil {
			slog.Error("clear up after a worker", "thread", thread, "error", err)
			time.Sleep(time.Second) // the next tick watches it again
		}
		s.mu.Lock()
		delete(s.watched, thread)
		s.mu.Unlock()
		s.changed()
	}()
}

// reap finds a thread in one of three states: its run ended, or is running with a worker
// that began and has gone, or was claimed for a worker that never began.
func (s *Supervisor) reap(ctx context.Context, thread api.RunID, own *launch) error {
	lock, err := proc.Lock(s.home.ThreadLock(thread))
	if err != nil {
		return err
	}
	defer lock.Close()
	if info, err := lock.Stat(); own != nil && err == nil && info.Size() == 0 {
		own.able() // this is not the lock with its journal, which has been deleted, so only its exit tells
	}
	running, err := s.store.RunningIn(ctx, thread)
	if err != nil {
		return err
	}
	if len(running) > 0 {
		if err := s.recover(ctx, running[0], lock, own); err != nil {
			return err
		}
	}
	return os.Remove(lock.Name())
}

func (s *Supervisor) recover(ctx context.Context, run store.Run, lock *os.File, own *launch) error {
	if !worker.NeverBegan(lock, run.Worker) {
		return worker.Salvage(ctx, s.home, s.store, run, lock)
	}
	able := own == nil || own.able()
	_, err := s.store.Update(ctx, run.ID, func(run *store.Run) error {
		if run.Requeue(); able {
			return nil
		}
		return s.parkForWorker(run)
	})
	return err
}
