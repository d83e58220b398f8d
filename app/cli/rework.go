package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
)

func (a *app) reworkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rework TASK TEXT",
		Short: "Send a task back to the agent with a comment",
		Long: `The agent goes on from the task's work, your fixes included. Tasks that come after it
are stale until it is back, and are restacked when you open them.`,
		Example:           `  eki rework i18n-01 "fall back to English, not to the key"`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: a.completeTasks(),
		RunE: a.action(func(ctx context.Context, args []string) error {
			return a.rework(ctx, taskID(args[0]), strings.Join(args[1:], " "))
		}),
	}
}

func (a *app) rework(ctx context.Context, id, comment string) error {
	result, err := a.client.Rework(ctx, id, comment)
	if err != nil {
		return err
	}
	a.report(result)
	a.out.Printf("%s %s as run %s\n", term.Cyan.Of("sent back"), id, result.Task.Run)
	return nil
}
