package engine

import (
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/worker"
)

const standbyTime = time.Second

// recruit is a worker that has been spawned, and does nothing until it gets an order or its line is closed.
type recruit struct {
	identity proc.Identity
	line     *net.UnixConn
	// able waits for its exit, and reports whether it could run at all.
	able func() bool
}

func (r *recruit) dismiss() {
	if r != nil {
		r.line.Close()
		go r.able()
	}
}

// takeWorker returns the worker on standby, or else a new one.
func (e *Engine) takeWorker() (*recruit, error) {
	ready := e.standby.Swap(nil)
	if ready != nil && ready.identity.Signal(0) {
		return ready, nil
	}
	ready.dismiss()
	return e.spawn()
}

// replace follows a worker's end: work comes in bursts, and starting up is most of a short job.
func (e *Engine) replace(ended *recruit) {
	if ended.able() {
		e.standBy()
	}
}

// standBy has a worker ready for a run that is expected.
func (e *Engine) standBy() {
	if e.standby.Load() != nil {
		return
	}
	next, err := e.spawn()
	if err != nil {
		return // the run that meets the same failure reports it
	}
	e.standby.Swap(next).dismiss()
	proc.KillPoint("standby")
	time.AfterFunc(standbyTime, func() {
		if e.standby.CompareAndSwap(next, nil) {
			next.dismiss()
		}
	})
}

func (e *Engine) spawn() (*recruit, error) {
	program, err := e.Programs.workerFile(e.Home.OlderWorker())
	if err != nil {
		return nil, err
	}
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer nothing.Close()
	// A file, not the engine's own stderr: that may be a pipe or a terminal, which the worker must outlive.
	log, err := os.OpenFile(e.Home.EngineLog(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	line, theirs, err := proc.Line()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	child, err := os.StartProcess(program, []string{program, worker.Command, api.Version}, &os.ProcAttr{
		Dir: "/",
		// A worker only waits and copies, and each further processor costs it threads to start.
		Env:   []string{"EKI_HOME=" + string(e.Home), environ.DaemonMarker + "=" + string(e.Home), "GOMAXPROCS=1"},
		Files: []*os.File{nothing, log, log, theirs},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		line.Close()
		return nil, err
	}
	return &recruit{proc.Identify(child.Pid), line, sync.OnceValue(func() bool {
		state, err := child.Wait()
		return err == nil && (state.Success() || !state.Exited())
	})}, nil
}
