package cli

import (
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "cancel RUN",
		Short:             "Stop a run or a task, and everything it started",
		Example:           "  eki cancel 12",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(api.Queued, api.Running),
		RunE:              a.runAction(a.cancelRun),
	}
}

func (a *app) cancelRun(ctx context.Context, id api.RunID) error {
	run, err := a.client.Cancel(ctx, id)
	switch {
	case err != nil:
		return err
	case run.State == api.Cancelled:
		a.note("run %s is cancelled", run.ID)
	default:
		a.note("run %s had already ended: %s", run.ID, run.State)
	}
	return nil
}
