// Package server is the engine's process: the one-engine lock, the sockets and their routes.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/engine"
	"eki/backend/proc"
	"eki/backend/scheduler"
	"eki/backend/store"
	"eki/backend/supervisor"
)

// ErrRunning means that this folder already has its engine.
var ErrRunning = errors.New("an engine is already running; `eki engine stop` ends it")

// How often an engine looks whether its folder and sockets are still there.
const socketCheck = time.Minute

type server struct {
	home   config.Home
	http   http.Server
	engine *engine.Engine
	routes atomic.Pointer[http.ServeMux] // nil while a migration waits
	stop   context.CancelFunc
	intact func() bool // whether the database is still the one that was opened

	olderWorkers string // what a waiting migration says of them

	listener net.Listener
	nudges   net.PacketConn
}

// Run is the engine, until it is told to stop. If a new eki is installed, the process becomes that.
func Run(ctx context.Context, home config.Home, programs *supervisor.Programs) error {
	// A second engine sends this when clients cannot reach the first.
	unreachable := make(chan os.Signal, 1)
	signal.Notify(unreachable, syscall.SIGUSR1)
	lock, err := becomeEngine(home)
	if err != nil {
		return err
	}
	defer lock.Close()

	s := &server{home: home}
	s.http.Handler, s.http.ConnContext = s, withPeer
	os.Remove(home.OlderWorker())
	db, err := store.Prepare(ctx, home, s.awaitWorkers)
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, s.stop = signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer s.stop()
	s.engine, s.intact = engine.New(home, db, programs), store.Intact(home)
	s.routes.Store(newRoutes(s.engine))
	if err := s.listen(); err != nil {
		return err
	}
	go keepReviewPages(ctx, s.engine)
	go copies{db, home}.expireDaily(ctx)
	go afterChanges(ctx, s.engine, "go on with a restack", s.engine.Stacks.Drive)
	go s.watchSockets(ctx, unreachable)

	// If the folder is deleted, whatever appears in its place is another engine's.
	err = s.engine.Scheduler.Run(ctx, func() bool { return proc.IsAt(lock, home.EngineLock()) && s.intact() })
	s.http.Close()
	if errors.Is(err, scheduler.ErrReplaced) {
		return syscall.Exec(programs.Eki, []string{programs.Eki, "engine", "--quiet"}, os.Environ())
	}
	return err
}

// awaitWorkers tells clients why they wait. It comes to this only if the older engine has gone, which would have served them.
func (s *server) awaitWorkers(pids []string) {
	if len(pids) > 0 {
		s.olderWorkers = fmt.Sprintf("; `kill %s` interrupts them, and agents then resume", strings.Join(pids, " "))
	}
	_ = s.listen()
}

func becomeEngine(home config.Home) (*os.File, error) {
	lock, err := proc.TryLock(home.EngineLock())
	if errors.Is(err, proc.ErrLocked) {
		proc.Holder(home.EngineLock()).Signal(syscall.SIGUSR1)
		return nil, ErrRunning
	}
	if err != nil {
		return nil, err
	}
	// Over the last holder's, which needs no new block of a full disk.
	n, err := lock.WriteString(string(proc.Identify(os.Getpid())))
	if err != nil {
		return nil, err
	}
	return lock, lock.Truncate(int64(n))
}

// Format is the version of the database that this engine needs.
func Format() int { return store.Format() }

// listen binds both sockets afresh. Only the holder of the engine's lock may.
func (s *server) listen() error {
	sockets, err := s.home.Sockets()
	if err != nil {
		return err
	}
	if s.listener != nil {
		s.listener.Close()
		s.nudges.Close()
	}
	os.Remove(sockets.API)
	os.Remove(sockets.Nudge)
	nudges, err := net.ListenPacket("unixgram", sockets.Nudge)
	if err != nil {
		return err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: sockets.API})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false) // by then the name may be another engine's
	s.listener, s.nudges = listener, nudges
	go s.http.Serve(listener) //nolint:errcheck // it ends only when the listener is closed
	go s.hearWorkers(nudges)
	return errors.Join(os.Chmod(sockets.API, 0o600), os.Chmod(sockets.Nudge, 0o600))
}

func (s *server) hearWorkers(nudges net.PacketConn) {
	message := make([]byte, 256)
	for {
		n, _, err := nudges.ReadFrom(message)
		if err != nil {
			return
		}
		var change store.Change
		if json.Unmarshal(message[:n], &change) == nil && s.routes.Load() != nil {
			s.engine.Changed(change)
		}
	}
}

// watchSockets binds again if a socket is deleted, and stops the engine if its whole folder is.
func (s *server) watchSockets(ctx context.Context, unreachable <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-unreachable:
		case <-time.After(socketCheck):
		}
		if proc.Holder(s.home.EngineLock()) != proc.Identify(os.Getpid()) || !s.socketsExist() && s.listen() != nil {
			s.stop()
		}
	}
}

func (s *server) socketsExist() bool {
	_, apiErr := os.Stat(s.listener.Addr().String())
	_, nudgeErr := os.Stat(s.nudges.LocalAddr().String())
	return apiErr == nil && nudgeErr == nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	routes := s.routes.Load()
	if routes == nil {
		reply(w, nil, api.Errorf(http.StatusServiceUnavailable, "the upgrade waits for runs of the older eki to end%s", s.olderWorkers))
		return
	}
	if s.engine.Workers.Outdated(r.Context()) != nil || !s.intact() {
		// The client starts the eki that it belongs to, on whichever database is there.
		s.stop()
		panic(http.ErrAbortHandler)
	}
	if err := admit(r.Context(), s.engine); err != nil {
		reply(w, nil, err)
		return
	}
	routes.ServeHTTP(w, r)
	s.engine.NoteActivity()
}
