package program

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"eki/agentkit"
)

const (
	resultGrace = 3 * time.Second // from the result to SIGTERM
	stopGrace   = 3 * time.Second // from SIGTERM to SIGKILL
	stderrTail  = 8 << 10
	shownStderr = 600
)

// Exit is how a tool's process ended. The zero value means that it was stopped, or that nobody saw.
type Exit struct {
	Code   int    `json:"code"`
	Stderr string `json:"stderr"` // the end of it
}

// WithoutResult is the outcome of a launch that gave no result. Once there is a session, it can be resumed.
func (e Exit) WithoutResult(name string, hasSession bool) Outcome {
	if hasSession || e.Code == 0 {
		return Outcome{End: agentkit.Interrupted, Reason: name + " was stopped before it had finished"}
	}
	cause := cmp.Or(strings.ToValidUTF8(e.Stderr[max(0, len(e.Stderr)-shownStderr):], ""), fmt.Sprintf("exit status %d", e.Code))
	reason := fmt.Sprintf("%s did not start: %s; check that it is up to date and works in a terminal", name, cause)
	return Outcome{End: agentkit.Failed, Reason: reason, Refused: true}
}

// execute gives the tool files to write to, not pipes, so that it survives its parent and nothing it writes is cut.
func execute(ctx context.Context, launch Launch, req agentkit.Request, folder Folder, parser Parser) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	cmd := &exec.Cmd{
		Path: launch.Args[0], Args: launch.Args, Env: append([]string{}, launch.Env...), Dir: req.Dir,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	stdin, err := openInput(folder, launch, req.Ready)
	if err != nil {
		return Exit{}, err
	}
	defer stdin.close()
	const write = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	var files [3]*os.File
	for i, file := range []struct {
		name string
		flag int
	}{{StdoutFile, write}, {stderrFile, write}, {StdoutFile, os.O_RDONLY}} {
		if files[i], err = os.OpenFile(folder.Path(file.name), file.flag, 0o600); err != nil {
			return Exit{}, err
		}
		defer files[i].Close()
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin.file, files[0], files[1]
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return Exit{}, fmt.Errorf("cannot follow the agent's output: %w; raise the limit on watched files", err)
	}
	defer func() { go watcher.Close() }() // closing takes milliseconds
	if err := cmp.Or(watcher.Add(folder.Path(StdoutFile)), ctx.Err()); err != nil {
		return Exit{}, err
	}
	if err := cmd.Start(); err != nil {
		return Exit{}, fmt.Errorf("cannot start the agent: %w; check the provider's command", err)
	}
	if req.Started != nil {
		req.Started(cmd.Process.Pid)
	}
	if err := stdin.handOver(); err != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		return Exit{}, err
	}
	stopped := follow(ctx, cmd, watcher, NewLines(files[2]), parser)
	if code := cmd.ProcessState.ExitCode(); !stopped && code > 0 && code < 128 { // higher codes stand for signals
		return Exit{Code: code, Stderr: tail(folder.Path(stderrFile))}, nil
	}
	return Exit{}, nil
}

// follow feeds the parser until the process has ended, and reports whether it had to be stopped.
func follow(ctx context.Context, cmd *exec.Cmd, watcher *fsnotify.Watcher, lines *Lines, parser Parser) (stopped bool) {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	signal := func(sig syscall.Signal) { _ = syscall.Kill(-cmd.Process.Pid, sig) }
	cancelled := ctx.Done()
	var overdue <-chan time.Time
	stop := func() {
		if stopped {
			signal(syscall.SIGKILL)
			return
		}
		signal(syscall.SIGTERM)
		stopped, cancelled, overdue = true, nil, time.After(stopGrace)
	}
	for {
		select {
		case <-exited: //nolint:errcheck // the output says how the turn ended
			signal(syscall.SIGKILL) // a launcher's death leaves the real program running
			lines.Drain(parser.Line)
			return stopped
		case <-cancelled:
			stop()
		case <-overdue:
			stop()
		case <-watcher.Events:
		case <-watcher.Errors: //nolint:errcheck // a lost event only calls for another look
		}
		lines.Drain(parser.Line)
		if overdue == nil && parser.Finished() {
			overdue = time.After(resultGrace)
		}
	}
}

func tail(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-stderrTail, io.SeekEnd) // fails on a shorter file, which is then read whole
	data, _ := io.ReadAll(file)
	return strings.TrimSpace(strings.ToValidUTF8(string(data), ""))
}

const queryTimeout = 20 * time.Second

// Query prepares a short call to a tool, away from any repository's settings. Calling done ends its processes.
func Query(ctx context.Context, settings agentkit.Settings, args ...string) (cmd *exec.Cmd, done func()) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	cmd = exec.CommandContext(ctx, settings.Command, args...)
	cmd.Env, cmd.Dir = append([]string{}, settings.Env...), "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd, func() {
		cancel()
		if cmd.Process != nil && cmd.ProcessState == nil {
			_ = cmd.Wait()
		}
	}
}

// Interactive prepares a tool's own terminal UI.
func Interactive(settings agentkit.Settings, dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(settings.Command, args...)
	cmd.Env, cmd.Dir = append([]string{}, settings.Env...), dir
	return cmd
}

// Getenv returns the last value of name in env.
func Getenv(env []string, name string) (value string) {
	for _, entry := range env {
		if rest, found := strings.CutPrefix(entry, name+"="); found {
			value = rest
		}
	}
	return value
}
