package cli

import (
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) hurryCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "hurry RUN",
		Short:             "Start a background run even if the machine is busy or on battery",
		Example:           "  eki hurry 12",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(api.Queued),
		RunE: a.runAction(func(ctx context.Context, id api.RunID) error {
			run, err := a.client.Hurry(ctx, id)
			if err == nil {
				a.note("run %s no longer waits for room", run.ID)
			}
			return err
		}),
	}
}
