// Package serve starts a model server when a run needs it, and stops it once it has been idle.
// The server belongs to a keeper, a detached process that outlives workers and engines alike.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
)

const (
	loadPatience = 30 * time.Minute // a first start may download the weights
	pollInterval = 100 * time.Millisecond
)

// Server is one local address, and the command that serves it.
type Server struct {
	Home    config.Home
	URL     string
	Command []string
	Env     []string
	Idle    time.Duration
	// Starting is called before the command is run.
	Starting func()
}

// Use returns once the server answers, and keeps it from being stopped until release is called
// or this process ends. A server that somebody else started is used as it is, and never stopped.
func (s Server) Use(ctx context.Context, answers func() bool) (release func(), err error) {
	dir, err := folderOf(s.Home, s.URL)
	if err != nil {
		return nil, err
	}
	// One at a time from here on, so that only the first starts the server.
	door, err := await(ctx, dir.path("door.lock"))
	if err != nil {
		return nil, err
	}
	defer door.Close()
	if err := s.retireOther(ctx, dir); err != nil {
		return nil, err
	}
	using, err := proc.ShareLock(dir.users())
	if err != nil {
		return nil, err
	}
	dir.markUsed() // now as well, in case this process is killed
	release = func() {
		dir.markUsed()
		using.Close()
	}
	if err := s.ensure(ctx, dir, answers); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// retireOther stops a server that eki started here with another command, once nobody uses it.
func (s Server) retireOther(ctx context.Context, dir folder) error {
	kept := dir.record()
	if !kept.Keeper.Signal(0) || slices.Equal(kept.Command, s.Command) {
		return nil
	}
	unused, err := await(ctx, dir.users())
	if err != nil {
		return err
	}
	defer unused.Close()
	kept.Keeper.Signal(syscall.SIGTERM)
	gone, err := await(ctx, dir.keeper())
	if err != nil {
		return err
	}
	return gone.Close()
}

func (s Server) ensure(ctx context.Context, dir folder, answers func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, loadPatience, fmt.Errorf("its server was not ready after %v; see %s", loadPatience, dir.log()))
	defer cancel()
	for started := false; ; {
		lock, err := proc.TryLock(dir.keeper())
		switch {
		case errors.Is(err, proc.ErrLocked):
			if answers() {
				return nil
			}
		case err != nil:
			return err
		case started:
			lock.Close()
			return fmt.Errorf("its serve command ended before %s answered (%s); correct serve in config.toml, or see %s", s.URL, dir.lastWords(), dir.log())
		default:
			if started, err = s.start(dir, lock); !started {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

// start hands the keeper's lock to a new keeper, unless somebody else's server has the address.
func (s Server) start(dir folder, lock *os.File) (started bool, err error) {
	defer lock.Close()
	if dir.record().Keeper != "" { // it was killed, and may have left its server behind
		if err := clearUp(dir.family(s.Home), lock); err != nil {
			return false, err
		}
	}
	if listens(s.URL) {
		return false, nil
	}
	self, err := os.Executable()
	if err != nil {
		return false, err
	}
	log, err := os.Create(dir.log())
	if err != nil {
		return false, err
	}
	defer log.Close()
	s.Starting()
	// Without the run's marker, or the keeper would be swept away with the run.
	env := slices.DeleteFunc(slices.Clone(s.Env), func(entry string) bool { return strings.HasPrefix(entry, environ.RunMarker+"=") })
	keeper := &exec.Cmd{
		Path: self, Args: append([]string{self, KeeperCommand, string(dir), s.Idle.String()}, s.Command...), Dir: "/",
		Env:    append(env, "EKI_HOME="+string(s.Home), daemonMarker(s.Home)),
		Stdout: log, Stderr: log, ExtraFiles: []*os.File{lock},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := keeper.Start(); err != nil {
		return false, err
	}
	go keeper.Wait() //nolint:errcheck // only collects it; its lock tells whether it lives
	return true, nil
}

// TakeTurn waits until no other caller has the turn at a server's address.
// Background runs take turns, so that an ask finds at most one of them ahead of it.
func TakeTurn(ctx context.Context, home config.Home, address string, waiting func()) (*os.File, error) {
	dir, err := folderOf(home, address)
	if err != nil {
		return nil, err
	}
	path := dir.path("turn.lock")
	if turn, err := proc.TryLock(path); !errors.Is(err, proc.ErrLocked) {
		return turn, err
	}
	waiting()
	return await(ctx, path)
}

// await is proc.Lock that gives up when ctx ends.
func await(ctx context.Context, path string) (*os.File, error) {
	type outcome struct {
		lock *os.File
		err  error
	}
	taken := make(chan outcome)
	go func() {
		lock, err := proc.Lock(path)
		select {
		case taken <- outcome{lock, err}:
		case <-ctx.Done():
			lock.Close()
		}
	}()
	select {
	case got := <-taken:
		return got.lock, got.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func listens(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	conn, err := net.DialTimeout("tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), u.Scheme)), time.Second)
	if err != nil {
		return false
	}
	conn.Close()
	return true
}
