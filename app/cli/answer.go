package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) answerCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "answer TASK TEXT",
		Short:             "Answer a task's question, so that it goes on",
		Example:           `  eki answer i18n-03 "keep the old URLs"`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: a.completeTasks(api.TaskQuestion),
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			answer := api.Answer{Text: strings.Join(args[1:], " ")}
			if answer.Caller, err = caller(); err != nil {
				return err
			}
			t, err := a.client.AnswerTask(ctx, taskID(args[0]), answer)
			if err == nil {
				a.note("%s goes on as run %s", t.ID, t.Run)
			}
			return err
		}),
	}
}
