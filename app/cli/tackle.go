package cli

import (
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) tackleCommand() *cobra.Command {
	var req api.Tackle
	var importing planFlags
	cmd := &cobra.Command{
		Use:   "tackle [PLAN]",
		Short: "Have agents work through a plan, one branch for each task",
		Long: `Queues a plan's tasks as background runs. Each gets a worktree and a branch of its own, and starts
when the tasks before it are ready. Your checkout is not touched, and nothing is pushed.
With no PLAN it starts this repository's drafts, and lets a held batch go on.`,
		Example: "  eki tackle plan.md\n  eki tackle plan.md --now && eki wait\n  eki tackle --base origin/main",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			if req.Caller, err = caller(); err != nil {
				return err
			}
			if len(args) == 1 {
				if req.Plan, err = a.importToTackle(ctx, args[0], importing); err != nil {
					return err
				}
			}
			return a.tackle(ctx, req)
		}),
	}
	cmd.Flags().BoolVar(&req.Now, "now", false, "start even if the machine is busy or on battery")
	cmd.Flags().StringVar(&req.Base, "base", "", "cut the branches from this `commit`, not the one you are on")
	a.addPlanFlags(cmd, &importing)
	a.providerFlag(cmd, &req.To)
	return a.withJSON(cmd)
}

func (a *app) tackle(ctx context.Context, req api.Tackle) error {
	tackled, err := a.client.Tackle(ctx, req)
	if err != nil {
		return err
	}
	a.printNotes(api.Receipt{Notes: tackled.Notes})
	switch {
	case a.json:
		return a.printJSON(tackled.Tasks)
	case len(tackled.Tasks) == 0:
		a.note("nothing new to tackle; `eki tasks` shows where the tasks stand, and `eki retry TASK` starts one again")
	default:
		a.drawTasks(tackled.Tasks)
		a.note("\n`eki tasks` shows how they are doing; `eki wait` returns when the rest is up to you")
	}
	return nil
}
