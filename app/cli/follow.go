package cli

import (
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) followCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "follow RUN",
		Short:             "Show a run's output from its start until it ends",
		Long:              "Shows a run's output from its start until it ends. Ctrl-C leaves the run going.",
		Example:           "  eki follow 12\n  eki follow 12 --json    # an event a line",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(),
		RunE: a.runAction(func(ctx context.Context, id api.RunID) error {
			follow := (&runView{app: a}).follow
			if a.json {
				follow = a.followAsJSON
			}
			run, err := follow(ctx, id)
			if err != nil {
				return err
			}
			return statusOf(run)
		}),
	})
}

func (a *app) followAsJSON(ctx context.Context, id api.RunID) (api.Run, error) {
	run, err := a.client.Follow(ctx, id, func(event api.Event) error {
		return a.printJSON(struct {
			api.Event
			Data []byte `json:"data,omitempty"`
		}{event, event.Data})
	})
	if err == nil {
		err = a.printJSON(api.Event{Run: run.ID, Attempt: run.Attempt, At: *run.EndedAt, Kind: api.EndEvent, Ended: &run})
	}
	return run, err
}
