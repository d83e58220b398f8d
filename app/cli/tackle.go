package cli

import (
	"context"
	"os"
	"os/signal"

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
First the setup and check of .eki.toml run on the base. If they fail the tasks are held, unless you give --yes.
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
	cmd.Flags().Lookup("yes").Usage += ", and go on even if the base fails its check"
	a.providerFlag(cmd, &req.To)
	return a.withJSON(cmd)
}

func (a *app) tackle(ctx context.Context, req api.Tackle) error {
	req.Regardless = a.yes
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
		if tackled.BaseCheck != 0 && a.out.IsTerminal {
			if err := a.watchBase(ctx, tackled); err != nil {
				return err
			}
		}
		a.note("\n`eki tasks` shows how they are doing; `eki wait` returns when the rest is up to you")
	}
	return nil
}

// watchBase stays for the check of the base, so that nobody goes to bed on a batch that is held.
func (a *app) watchBase(ctx context.Context, tackled api.Tackled) error {
	watching, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	a.note("\nrun %s checks the base; Ctrl-C leaves it running", tackled.BaseCheck)
	run, err := a.client.Follow(watching, tackled.BaseCheck, (&runView{app: a}).show)
	switch {
	case watching.Err() != nil:
		return nil
	case err != nil:
		return err
	case run.State == api.Done:
		a.note("%s", run.Answer)
		return nil
	}
	if a.reportEnd(run); a.yes {
		a.note("the tasks go on regardless, because of --yes")
		return nil
	}
	a.note("the tasks are held: after a fix `eki tackle` checks again, and `eki tackle --yes` goes on regardless")
	return failed
}
