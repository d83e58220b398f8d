package supervisor

import (
	"os"
	"sync"
	"syscall"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/worker"
)

// launch is a worker that shares its thread's lock from birth, so from the claim on, a free lock means that
// nobody is working on the run. It does nothing until it gets its order, and leaves if the pipe closes without one.
type launch struct {
	identity proc.Identity
	lock     *os.File
	pipe     *os.File
	order    worker.Order
	// able waits for the worker's exit, and reports whether it could run at all.
	able func() bool
}

func (s *Supervisor) launch(thread api.RunID) (*launch, error) {
	lock, err := proc.TryLock(s.home.ThreadLock(thread))
	if err != nil {
		return nil, err
	}
	child, pipe, err := s.spawn(lock)
	if err != nil {
		os.Remove(lock.Name())
		lock.Close()
		return nil, err
	}
	return &launch{identity: proc.Identify(child.Pid), lock: lock, pipe: pipe, able: sync.OnceValue(func() bool {
		state, err := child.Wait()
		return err == nil && (state.Success() || !state.Exited())
	})}, nil
}

// begin sends the order. If that fails the worker never begins, which its journal shows.
func (l *launch) begin() {
	l.lock.Close()
	l.order.Send(l.pipe)
}

// abandon follows a claim that was not committed.
func (l *launch) abandon() {
	os.Remove(l.lock.Name())
	l.lock.Close()
	l.pipe.Close()
	go l.able()
}

func (s *Supervisor) spawn(lock *os.File) (_ *os.Process, pipe *os.File, err error) {
	program, err := s.programs.workerFile(s.home.OlderWorker())
	if err != nil {
		return nil, nil, err
	}
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer nothing.Close()
	// A file, not the engine's own stderr: that may be a pipe or a terminal, which the worker must outlive.
	log, err := os.OpenFile(s.home.EngineLog(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	theirs, pipe, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	child, err := os.StartProcess(program, []string{program, worker.Command, api.Version}, &os.ProcAttr{
		Dir: "/",
		// A worker only waits and copies, and each further processor costs it threads to start.
		Env:   []string{"EKI_HOME=" + string(s.home), environ.DaemonMarker + "=" + string(s.home), "GOMAXPROCS=1"},
		Files: []*os.File{nothing, log, log, worker.OrderFile: theirs, worker.LockFile: lock},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		pipe.Close()
	}
	return child, pipe, err
}
