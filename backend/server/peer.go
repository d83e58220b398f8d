package server

import (
	"context"
	"net"
	"net/http"
	"os"
	"slices"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/store"
)

type peerKey struct{}

type peer struct {
	pid int
	err error
}

func withPeer(ctx context.Context, conn net.Conn) context.Context {
	pid, err := proc.Peer(conn.(*net.UnixConn))
	return context.WithValue(ctx, peerKey{}, peer{pid, err})
}

func forbidden(format string, args ...any) error {
	return api.Errorf(http.StatusForbidden, format, args...)
}

// admit turns away other users, and whatever an agent started: the socket would be a way out of its sandbox.
func admit(ctx context.Context, e *engine.Engine) error {
	if err := ctx.Value(peerKey{}).(peer).err; err != nil {
		return forbidden("%w", err)
	}
	inside, err := callerIsInside(ctx, e, func(run store.Live) bool { return run.Type != api.CommandRun })
	if inside {
		return forbidden("an agent that eki runs may not use eki")
	}
	return err
}

// callerIsInside reports whether the caller was started by one of the running runs that match.
func callerIsInside(ctx context.Context, e *engine.Engine, match func(store.Live) bool) (inside bool, err error) {
	running, err := e.Store.Running(ctx)
	running = slices.DeleteFunc(running, func(run store.Live) bool { return !match(run) })
	if len(running) == 0 {
		return false, err
	}
	proc.Lineage(ctx.Value(peerKey{}).(peer).pid, func(pid int, env []string) bool {
		inside = slices.ContainsFunc(running, func(run store.Live) bool {
			return pid == run.WorkerPID || slices.Contains(env, environ.RunMarker+"="+e.Home.RunDir(run.ID))
		})
		return !inside && pid != os.Getpid()
	})
	return inside, nil
}
