package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/publish"
)

// reviewer is one `eki review`.
type reviewer struct {
	*app
	whole, edit, shell bool
	passed             []string // tasks that it will not open again
	opened             int
}

func (a *app) reviewCommand() *cobra.Command {
	r := &reviewer{app: a}
	cmd := &cobra.Command{
		Use:   "review [TASK]",
		Short: "Look at the next finished task, and accept, fix or send it back",
		Long: `Opens the next finished task, parents first: its summary, the agent's bets, the check,
the cost and its own diff. On a terminal one key decides, and the next task follows.

Opening a task commits edits left in its worktree as your fix, restacks it if its parent
has changed, and runs its check again.`,
		Example:           "  eki review\n  eki review i18n-02 --shell\n  eki review --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeTasks(),
		RunE:              a.action(r.run),
	}
	cmd.Flags().BoolVar(&r.whole, "whole", false, "show the whole diff, not only what is new since you accepted it")
	cmd.Flags().BoolVar(&r.edit, "edit", false, "first open the changed files in your editor")
	cmd.Flags().BoolVar(&r.shell, "shell", false, "first open a shell in the worktree")
	cmd.Flags().StringSliceVar(&r.passed, "skip", nil, "pass over this `task`")
	return a.withJSON(cmd)
}

func (r *reviewer) run(ctx context.Context, args []string) error {
	args, r.passed = taskIDs(args), taskIDs(r.passed)
	interactive := !r.json && r.out.IsTerminal && term.IsTerminal(os.Stdin)
	for {
		id, err := r.choose(ctx, args)
		if err != nil {
			return err
		}
		if id == "" {
			return r.printNothingLeft(ctx)
		}
		if r.edit || r.shell {
			if err := r.workByHand(ctx, id, r.edit); err != nil {
				return err
			}
			if _, err := r.refresh(ctx, id, api.Refresh{Edits: true}); err != nil {
				return err
			}
			r.edit, r.shell = false, false
		}
		if !interactive {
			return r.print(ctx, id)
		}
		if more, err := r.decide(ctx, id); err != nil || !more || len(args) > 0 {
			return err
		}
		r.passed = append(r.passed, id)
	}
}

// choose returns the task to show, up to date, or "" if none waits.
func (r *reviewer) choose(ctx context.Context, args []string) (string, error) {
	if len(args) > 0 {
		_, err := r.refresh(ctx, args[0], api.Refresh{Edits: true})
		return args[0], err
	}
	// Looking into every accepted task's worktree is slow, so it waits until the plain cases are done.
	// A failed check comes last: it may wait long for its fix.
	fit := map[string]bool{}
	for _, pass := range []struct{ closely, failed bool }{{}, {closely: true}, {failed: true}} {
		all, err := r.client.Candidates(ctx, api.Survey{Closely: pass.closely})
		if err != nil {
			return "", err
		}
		for _, c := range all {
			due := needsLook(c.Task) || c.Unsettled != "" || c.Behind
			if failed := c.Task.State == api.TaskFailed; failed || pass.failed {
				due = failed && pass.failed // it may have been fixed by hand
			}
			if _, tried := fit[c.Task.ID]; tried || !due || slices.Contains(r.passed, c.Task.ID) {
				continue
			}
			if fit[c.Task.ID], err = r.open(ctx, c.Task.ID); err != nil {
				return "", err
			} else if fit[c.Task.ID] {
				return r.eldest(ctx, c.Task.ID, fit)
			}
		}
	}
	return "", nil
}

// open brings a task up to date, and reports whether the user then has something to decide.
func (r *reviewer) open(ctx context.Context, id string) (bool, error) {
	now, err := r.refresh(ctx, id, api.Refresh{Edits: true})
	if err != nil && ctx.Err() == nil { // one repository that is gone must not hide the others
		r.note("%s is passed over: %v", id, err)
		return false, nil
	}
	return !now.Early && needsLook(now.Task), err
}

// eldest is the given task, unless opening it has found a fix to an accepted ancestor, which then comes first.
func (r *reviewer) eldest(ctx context.Context, id string, tried map[string]bool) (string, error) {
	all, err := r.client.Candidates(ctx, api.Survey{})
	lineage := publish.Stack{Tasks: all}.WithAncestors([]string{id})
	for _, c := range all {
		if _, seen := tried[c.Task.ID]; lineage[c.Task.ID] && c.Task.State == api.TaskReady && !seen && !slices.Contains(r.passed, c.Task.ID) {
			return c.Task.ID, err
		}
	}
	return id, err
}

func needsLook(t api.Task) bool {
	return t.State == api.TaskReady || t.State == api.TaskConflict || t.State == api.TaskFailed && t.Verdict() == "failed" ||
		t.State.Finished() && t.Stale != ""
}

// refresh brings a task up to date, waiting for each check on the way.
func (a *app) refresh(ctx context.Context, id string, how api.Refresh) (api.Progress, error) {
	for {
		progress, err := a.client.Refresh(ctx, id, how)
		a.report(progress)
		if err != nil || progress.Wait == 0 {
			return progress, err
		}
		a.note("running the check again (run %s)", progress.Wait)
		run, err := a.client.Wait(ctx, progress.Wait, func(event api.Event) error {
			if event.Kind == api.WaitingEvent {
				a.note("%s", waitingLine(event))
			}
			return nil
		})
		if err != nil {
			return progress, err
		}
		if run.State == api.Cancelled {
			a.reportEnd(run)
			return progress, failed
		}
	}
}

func (a *app) report(progress api.Progress) {
	for _, line := range progress.Did {
		a.note("%s", line)
	}
}

func (r *reviewer) fetch(ctx context.Context, id string) (api.Review, error) {
	if r.whole {
		return r.client.Review(ctx, id, api.Everything)
	}
	return r.client.Review(ctx, id, api.SinceAccepted)
}

func (r *reviewer) print(ctx context.Context, id string) error {
	review, err := r.fetch(ctx, id)
	if err != nil {
		return err
	}
	// Before the printing, which a reader such as head may cut short.
	if err := r.client.Shown(ctx, review.Task); err != nil {
		return err
	}
	if r.json {
		return r.printJSON(review)
	}
	r.printLines(r.reviewLines(review))
	r.out.Printf("\n")
	var commands [][]any
	for _, choice := range choicesFor(review) {
		if choice.command != "" {
			commands = append(commands, []any{choice.name, term.Dim.Of(choice.command)})
		}
	}
	r.out.Table(commands)
	return nil
}

func (r *reviewer) printNothingLeft(ctx context.Context) error {
	if r.json {
		return r.printJSON(nil)
	}
	tasks, err := r.client.Tasks(ctx)
	var accepted, working, other int
	for _, t := range tasks {
		switch {
		case t.State == api.TaskAccepted:
			accepted++
		case t.WaitingOn == api.OnAI:
			working++
		case t.WaitingOn == api.OnMe:
			other++
		}
	}
	lines := []string{"Nothing more to review."}
	for _, hint := range []struct {
		n    int
		text string
	}{{accepted, " accepted: `eki promote`"}, {working, " with the AI: `eki wait`"}, {other, " still waiting on you: `eki tasks`"}} {
		if hint.n > 0 {
			lines = append(lines, count(hint.n, "task")+hint.text)
		}
	}
	r.out.Printf("%s\n", strings.Join(lines, "\n  "))
	return err
}
