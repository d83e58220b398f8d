package cli

import (
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) retryCommand() *cobra.Command {
	var retry api.Retry
	cmd := &cobra.Command{
		Use:   "retry RUN",
		Short: "Queue a run or a task again",
		Long: `Queues a failed, cancelled, interrupted or held run again, and prints its id.
An agent goes on in the same session. A run that is done is asked afresh, as a new run.
With --to, requests like this one go there from now on, until eki route --forget.
A task starts from scratch, and its earlier work is kept under a ref.`,
		Example:           "  eki retry 12\n  eki follow $(eki retry 12 --to claude)    # ask a stronger model",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(),
		RunE: a.runAction(func(ctx context.Context, id api.RunID) (err error) {
			if retry.Caller, err = caller(); err != nil {
				return err
			}
			receipt, err := a.client.Retry(ctx, id, retry)
			if err == nil {
				a.acknowledge(receipt)
			}
			return err
		}),
	}
	a.providerFlag(cmd, &retry.To)
	return a.alsoTasks(cmd, func(ctx context.Context, id string) error { return a.retryTask(ctx, id, retry) })
}
