package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"eki/backend/api"
	"eki/backend/proc"
)

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "attach RUN",
		Short: "Open a run's session in its agent's own terminal UI",
		Long: `Opens a run's session in Claude Code or Codex. The run must not be working,
and nothing in its thread starts until you leave.`,
		Example:           "  eki attach 12",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(),
		RunE:              a.runAction(a.attachRun),
	}
}

func (a *app) attachRun(ctx context.Context, id api.RunID) error {
	session, err := a.client.Attach(ctx, id, api.Caller{Env: os.Environ()})
	if err != nil {
		return err
	}
	lock, err := lockSession(session.Lock)
	if errors.Is(err, proc.ErrLocked) {
		return fmt.Errorf("the session of run %s is in use, by a run of its thread or another terminal; try again when that has ended", id)
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := os.WriteFile(lock.Name(), []byte(api.AttachedMark), 0o600); err != nil {
		return err
	}
	// Ctrl-C is for the agent, and the lock must last as long as it does.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGQUIT)
	agent := &exec.Cmd{
		Path: session.Command[0], Args: session.Command, Env: session.Env, Dir: session.Dir,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}
	err = agent.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return failed
	}
	return err
}

// lockSession outwaits the worker of a run that has only just ended, but not another terminal.
func lockSession(path string) (*os.File, error) {
	const patience, pause = 10 * time.Second, 10 * time.Millisecond
	for began := time.Now(); ; time.Sleep(pause) {
		lock, err := proc.TryLock(path)
		if holder, _ := os.ReadFile(path); !errors.Is(err, proc.ErrLocked) || string(holder) == api.AttachedMark || time.Since(began) > patience {
			return lock, err
		}
	}
}
