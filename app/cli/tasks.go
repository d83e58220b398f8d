package cli

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/task"
)

const (
	maxIndent   = 5  // a longer chain goes straight down
	maxFinished = 20 // more than this are only counted, without --all
)

func (a *app) tasksCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "tasks",
		Short:   "List the tasks, grouped by who has to act next",
		Example: "  eki tasks\n  eki tasks --json",
		Args:    cobra.NoArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			listed, err := a.listTasks(ctx, all || a.json)
			tasks := listed.Tasks
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(tasks)
			case len(tasks) == 0:
				a.note("no tasks yet; try: eki tackle plan.md")
				return nil
			}
			open := slices.DeleteFunc(slices.Clone(tasks), func(t api.Task) bool { return t.WaitingOn == api.OnNobody })
			if closed := listed.Older + len(tasks) - len(open); closed > maxFinished && !all {
				a.drawTasks(open)
				a.note("\n%s wait on nobody; --all lists them", count(closed, "task"))
			} else {
				a.drawTasks(tasks)
			}
			a.suggestNext(tasks)
			return a.hintAtLearning(ctx)
		}),
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "list every finished task too")
	return a.withJSON(cmd)
}

func (a *app) listTasks(ctx context.Context, all bool) (api.RecentTasks, error) {
	if !all {
		return a.client.RecentTasks(ctx, maxFinished)
	}
	tasks, err := a.client.Tasks(ctx)
	return api.RecentTasks{Tasks: tasks}, err
}

func (a *app) suggestNext(tasks []api.Task) {
	states := map[api.TaskState]int{}
	for _, t := range tasks {
		if a.repo == "" || t.Repo == a.repo { // the commands below keep to it
			states[t.State]++
		}
	}
	var steps []string
	for _, step := range []struct {
		state api.TaskState
		hint  string
	}{{api.TaskReady, "`eki review` opens"}, {api.TaskAccepted, "`eki promote` publishes"}, {api.TaskDraft, "`eki tackle` starts"}} {
		if n := states[step.state]; n > 0 {
			steps = append(steps, step.hint+" "+count(n, string(step.state)+" task"))
		}
	}
	if slices.ContainsFunc(tasks, func(t api.Task) bool { return t.Wait.Kind == api.GateWait }) && states[api.TaskQueued] > 1 {
		steps = append(steps, "`eki tackle --now` starts a plan's tasks without waiting for room")
	}
	if len(steps) > 0 {
		a.note("\n%s", strings.Join(steps, "; "))
	}
}

// drawTasks names the repositories, unless all the tasks are of the caller's own.
func (a *app) drawTasks(tasks []api.Task) {
	repos := a.repositoriesOf(tasks)
	for i, repo := range repos {
		if len(repos) > 1 || repo != a.repo {
			a.out.Printf("%s%s\n", strings.Repeat("\n", min(i, 1)), term.Cyan.Of("In "+repo))
		}
		a.drawGroups(slices.DeleteFunc(slices.Clone(tasks), func(t api.Task) bool { return t.Repo != repo }))
	}
}

func (a *app) drawGroups(tasks []api.Task) {
	gap := ""
	for _, group := range []struct {
		on    api.WaitingOn
		title string
	}{{api.OnMe, "Waiting on me"}, {api.OnAI, "Waiting on the AI"}, {api.OnNobody, "Waiting on nobody"}} {
		members := slices.DeleteFunc(slices.Clone(tasks), func(t api.Task) bool { return t.WaitingOn != group.on })
		if len(members) > 0 {
			a.out.Printf("%s%s\n", gap, term.Bold.Of(fmt.Sprintf("%s (%d)", group.title, len(members))))
			a.out.Table(graphRows(members))
			gap = "\n"
		}
	}
}

// graphRows draws each task below the last of its parents that is among them, and names any other parents.
func graphRows(tasks []api.Task) (rows [][]any) {
	present, children := map[string]bool{}, map[string][]api.Task{}
	for _, t := range tasks {
		present[t.ID] = true
	}
	for _, t := range tasks {
		under := ""
		for _, parent := range t.After {
			if present[parent] {
				under = parent
			}
		}
		children[under] = append(children[under], t)
	}
	var lastWait api.Wait
	var draw func(parent, margin string, depth int)
	draw = func(parent, margin string, depth int) {
		for i, t := range children[parent] {
			branch, below := "├ ", "│ "
			if i == len(children[parent])-1 {
				branch, below = "└ ", "  "
			}
			if parent == "" {
				branch, below = "", ""
			} else if depth >= maxIndent {
				below = ""
			}
			// A queue waits for one thing, which is said once.
			if t.State == api.TaskQueued && reflect.DeepEqual(t.Wait, lastWait) {
				t.Reason = ""
			} else if t.State == api.TaskQueued {
				lastWait = t.Wait
			}
			rows = append(rows, taskRows(t, margin+branch, parent != "" && len(t.After) == 1 && depth <= maxIndent)...)
			draw(t.ID, margin+below, depth+1)
		}
	}
	draw("", "  ", 0)
	return rows
}

