package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
)

// KeeperCommand is the word by which eki-worker runs Keep.
const KeeperCommand = "keep-server"

// Keep is `eki-worker keep-server FOLDER IDLE COMMAND...`, with the keeper's lock as file 3.
// It runs the server until that is idle or exits, or the keeper is told to stop.
func Keep(args []string) error {
	if len(args) < 3 {
		return errors.New("model servers are started by the runs that need them; set serve in config.toml")
	}
	dir, command := folder(args[0]), args[2:]
	idle, err := time.ParseDuration(args[1])
	if err != nil {
		return err
	}
	lock := os.NewFile(3, "lock")
	syscall.CloseOnExec(3)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	if err := json.NewEncoder(lock).Encode(record{proc.Identify(os.Getpid()), command}); err != nil {
		return err
	}
	family := dir.family(config.Home(os.Getenv("EKI_HOME")))
	server, err := launch(command, family.Marker)
	if err != nil {
		return err
	}
	family.Leader = proc.Identify(server.Process.Pid)
	lifeline, err := guard(server.Process.Pid, family.Marker)
	if err != nil {
		return errors.Join(err, family.Sweep())
	}
	defer lifeline.Close()
	ctx, exited := context.WithCancelCause(ctx)
	go func() {
		_ = server.Wait() // the status is in ProcessState
		exited(fmt.Errorf("%s: %v", command[0], server.ProcessState))
	}()

	// Holding this makes a new user wait until the server is gone, and then start another.
	unused, cause := dir.awaitIdle(ctx, idle)
	err = errors.Join(cause, clearUp(family, lock))
	if cause == nil {
		lock.Close()
		unused.Close()
	}
	return err
}

func launch(command []string, marker string) (*exec.Cmd, error) {
	os.Unsetenv(environ.DaemonMarker)
	env := os.Environ()
	home := environ.Get(env, "HOME")
	path, err := environ.LookPath(env, "", command[0])
	if err != nil {
		return nil, err
	}
	server := &exec.Cmd{
		Path: path, Args: command, Dir: home, Env: append(env, marker), Stdout: os.Stdout, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	return server, server.Start()
}

// guard ends a process group when lifeline closes, as it does if the keeper is killed:
// a server that nobody keeps would hold its memory for good.
func guard(group int, marker string) (lifeline io.Closer, err error) {
	cmd := exec.Command("/bin/sh", "-c", `read _; trap '' TERM; kill 0; /bin/sleep 2; kill -9 0`)
	cmd.Env, cmd.SysProcAttr = []string{marker}, &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if lifeline, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return lifeline, cmd.Start()
}

// awaitIdle returns the users' lock once nobody has used the server for that long.
func (f folder) awaitIdle(ctx context.Context, idle time.Duration) (*os.File, error) {
	for {
		unused, err := await(ctx, f.users())
		if err != nil {
			return nil, err
		}
		var left time.Duration
		if info, err := unused.Stat(); err == nil {
			left = min(idle, time.Until(info.ModTime().Add(idle)))
		}
		if left <= 0 {
			return unused, nil
		}
		unused.Close()
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(left):
		}
	}
}

// clearUp ends a server's processes. Its record stays until they are gone, so that the next keeper tries again.
func clearUp(family proc.Family, lock *os.File) error {
	if err := family.Sweep(); err != nil {
		return err
	}
	return lock.Truncate(0)
}
