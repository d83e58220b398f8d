// Package git runs the real git program and gives its answers types.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// stopGrace is how long git has to remove its lock files after SIGTERM.
const stopGrace = 5 * time.Second

// Repo is a folder to run git in.
type Repo struct {
	Dir string
	// Env is the whole environment; nil means this process's own.
	Env []string
	// Hooks lets the repository's hooks run. They are off by default because
	// they can live in the checkout, where an agent may have written them.
	Hooks bool

	extra []string
}

// Error is a git command that failed.
type Error struct {
	Args   []string
	Status int // -1 when git did not start or was killed
	Stderr string
	cause  error
}

func (e *Error) Error() string {
	args := e.Args
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: %v", args[0], e.cause)
	}
	return fmt.Sprintf("git %s: %s", args[0], e.Stderr)
}

func (e *Error) Unwrap() error { return e.cause }

// Status is git's exit status: 0 for no error, -1 for an error that is not an exit.
func Status(err error) int {
	if err == nil {
		return 0
	}
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Status
	}
	return -1
}

// With adds NAME=value pairs, which may be ones that CleanEnv removes.
func (r Repo) With(env ...string) Repo {
	r.extra = slices.Concat(r.extra, env)
	return r
}

// In is the same environment in another folder.
func (r Repo) In(dir string) Repo {
	return Repo{Dir: dir, Env: r.Env, Hooks: r.Hooks}
}

// Command prepares git for a caller that streams its output.
func (r Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{
		"-c", "core.fsmonitor=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		// A nested repository has a config of its own, which git would obey if it looked inside.
		"-c", "submodule.recurse=false", "-c", "diff.ignoreSubmodules=dirty",
	}
	if !r.Hooks {
		settings = append(settings, "-c", "core.hooksPath="+os.DevNull)
	}
	env := r.Env
	if env == nil {
		env = os.Environ()
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = slices.Concat(CleanEnv(env), []string{"GIT_OPTIONAL_LOCKS=0"}, r.extra)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace
	return cmd
}

// Run returns git's output without its last newline. The output comes back with an error too.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.Feed(ctx, "", args...)
}

// Feed is Run with text on standard input.
func (r Repo) Feed(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.Command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	err := cmd.Run()
	if err != nil {
		err = &Error{
			Args: args, Status: cmd.ProcessState.ExitCode(),
			Stderr: strings.TrimSpace(stderr.String()), cause: errors.Join(err, ctx.Err()),
		}
	}
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// Lines is Run split into lines, without the empty ones.
func (r Repo) Lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return split(out, '\n'), err
}

// Records is Run split at NUL bytes, for commands given -z.
func (r Repo) Records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return split(out, 0), err
}

func split(text string, separator rune) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == separator })
}

// CleanEnv removes the variables that tie git to one repository. A hook or alias that starts eki has them set.
func CleanEnv(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		switch name, _, _ := strings.Cut(pair, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_CONFIG",
			"GIT_CONFIG_PARAMETERS", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_REFLOG_ACTION":
			return true
		}
		return false
	})
}
