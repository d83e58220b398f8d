package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "pause",
		Short:   "Start nothing new until `eki resume`",
		Example: "  eki pause",
		Args:    cobra.NoArgs,
		RunE:    a.setPaused(true, "paused: running work goes on, and nothing new starts until `eki resume`"),
	}
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "Let queued runs start again",
		Example: "  eki resume",
		Args:    cobra.NoArgs,
		RunE:    a.setPaused(false, "resumed"),
	}
}

func (a *app) setPaused(paused bool, done string) func(*cobra.Command, []string) error {
	return a.action(func(ctx context.Context, _ []string) error {
		err := a.client.SetPaused(ctx, paused)
		if err == nil {
			a.note("%s", done)
		}
		return err
	})
}
