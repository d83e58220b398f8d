package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/engine"
	"eki/backend/proc"
	"eki/backend/server"
	"eki/backend/worker"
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
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if format {
				return a.printJSON(server.Format())
			}
			err := server.Run(ctx, a.home)
			switch {
			case !errors.Is(err, server.ErrRunning):
				return err
			case quiet:
				return nil
			}
			return fmt.Errorf("%w; `eki engine stop` ends it", err)
		}),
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
	if stopProcess(server.Holder(a.home)) {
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

// work is `eki worker STAMP`, which only the engine calls, with a line to it as file 3.
func (a *app) work(args []string) error {
	line, err := proc.OpenLine(3)
	if err != nil || len(args) != 1 {
		return errors.New("workers are started by the engine; see `eki --help`")
	}
	if binary, err := engine.OwnBinary(); err != nil || binary.Stamp != args[0] {
		// A new eki was installed just now; its own engine will start the run.
		return err
	}
	return worker.Work(config.Home(os.Getenv("EKI_HOME")), line)
}
