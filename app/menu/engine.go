package menu

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"eki/app/connect"
	"eki/backend/api"
	"eki/backend/config"
)

const (
	// An engine that died is started again after this long, doubled each time that it dies young.
	firstRestart, lastRestart = time.Second, time.Minute
	// Past this a silent engine, or one held up by an upgrade, shows as unreachable.
	overviewTimeout = 15 * time.Second
)

// engine is the menu's way to the engine.
type engine struct {
	home     config.Home
	watching *api.Client // never starts an engine
	starting *api.Client // for what the user asks for
	fault    atomic.Pointer[error]
}

// newEngine prefers the eki beside the menu, which is of the same version.
func newEngine(home config.Home, beside string) *engine {
	program := filepath.Join(beside, "eki")
	if _, err := os.Stat(program); err != nil {
		onPath, _ := exec.LookPath("eki")
		program = cmp.Or(onPath, program)
	}
	e := &engine{home: home, starting: connect.Client(home, program)}
	e.watching = api.NewClient(func(context.Context) (net.Conn, error) { return connect.Dial(home) })
	e.fault.Store(new(error))
	return e
}

// start does nothing if an engine is running. The menu shows its fault until the next start.
func (e *engine) start(ctx context.Context) error {
	_, err := e.starting.Runs(ctx, api.RunFilter{Limit: 1})
	e.fault.Store(&err)
	return err
}

// died tells a crash from a stop, in which the engine takes its socket away.
func (e *engine) died() bool {
	sockets, err := e.home.Sockets()
	if err == nil {
		_, err = os.Stat(sockets.API)
	}
	return err == nil
}

func (e *engine) overview(ctx context.Context, glance api.Glance) (api.Overview, error) {
	ctx, cancel := context.WithTimeout(ctx, overviewTimeout)
	defer cancel()
	overview, err := e.watching.Overview(ctx, glance)
	switch {
	case errors.Is(err, api.ErrUnreachable):
		err = cmp.Or(*e.fault.Load(), errors.New("the engine is not running, so queued work waits"))
	case errors.Is(err, context.DeadlineExceeded):
		err = errors.New("the engine does not answer; `eki status` says why")
	}
	return overview, err
}

// watch calls changed whenever the menu may be out of date.
// It starts an engine at first, and again if one dies, but not after `eki engine stop`.
func (e *engine) watch(ctx context.Context, changed func()) {
	_ = e.start(ctx) // the menu shows the fault
	for pause := firstRestart; ctx.Err() == nil; pause = min(2*pause, lastRestart) {
		began := time.Now()
		_ = e.watching.Watch(ctx, changed) // whatever ended it, the next overview says
		changed()
		if time.Since(began) > lastRestart {
			pause = firstRestart
		}
		e.awaitReturn(ctx, pause)
	}
}

// awaitReturn returns when an engine listens, or after an attempt to start one.
func (e *engine) awaitReturn(ctx context.Context, pause time.Duration) {
	var stirred <-chan fsnotify.Event
	var lost <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		_ = watcher.Add(string(e.home)) // without it the timer still looks
		stirred, lost = watcher.Events, watcher.Errors
	}
	restart := time.After(pause)
	// A socket's file appears just before it listens, so each stir is followed by a few more looks.
	for look := time.Millisecond; ; look = min(4*look, lastRestart) {
		select {
		case <-ctx.Done():
			return
		case <-restart:
			if e.died() {
				_ = e.start(ctx) // the menu shows the fault
				return
			}
		case <-stirred:
			look = time.Millisecond
		case <-lost: //nolint:errcheck // a missed event only means looking again
		case <-time.After(look):
		}
		if conn, err := connect.Dial(e.home); err == nil {
			conn.Close()
			return
		}
	}
}
