package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"eki/app/connect"
	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/proc"
)

// Command prepares a program from the user's PATH, in Dir.
func (r *Rig) Command(name string, args ...string) *exec.Cmd {
	r.T.Helper()
	env := r.Environ()
	cmd := exec.Command(Value(r.T)(environ.LookPath(env, r.Dir, name)), args...)
	cmd.Dir, cmd.Env = r.Dir, env
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int // as a shell reports it
}

// Process is a command that is running, whose output so far can be read.
type Process struct {
	*exec.Cmd
	// Keys types into the terminal of a process that has one. Closing it closes the terminal.
	Keys *os.File

	rig            *Rig
	stdout, stderr transcript
	drained        sync.WaitGroup
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// Launch starts a command with its output captured.
func (r *Rig) Launch(cmd *exec.Cmd) *Process {
	r.T.Helper()
	p := &Process{Cmd: cmd, rig: r}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	r.Check(cmd.Start())
	return p
}

// Start starts eki.
func (r *Rig) Start(args ...string) *Process { return r.Launch(r.Command("eki", args...)) }

// Terminal starts a command on a terminal of its own. All that it shows counts as Stdout.
func (r *Rig) Terminal(cmd *exec.Cmd) *Process {
	r.T.Helper()
	p := &Process{Cmd: cmd, rig: r}
	cmd.Env = append([]string{"TERM=xterm-256color"}, cmd.Env...)
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	r.Check(err)
	// A non-blocking copy, because closing a file does not end a blocking read on it.
	fd, err := syscall.Dup(int(master.Fd()))
	r.Check(err)
	syscall.CloseOnExec(fd)
	master.Close()
	r.Check(syscall.SetNonblock(fd, true))
	p.Keys = os.NewFile(uintptr(fd), "terminal")
	r.T.Cleanup(func() { p.Keys.Close() })
	p.drained.Go(func() { _, _ = p.Keys.WriteTo(&p.stdout) })
	return p
}

// Output is what the process has printed so far, stdout first.
func (p *Process) Output() string { return p.stdout.String() + p.stderr.String() }

// Await waits until the process has printed text.
func (p *Process) Await(text string) {
	p.rig.T.Helper()
	if !eventually(func() bool { return strings.Contains(p.Output(), text) }) {
		p.rig.T.Fatalf("%v never printed %q, only:\n%s", p.Args, text, p.Output())
	}
}

// Finish waits for the process to exit.
func (p *Process) Finish() Result {
	p.rig.T.Helper()
	limit := time.AfterFunc(Patience, func() { _ = p.Process.Kill() })
	_ = p.Wait() // the status is in ProcessState
	p.drained.Wait()
	if !limit.Stop() {
		p.rig.T.Fatalf("%v did not end; it printed:\n%s", p.Args, p.Output())
	}
	return Result{p.stdout.String(), p.stderr.String(), proc.ExitStatus(p.ProcessState.Sys().(syscall.WaitStatus))}
}

// Eki runs eki to its end.
func (r *Rig) Eki(args ...string) Result {
	r.T.Helper()
	return r.Start(args...).Finish()
}

// Must runs eki, which has to succeed, and returns its trimmed stdout.
func (r *Rig) Must(args ...string) string {
	r.T.Helper()
	return r.succeed(r.Start(args...))
}

// Sh is Must for a shell script.
func (r *Rig) Sh(script string) string {
	r.T.Helper()
	return r.succeed(r.Launch(r.Command("sh", "-ec", script)))
}

func (r *Rig) succeed(p *Process) string {
	r.T.Helper()
	result := p.Finish()
	if result.Code != 0 {
		r.T.Fatalf("%q exited %d:\n%s", p.Args[1:], result.Code, p.Output())
	}
	return strings.TrimSpace(result.Stdout)
}

// JSON runs a reading command with --json.
func JSON[T any](r *Rig, args ...string) (value T) {
	r.T.Helper()
	r.Check(json.Unmarshal([]byte(r.Must(append(args, "--json")...)), &value))
	return value
}

// Show is `eki show RUN --json`.
func (r *Rig) Show(id string) api.RunDetail { return JSON[api.RunDetail](r, "show", id) }

// Status is `eki status --json`.
func (r *Rig) Status() api.Status { return JSON[api.Status](r, "status") }

// Client talks to the rig's engine, which it starts with the rig's environment if need be.
func (r *Rig) Client() *api.Client {
	start := r.Command("eki", "engine", "start")
	return api.NewClient(func(context.Context) (net.Conn, error) {
		for range 20 {
			if conn, err := connect.Dial(r.EkiHome); err == nil {
				return conn, nil
			}
			_ = (&exec.Cmd{Path: start.Path, Args: start.Args, Env: start.Env}).Run()
		}
		return connect.Dial(r.EkiHome)
	})
}

// Caller is the user as the socket sees them.
func (r *Rig) Caller() api.Caller { return api.Caller{Dir: r.Dir, Env: r.Environ()} }
