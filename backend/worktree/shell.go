package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"eki/agentkit"
	"eki/backend/machine"
	"eki/backend/proc"
	"eki/backend/sandbox"
)

const (
	tailBytes   = 6 << 10
	maxLogBytes = 32 << 20
	stopGrace   = 2 * time.Second
)

// Shell runs a repository's own code in a checkout: setup, hooks and the check.
type Shell struct {
	Sandbox *agentkit.Sandbox // nil runs it unconfined
	Limit   time.Duration     // for each command
	Logs    string            // the folder for NAME.log
	// Started is told of each command's process. macOS hides the environment of /bin/sh, so no marker finds it.
	Started func(pid int)

	tree  *Tree
	guard guard
}

// Shell guards env as Guard does, and also holds whatever gets it to the task's own branch.
func (t *Tree) Shell(ctx context.Context, env []string) (*Shell, error) {
	g, err := newGuard(ctx, t.Dir, t.GuardDir(), t.Branch, env)
	return &Shell{Started: func(int) {}, tree: t, guard: g}, err
}

// Confine has the shell run its commands under policy, which it fits to the worktree. The agent gets the same one.
func (s *Shell) Confine(policy *agentkit.Sandbox) error {
	s.Sandbox = policy
	policy.Readable = append(policy.Readable, s.tree.GuardDir())
	// It holds the user's index and refs, and files that would make their git run any program.
	policy.ReadOnly = append(policy.ReadOnly, s.tree.CommonDir())
	if !s.tree.usesLFS() {
		return nil
	}
	policy.Writable = append(policy.Writable, s.tree.lfsScratch())
	s.guard.env = withSettings(s.guard.env, []setting{{"lfs.storage", s.tree.lfsScratch()}})
	return os.MkdirAll(s.tree.lfsScratch(), 0o700)
}

// Close removes what the shell's commands kept outside the worktree.
func (s *Shell) Close() error { return machine.RemoveAll(s.tree.lfsScratch()) }

// GuardDir holds the guard's hooks. A sandbox must leave it readable.
func (t *Tree) GuardDir() string { return t.state(t.id) }

// Env is the guarded environment.
func (s *Shell) Env() []string { return s.guard.env }

// Ran is how a command ended.
type Ran struct {
	ExitCode int
	TimedOut bool
	Took     time.Duration
	Tail     string // the last lines of its output
	Cut      bool   // there was more before those
	Log      string // the file with its output, until a command of the same name runs
	Hint     string // how the sandbox may have caused a failure, and the key that changes that
}

// Run runs a script with sh, and stops one of several lines at its first failure. An error means that it could not be run, not that it failed.
func (s *Shell) Run(ctx context.Context, name, script string) (Ran, error) {
	return s.run(ctx, name, s.guard.env, nil, "/bin/sh", "-c", strict(script))
}

// TrySandbox fails if a check or a hook is to come and the sandbox cannot start, so that this is known before an agent is paid.
func (s *Shell) TrySandbox(ctx context.Context, hasCheck bool) error {
	if s.Sandbox == nil || !hasCheck && len(s.commitHooks()) == 0 {
		return nil
	}
	_, err := s.Run(ctx, "sandbox", "true")
	return err
}

// Trusted is the same shell with neither sandbox nor guard, for code that the user wrote.
func (s *Shell) Trusted(env []string) *Shell {
	return &Shell{Limit: s.Limit, Logs: s.Logs, Started: s.Started, tree: s.tree, guard: guard{env: env}}
}

func (s *Shell) run(ctx context.Context, name string, env, writable []string, argv ...string) (Ran, error) {
	log, err := os.Create(filepath.Join(s.Logs, name+".log"))
	if err != nil {
		return Ran{}, err
	}
	defer log.Close()
	limited, cancel := context.WithTimeout(ctx, s.Limit)
	defer cancel()
	cmd := exec.CommandContext(limited, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.tree.Dir, env
	var jail *sandbox.Jail
	if s.Sandbox != nil {
		policy := *s.Sandbox
		policy.Writable = slices.Concat(policy.Writable, writable)
		policy.ReadOnly = slices.Concat(policy.ReadOnly, []string{s.tree.user.Root})
		policy.Opened = slices.Concat(policy.Opened, []string{s.guard.hooks})
		if jail, err = sandbox.NewJail(&policy, s.tree.Dir, s.tree.withSubmodulesSettled(ctx, env)); err != nil {
			return Ran{}, err
		}
		defer jail.Close()
		cmd = jail.Command(limited, argv...)
	}
	output := &tailWriter{log: log}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return Ran{}, fmt.Errorf("start %s: %w", name, err)
	}
	s.Started(cmd.Process.Pid)
	_ = cmd.Wait() // the status is in ProcessState
	ran := Ran{TimedOut: limited.Err() != nil, Took: time.Since(began), Tail: output.tail(), Cut: output.written > tailBytes, Log: log.Name()}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok {
		ran.ExitCode = proc.ExitStatus(status)
	}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left
	if jail != nil && !ran.Passed() {
		ran.Hint, err = jail.Explain(strings.Join(argv, " "), ran.Tail), sandbox.Broken(ran.Tail)
	}
	return ran, errors.Join(err, ctx.Err(), s.tree.seal())
}

// Passed reports whether the command ended well, in time.
func (r Ran) Passed() bool { return r.ExitCode == 0 && !r.TimedOut }

// Problem completes a sentence that begins with the command's name.
func (r Ran) Problem() string {
	if r.TimedOut {
		return fmt.Sprintf("was stopped after %s (check_minutes under [budget] allows more)", r.Took.Round(time.Second))
	}
	return fmt.Sprintf("exited with status %d", r.ExitCode)
}

// tailWriter writes the start of a command's output to a log, and remembers its end.
type tailWriter struct {
	log     io.Writer
	written int
	last    []byte
}

func (w *tailWriter) Write(data []byte) (int, error) {
	if w.written < maxLogBytes {
		_, _ = w.log.Write(data) // a full disk must not change the command's result
	}
	w.written += len(data)
	w.last = append(w.last, data...)
	w.last = w.last[max(0, len(w.last)-tailBytes):]
	return len(data), nil
}

func (w *tailWriter) tail() string {
	text := string(w.last)
	if _, whole, found := strings.Cut(text, "\n"); found && whole != "" && w.written > tailBytes {
		text = whole
	}
	return strings.ToValidUTF8(strings.TrimRight(text, "\r\n"), "\uFFFD")
}
