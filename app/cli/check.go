package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) checkCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "check TASK",
		Short: "Run a task's check again, with no agent",
		Long: `Runs the check that task.md or .eki.toml names now, with your environment and any fix that you have made
in the task's worktree. It costs nothing. Exits 0 only if the check passes. Ctrl-C leaves it running.`,
		Example:           "  eki check api-01",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTasks(),
		RunE: a.action(func(ctx context.Context, args []string) error {
			from, err := caller()
			if err != nil {
				return err
			}
			queued, err := a.client.CheckTask(ctx, taskID(args[0]), from)
			if err != nil {
				return err
			}
			a.report(queued)
			run, err := a.client.Follow(ctx, queued.Task.Run, (&runView{app: a}).show)
			if err != nil {
				return err
			}
			t, err := a.client.Task(ctx, queued.Task.ID)
			if err == nil && a.json {
				err = a.printJSON(t)
			} else if err == nil {
				a.out.Table(taskRows(t, "", false))
			}
			if err != nil {
				return err
			}
			return statusOf(run)
		}),
	})
}
