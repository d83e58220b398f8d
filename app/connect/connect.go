// Package connect gives the CLI and the menu a client whose engine starts on first use.
package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
)

const (
	startPatience = time.Minute
	maxLogBytes   = 4 << 20
)

// Client returns a client that starts an engine from the given binary whenever it finds none.
func Client(home config.Home, binary string) *api.Client {
	return api.NewClient(func(ctx context.Context) (net.Conn, error) {
		if conn, err := Dial(home); err == nil {
			return conn, nil
		}
		if conn := startService(ctx, home); conn != nil {
			return conn, nil
		}
		return startAndDial(ctx, home, binary)
	})
}

// Dial reaches an engine that is already running.
func Dial(home config.Home) (net.Conn, error) {
	sockets, err := home.Sockets()
	if err != nil {
		return nil, err
	}
	return net.DialUnix("unix", nil, &net.UnixAddr{Name: sockets.API})
}

func startAndDial(ctx context.Context, home config.Home, binary string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	exited := startEngine(home, binary)
	for pause := time.Millisecond; ; pause = min(pause+time.Millisecond, 100*time.Millisecond) {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the engine does not answer; see %s, or run `eki engine stop` and try again", home.EngineLog())
		case <-time.After(pause):
		}
		if conn, err := Dial(home); err == nil {
			return conn, nil
		}
		select {
		case err := <-exited:
			if err != nil {
				return nil, err
			}
			// It was killed, or gave way to another engine that may since have gone.
			pause = 50 * time.Millisecond
			exited = startEngine(home, binary)
		default:
		}
	}
}

// startEngine's channel says, when the engine exits, why it could not work, if that is why.
func startEngine(home config.Home, binary string) <-chan error {
	exited := make(chan error, 1)
	go func() { exited <- runEngine(home, binary) }()
	return exited
}

func runEngine(home config.Home, binary string) error {
	if info, err := os.Stat(home.EngineLog()); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(home.EngineLog(), home.EngineLog()+".old") // another client may just have done so
	}
	_ = os.MkdirAll(string(home), 0o700) // a menu can outlive the folder; the next line reports a failure
	log, err := os.OpenFile(home.EngineLog(), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("start the engine: %w", err)
	}
	defer log.Close()
	before, _ := log.Seek(0, io.SeekEnd)
	keepFilesFromChildren()
	engine := &exec.Cmd{
		Path: binary, Args: []string{binary, "engine", "--quiet"}, Dir: "/", Stderr: log,
		Env:         append(environ.ForAgent(os.Environ()).Plain, "EKI_HOME="+string(home), environ.DaemonMarker+"="+string(home)),
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = engine.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if !exit.Exited() {
			return nil
		}
		if said, _ := io.ReadAll(io.NewSectionReader(log, before, 4<<10)); len(said) > 0 {
			first, _, _ := strings.Cut(string(said), "\neki: ") // other clients' engines may have said the same
			err = errors.New(strings.TrimSpace(strings.TrimPrefix(first, "eki: ")))
		} else if _, logErr := fmt.Fprintln(log, err); logErr != nil {
			err = fmt.Errorf("%w; free some disk space and try again", logErr)
		}
	}
	if err != nil {
		return fmt.Errorf("the engine cannot start: %w", err)
	}
	return nil
}

// keepFilesFromChildren stops the engine from inheriting a pipe that our caller waits to see closed.
func keepFilesFromChildren() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}
