package cli

import (
	"context"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"eki/backend/api"
	"eki/backend/install"
	"eki/backend/proc"
)

// How long an engine has to stop by itself. Killing it loses nothing.
const stopGrace = 5 * time.Second

func (a *app) engineCommand() *cobra.Command {
	var quiet, format bool
	cmd := &cobra.Command{
		Use:   "engine",
		Short: "Run the engine in the foreground, or start or stop it",
		Long: `The engine starts by itself on first use. Stopping it stops no run:
workers carry on, and the next engine picks them up.`,
		Example: "  eki engine stop\n  eki engine    # in the foreground, logging to stderr",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			job := install.Serve
			if format {
				job = install.PrintFormat
			} else if quiet {
				job = install.ServeQuietly
			}
			words, err := engineJob(job)
			if err != nil {
				return err
			}
			// The same process, so that a service manager watches the engine itself.
			return install.Incomplete(&os.PathError{Op: "run", Path: words[0], Err: syscall.Exec(words[0], words, os.Environ())})
		},
	}
	cmd.Flags().BoolVar(&quiet, "quiet", false, "exit 0 in silence if an engine is already running")
	cmd.Flags().BoolVar(&format, "format", false, "print the number of the database format that this eki uses, and exit")
	cmd.AddCommand(
		&cobra.Command{Use: "start", Short: "Start the engine in the background", Args: cobra.NoArgs, RunE: a.action(a.startEngine)},
		&cobra.Command{Use: "stop", Short: "Stop the engine, leaving runs going", Args: cobra.NoArgs, RunE: a.action(a.stopEngine)},
	)
	return cmd
}

func (a *app) startEngine(ctx context.Context, _ []string) error {
	err := a.reachEngine(ctx)
	if err == nil {
		a.note("the engine is running")
	}
	return err
}

// reachEngine makes the cheapest request, which starts an engine if there is none.
func (a *app) reachEngine(ctx context.Context) error {
	_, err := a.client.Runs(ctx, api.RunFilter{Limit: 1})
	return err
}

func (a *app) stopEngine(context.Context, []string) error {
	if stopProcess(proc.Holder(a.home.EngineLock())) {
		a.note("the engine has stopped; running work goes on")
	} else {
		a.note("no engine is running")
	}
	return nil
}

// stopProcess returns once the process has gone, and reports whether it was there.
func stopProcess(holder proc.Identity) bool {
	if !holder.Signal(syscall.SIGTERM) {
		return false
	}
	defer time.AfterFunc(stopGrace, func() { holder.Signal(syscall.SIGKILL) }).Stop()
	for holder.Signal(0) {
		time.Sleep(2 * time.Millisecond)
	}
	return true
}

// engineJob is the command line of this eki's own eki-engine.
func engineJob(job string) ([]string, error) {
	eki, err := proc.OwnPath()
	if err != nil {
		return nil, err
	}
	programs, err := install.Beside(eki)
	return programs.EngineCommand(job), err
}
