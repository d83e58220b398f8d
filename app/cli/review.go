package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

// reviewer is one `eki review`.
type reviewer struct {
	*app
	whole, edit, shell bool
	passed             []string        // tasks that it will not open again
	tried              map[string]bool // in the search for the next
	opened             int
}

func (a *app) reviewCommand() *cobra.Command {
	r := &reviewer{app: a}
	cmd := &cobra.Command{
		Use:   "review [TASK]",
		Short: "Look at the next finished task, and accept, fix or send it back",
		Long: `Opens this repository's next finished task, parents first: its summary, the agent's bets,
the check, the cost and its own diff. On a terminal one key decides, and the next task follows.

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
			if _, err := r.refresh(ctx, api.Refresh{Edits: true}, id); err != nil {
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
		_, err := r.refresh(ctx, api.Refresh{Edits: true}, args[0])
		return args[0], err
	}
	r.tried = map[string]bool{}
	// Looking into every accepted task's worktree is slow, so it waits until the plain cases are done.
	id, err := r.first(ctx, api.Survey{}, func(c api.Candidate) bool { return needsLook(c.Task) && c.Task.State != api.TaskFailed })
	if id == "" && err == nil {
		id, err = r.first(ctx, api.Survey{Closely: true}, hasChanged)
	}
	if id == "" && err == nil { // last, as they may wait long for a fix
		id, err = r.first(ctx, api.Survey{}, func(c api.Candidate) bool { return c.Task.State == api.TaskFailed })
	}
	return id, err
}

func hasChanged(c api.Candidate) bool {
	return c.Task.State.Finished() && (c.Unsettled != "" || c.Behind)
}

// first opens the wanted tasks in turn, until the user has something to decide. An ancestor that has changed goes before.
func (r *reviewer) first(ctx context.Context, which api.Survey, wanted func(api.Candidate) bool) (string, error) {
	which.Repo = r.repo
	all, err := r.client.Candidates(ctx, which)
	for _, c := range all {
		id := c.Task.ID
		if r.tried[id] || slices.Contains(r.passed, id) || !wanted(c) {
			continue
		}
		if r.tried[id] = true; !which.Closely && len(c.Task.After) > 0 {
			if ancestor, err := r.first(ctx, api.Survey{Above: id, Closely: true}, hasChanged); ancestor != "" || err != nil {
				return ancestor, err
			}
		}
		switch now, err := r.refresh(ctx, api.Refresh{Edits: true}, id); {
		case err != nil && ctx.Err() == nil: // one repository that is gone must not hide the others
			r.note("%s is passed over: %v", id, err)
		case err != nil || !now.Early && needsLook(now.Task):
			return id, err
		}
	}
	return "", err
}

func needsLook(t api.Task) bool {
	return t.State == api.TaskReady || t.State == api.TaskConflict || t.State == api.TaskFailed && t.Verdict() == "failed" ||
		t.State.Finished() && t.Stale != ""
}

// refresh has the engine bring tasks up to date, and watches until it has. The Progress is the last task's.
func (a *app) refresh(ctx context.Context, how api.Refresh, ids ...string) (api.Progress, error) {
	how.Tasks, how.Env = append(how.Tasks, ids...), os.Environ()
	for {
		progress, err := a.client.Refresh(ctx, &how)
		a.report(progress)
		if err != nil || progress.Wait == 0 {
			return progress, err
		}
		if _, err := a.awaitCheck(ctx, progress.Wait); err != nil {
			return progress, err
		}
	}
}

// awaitCheck waits for a check's run to end. If it is cancelled, so is the command.
func (a *app) awaitCheck(ctx context.Context, id api.RunID) (api.Run, error) {
	run, err := a.client.Wait(ctx, id, func(event api.Event) error {
		if event.Kind == api.WaitingEvent {
			a.note("%s", waitingLine(event))
		}
		return nil
	})
	if err == nil && run.State == api.Cancelled {
		a.reportEnd(run)
		return run, failed
	}
	return run, err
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
	recent, err := r.client.RecentTasks(ctx, 0)
	var elsewhere []api.Task
	var accepted, working, other int
	for _, t := range recent.Tasks {
		switch {
		case r.repo != "" && t.Repo != r.repo:
			if needsLook(t) {
				elsewhere = append(elsewhere, t)
			}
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
	}{{accepted, " accepted: `eki promote`"}, {working, " with the AI: `eki wait`"}, {other, " still waiting on you: `eki tasks`"},
		{len(elsewhere), " to review in " + strings.Join(r.repositoriesOf(elsewhere), ", ")}} {
		if hint.n > 0 {
			lines = append(lines, count(hint.n, "task")+hint.text)
		}
	}
	r.out.Printf("%s\n", strings.Join(lines, "\n  "))
	return err
}