func taskRows(t api.Task, margin string, parentsDrawn bool) [][]any {
	title := t.Title
	if len(t.After) > 0 && !parentsDrawn {
		title += " (after " + strings.Join(t.After, ", ") + ")"
	}
	rows := [][]any{{margin + t.ID, taskStateLabel(t.State), verdictLabel(t), dollars(t.USD), title}}
	say := func(style term.Style, text string) {
		if text != "" {
			rows = append(rows, []any{"", style.Of(text)})
		}
	}
	// That a task waits for the one above it is in the drawing.
	if t.State != api.TaskBlocked || t.ParentNeedsMe {
		say(term.Dim, t.Reason)
	}
	if t.Stale != "" {
		say(term.Yellow, "stale: "+t.Stale)
	}
	if drift := driftLabel(t); !parentsDrawn || drift.Style != term.Dim { // a stack is behind as one
		say(drift.Style, drift.Text)
	}
	if len(t.Warnings) > 0 && t.WaitingOn != api.OnNobody {
		say(term.Yellow, fmt.Sprintf("%s: eki show %s", count(len(t.Warnings), "warning"), t.ID))
	}
	return rows
}

// driftLabel is empty for a task that lacks nothing of its target.
func driftLabel(t api.Task) term.Styled {
	if t.Drift == nil || t.Drift.Behind == 0 {
		return term.Dim.Of("")
	}
	behind := count(t.Drift.Behind, "commit") + " behind " + t.Drift.Target
	if len(t.Drift.Conflicts) == 0 || t.State == api.TaskConflict {
		return term.Dim.Of(behind)
	}
	return term.Yellow.Of(behind + ", and conflicts with it in " + task.Some(t.Drift.Conflicts) + ": eki restack " + t.ID)
}

func taskStateLabel(state api.TaskState) term.Styled {
	style := term.Dim
	switch state {
	case api.TaskRunning:
		style = term.Cyan
	case api.TaskReady, api.TaskAccepted:
		style = term.Green
	case api.TaskQueued, api.TaskQuestion:
		style = term.Yellow
	case api.TaskFailed, api.TaskConflict:
		style = term.Red
	}
	return style.Of(string(state))
}

func verdictLabel(t api.Task) term.Styled {
	switch t.Verdict() {
	case "passed":
		if t.Checked.Flaky {
			return term.Yellow.Of("check passed (flaky)")
		}
		return term.Dim.Of("check passed")
	case "failed":
		return term.Red.Of("check failed")
	}
	return term.Yellow.Of(t.Verdict())
}

// taskID also takes a task's branch for its id, in any letter case.
func taskID(typed string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "eki/")
}

// completeTasks offers tasks to the shell, in the given states or in any.
func (a *app) completeTasks(states ...api.TaskState) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		if len(args) == 0 && a.connect() == nil {
			recent, _ := a.client.RecentTasks(cmd.Context(), maxFinished)
			for _, t := range recent.Tasks {
				if len(states) == 0 || slices.Contains(states, t.State) {
					ids = append(ids, cobra.CompletionWithDesc(t.ID, term.OneLine(t.Title)))
				}
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func isTaskID(typed string) bool { return strings.Contains(typed, "-") }

// alsoTasks lets a command that takes a run take a task.
func (a *app) alsoTasks(cmd *cobra.Command, run func(ctx context.Context, id string) error) *cobra.Command {
	forRun, completeRuns := cmd.RunE, cmd.ValidArgsFunction
	cmd.Use += "|TASK"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !isTaskID(args[0]) {
			return forRun(cmd, args)
		}
		return a.action(func(ctx context.Context, args []string) error {
			if err := a.locate(ctx); err != nil {
				return err
			}
			return run(ctx, taskID(args[0]))
		})(cmd, args)
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		runs, _ := completeRuns(cmd, args, typed)
		tasks, directive := a.completeTasks()(cmd, args, typed)
		return append(runs, tasks...), directive
	}
	return cmd
}

func (a *app) cancelTask(ctx context.Context, id string) error {
	t, err := a.client.CancelTask(ctx, id)
	if err == nil {
		a.note("%s", joinFacts(t.ID+" is "+string(t.State), t.Reason))
	}
	return err
}

func (a *app) retryTask(ctx context.Context, id string, retry api.Retry) (err error) {
	if retry.Caller, err = caller(); err != nil {
		return err
	}
	t, err := a.client.RetryTask(ctx, id, retry)
	if err == nil {
		a.acknowledge(api.Receipt{ID: t.Run})
	}
	return err
}

// reportTasks says, after a wait, what the tasks now need of the user.
func (a *app) reportTasks(ctx context.Context) error {
	recent, err := a.client.RecentTasks(ctx, 0)
	for _, t := range recent.Tasks {
		if t.State == api.TaskQuestion {
			a.note("%s: %s", t.ID, t.Reason)
		}
	}
	a.suggestNext(recent.Tasks)
	return err
}
