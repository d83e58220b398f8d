package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) resolveCommand() *cobra.Command {
	var byAgent bool
	cmd := &cobra.Command{
		Use:   "resolve TASK",
		Short: "Get a task out of a conflict, by hand or by the agent",
		Long: `By hand, starts the rebase in the task's worktree and opens a shell there. With --agent,
the agent resolves it. Either way the check runs again and the task comes back to review.

If a task's parents conflict with each other, one is stacked on the other and resolved.`,
		Example:           "  eki resolve i18n-02\n  eki resolve i18n-02 --agent",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTasks(api.TaskConflict),
		RunE:              a.action(func(ctx context.Context, args []string) error { return a.resolve(ctx, taskID(args[0]), byAgent) }),
	}
	cmd.Flags().BoolVar(&byAgent, "agent", false, "have the agent resolve it")
	return cmd
}

func (a *app) resolve(ctx context.Context, id string, byAgent bool) error {
	if _, err := a.refresh(ctx, api.Refresh{}, id); err != nil {
		return err
	}
	result, err := a.client.Resolve(ctx, id, api.Resolve{ByAgent: byAgent, Env: os.Environ()})
	if err != nil {
		return err
	}
	a.report(result)
	t := result.Task
	if t.State != api.TaskConflict {
		a.out.Printf("%s is %s\n", t.ID, t.State)
		return nil
	}
	a.out.Printf("The rebase of %s has stopped in %s\n  fix %s\n  then `git add -u && git rebase --continue`, or give up with `git rebase --abort`\n",
		t.ID, t.Worktree, term.Bold.Of(strings.Join(t.Conflicts, ", ")))
	if !term.IsTerminal(os.Stdin) || !a.out.IsTerminal {
		a.out.Printf("  then `eki review %s`\n", t.ID)
		return nil
	}
	a.out.Printf("  then `exit`\n")
	if err := openShell(t.Worktree); err != nil {
		return err
	}
	if result, err = a.refresh(ctx, api.Refresh{}, t.ID); err == nil {
		a.out.Printf("%s is %s\n", t.ID, result.Task.State)
	}
	return err
}
