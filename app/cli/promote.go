package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/proc"
	"eki/backend/publish"
)

// promoter is one `eki promote`.
type promoter struct {
	*app
	dryRun, merge bool
	refused       bool // a task was held back that was named, or that failed its check once merged
}

func (a *app) promoteCommand() *cobra.Command {
	p := &promoter{app: a}
	cmd := &cobra.Command{
		Use:   "promote [TASK...]",
		Short: "Publish accepted tasks as stacked pull requests",
		Long: `The only command that publishes. Shows what it will do, then pushes exactly the accepted
commits and opens or updates their pull requests through gh. With no task named, it takes
the accepted tasks of the repository you are in. If it is cut off, run it again.`,
		Example:           "  eki promote --dry-run\n  eki promote i18n-02\n  eki promote --merge",
		ValidArgsFunction: a.completeTasks(api.TaskAccepted),
		RunE:              a.action(p.run),
	}
	cmd.Flags().BoolVar(&p.dryRun, "dry-run", false, "only show what would be done")
	cmd.Flags().BoolVar(&p.merge, "merge", false, "check the merged result, land it on your local branch, and push nothing")
	return a.withYes(a.withJSON(cmd))
}

func (p *promoter) run(ctx context.Context, chosen []string) error {
	if p.json && !p.dryRun && !p.yes {
		return errors.New("--json cannot ask for confirmation; add --dry-run or --yes")
	}
	chosen = taskIDs(chosen)
	lock, err := p.lockPublishing(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	plans, err := p.plan(ctx, chosen)
	if err != nil {
		return err
	}
	steps := 0
	for _, plan := range plans {
		steps += len(plan.Steps)
		p.refused = p.refused || slices.ContainsFunc(plan.Held, func(held publish.Note) bool { return slices.Contains(chosen, held.Task) })
		if !p.json {
			p.printPlan(plan, len(plans) > 1)
		}
	}
	switch {
	case steps == 0 && !p.json:
		p.out.Printf("Nothing to promote.\n")
	case steps > 0 && !p.dryRun:
		err = p.carryOut(ctx, plans, steps)
	}
	if err == nil && p.json {
		err = p.printJSON(plans)
	}
	if err == nil && p.refused && !p.dryRun {
		return failed
	}
	return err
}

// lockPublishing lets one promote or sync run at a time, and none from inside a run.
func (a *app) lockPublishing(ctx context.Context) (*os.File, error) {
	if err := a.client.AsUser(ctx); err != nil {
		return nil, err
	}
	lock, err := proc.TryLock(a.home.Path("publish.lock"))
	if errors.Is(err, proc.ErrLocked) {
		return nil, errors.New("another `eki promote` or `eki sync` is under way; let it finish first")
	}
	return lock, err
}

// stacks groups the tasks of the chosen tasks' repositories or, with none chosen, of the one the user is in.
// Outside any repository that means all.
func (a *app) stacks(ctx context.Context, chosen []string, closely bool) ([]publish.Stack, error) {
	settings, err := config.Load(a.home)
	if err != nil {
		return nil, err
	}
	for _, id := range chosen {
		if _, err := a.client.Task(ctx, id); err != nil {
			return nil, err
		}
	}
	tasks, err := a.client.Candidates(ctx, api.Survey{Also: chosen, Closely: closely})
	here, inRepo := git.Locate(".")
	stacks := publish.Stacks(tasks, publish.Stack{Env: os.Environ(), Settings: settings.Promote, Engine: a.client})
	return slices.DeleteFunc(stacks, func(stack publish.Stack) bool {
		if len(chosen) > 0 {
			return !slices.ContainsFunc(stack.Tasks, func(c api.Candidate) bool { return slices.Contains(chosen, c.Task.ID) })
		}
		there, found := git.Locate(stack.Repo)
		return !found || inRepo && there.CommonDir != here.CommonDir
	}), err
}

func (p *promoter) plan(ctx context.Context, chosen []string) ([]*publish.Plan, error) {
	stacks, err := p.stacks(ctx, chosen, true)
	if err == nil && !p.dryRun {
		var moved bool
		if moved, err = p.catchUp(ctx, stacks, chosen); moved && err == nil {
			stacks, err = p.stacks(ctx, chosen, true)
		}
	}
	if err != nil {
		return nil, err
	}
	plans := []*publish.Plan{}
	for _, stack := range stacks {
		planner := stack.PlanPush
		if p.merge {
			planner = stack.PlanMerge
		}
		plan, err := planner(ctx, chosen)
		if err != nil {
			return nil, err
		}
		if len(plan.Steps)+len(plan.Held) > 0 {
			plans = append(plans, plan)
		}
	}
	return plans, nil
}

// catchUp restacks accepted tasks whose parents have moved. Those whose patch stays the same stay accepted.
func (p *promoter) catchUp(ctx context.Context, stacks []publish.Stack, chosen []string) (moved bool, err error) {
	for _, stack := range stacks {
		if err := stack.FinishMerge(ctx); err != nil {
			return moved, err
		}
		var due []string
		wanted := stack.WithAncestors(chosen)
		for _, c := range stack.Tasks {
			if wanted[c.Task.ID] && c.Task.Accepted != "" && (due != nil || c.Behind || c.Unsettled != "" || c.Task.State.Live()) {
				due = append(due, c.Task.ID)
			}
		}
		if due != nil && err == nil {
			moved = true
			_, err = p.refresh(ctx, api.Refresh{}, due...)
		}
	}
	return moved, err
}

func (p *promoter) printPlan(plan *publish.Plan, named bool) {
	if named {
		p.out.Printf("%s\n", term.Dim.Of(plan.Repo))
	}
	if len(plan.Steps) > 0 && p.merge {
		p.out.Printf("%s\n", term.Bold.Of("Merge into your local "+plan.Target+":"))
	} else if len(plan.Steps) > 0 {
		p.out.Printf("%s\n", term.Bold.Of("Publish to "+plan.Remote+":"))
	}
	for _, step := range plan.Steps {
		p.out.Printf("%s  %s  %s\n", term.Cyan.Of(step.Task), term.Dim.Of(git.Short(step.Commit)), term.OneLine(step.Title))
		if !p.merge {
			p.out.Printf("  %s → %s  %s\n", step.Branch, step.Base, term.Dim.Of(describeStep(step)))
		}
		if step.Warning != "" {
			p.out.Printf("  %s\n", term.Yellow.Of(step.Warning))
		}
	}
	for _, held := range plan.Held {
		p.printHeld(held)
	}
	if n := len(plan.Unpushed); n > 0 {
		const most = 10
		if p.merge {
			p.out.Printf("%s this also merges %s that %s does not have, underneath:\n", term.Red.Of("warning:"), count(n, "commit"), plan.Target)
		} else {
			p.out.Printf("%s this also publishes %s of your own, underneath:\n", term.Red.Of("warning:"), count(n, "unpushed commit"))
		}
		for _, commit := range plan.Unpushed[:min(n, most)] {
			p.out.Printf("  %s\n", commit)
		}
	}
	if plan.Sign && slices.ContainsFunc(plan.Steps, func(step publish.Step) bool { return step.Push || p.merge }) {
		p.out.Printf("%s\n", term.Dim.Of("New commits are signed first, as commit.gpgsign asks, which changes their ids."))
	}
	if plan.NoPullRequests != "" && len(plan.Steps) > 0 {
		p.out.Printf("%s\n", term.Yellow.Of("No pull requests will be opened: "+plan.NoPullRequests+"."))
	}
	p.out.Printf("\n")
}

func describeStep(step publish.Step) string {
	var push, pull string
	if step.Push {
		push = "push"
	}
	switch {
	case step.Open:
		pull = "open PR"
	case step.Retarget:
		pull = "retarget PR"
	case step.PullRequest != "" && step.Push:
		pull = "update PR"
	case !step.Push:
		pull = "already there"
	}
	return joinFacts(push, pull)
}

func (p *promoter) carryOut(ctx context.Context, plans []*publish.Plan, steps int) error {
	question := "Publish %s?"
	if p.merge {
		question = "Merge %s?"
	}
	if err := p.confirm(fmt.Sprintf(question, count(steps, "task"))); err != nil {
		return err
	}
	for _, plan := range plans {
		if p.merge {
			if err := p.vet(ctx, plan); err != nil {
				return err
			}
		}
		err := plan.Run(ctx, func(step publish.Step) {
			switch {
			case p.json:
			case p.merge && step.PullRequest != "":
				p.out.Printf("%s %s into %s; %s is left open\n", term.Green.Of("merged"), step.Task, step.Base, step.PullRequest)
			case p.merge:
				p.out.Printf("%s %s into %s\n", term.Green.Of("merged"), step.Task, step.Base)
			case plan.NoPullRequests != "":
				p.out.Printf("%s %s; left for you: a pull request from %s into %s\n", term.Green.Of("pushed"), step.Task, step.Branch, step.Base)
			default:
				p.out.Printf("%s %s  %s\n", term.Green.Of("promoted"), step.Task, step.PullRequest)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
