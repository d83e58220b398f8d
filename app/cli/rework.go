package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/pages/diffview"
)

func (a *app) reworkCommand() *cobra.Command {
	var fromPull bool
	cmd := &cobra.Command{
		Use:   "rework TASK TEXT",
		Short: "Send a task back to the agent with a comment",
		Long: `The agent goes on from the task's work, your fixes included. Tasks that come after it
are stale until it is back, and are restacked when you open them.`,
		Example:           `  eki rework i18n-01 "fall back to English, not to the key"` + "\n  eki rework i18n-02 --comments",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeTasks(),
		RunE: a.action(func(ctx context.Context, args []string) error {
			id, comment := taskID(args[0]), strings.Join(args[1:], " ")
			if fromPull {
				comments, err := a.pullComments(ctx, id)
				if err != nil {
					return err
				}
				comment += "\n\n" + comments
			}
			return a.rework(ctx, id, comment)
		}),
	}
	cmd.Flags().BoolVar(&fromPull, "comments", false, "also send the review comments on its pull request")
	return a.withYes(cmd)
}

// pullComments shows what it found and asks, because anybody may have written it.
func (a *app) pullComments(ctx context.Context, id string) (string, error) {
	stacks, err := a.stacks(ctx, []string{id}, false)
	if err != nil {
		return "", err
	}
	if len(stacks) == 0 {
		return "", fmt.Errorf("the repository of %s is gone", id)
	}
	comments, err := stacks[0].Comments(ctx, id)
	if err != nil {
		return "", err
	}
	a.out.Printf("%s\n\n", diffview.Spelled(comments))
	return "Reviewers of the pull request wrote:\n\n" + comments, a.confirm("Send these to the agent?")
}

func (a *app) rework(ctx context.Context, id, comment string) error {
	result, err := a.client.Rework(ctx, id, api.SendBack{Comment: comment, Env: os.Environ()})
	if err != nil {
		return err
	}
	a.report(result)
	a.out.Printf("%s %s as run %s\n", term.Cyan.Of("sent back"), id, result.Task.Run)
	return nil
}
