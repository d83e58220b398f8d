package cli

import (
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) waitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "wait [RUN...]",
		Short: "Wait for runs to end",
		Long: `Waits for the given runs or, with none, until nothing more can run without you.
Exits 0 only if every run that it waited for is done.`,
		Example:           "  eki wait 12 13\n  eki wait && say finished",
		ValidArgsFunction: a.completeRuns(api.Queued, api.Running),
		RunE: a.action(func(ctx context.Context, args []string) error {
			unsuccessful, err := a.waitFor(ctx, args)
			for _, run := range unsuccessful {
				a.reportEnd(run)
			}
			if err == nil && len(unsuccessful) > 0 {
				return failed
			}
			return err
		}),
	}
}

func (a *app) waitFor(ctx context.Context, ids []string) (unsuccessful []api.Run, err error) {
	if len(ids) == 0 {
		settled, err := a.client.Settle(ctx)
		if err == nil {
			err = a.reportTasks(ctx)
		}
		return settled.Unsuccessful, err
	}
	view := &runView{app: a}
	for _, text := range ids {
		id, err := api.ParseRunID(text)
		if err != nil {
			return unsuccessful, err
		}
		run, err := a.client.Wait(ctx, id, view.show)
		if err != nil {
			return unsuccessful, err
		}
		if run.State != api.Done {
			unsuccessful = append(unsuccessful, run)
		}
	}
	return unsuccessful, nil
}
