package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

// planFlags say how a plan is imported.
type planFlags struct {
	request      api.PlanImport
	mine, theirs []string
}

func (a *app) addPlanFlags(cmd *cobra.Command, f *planFlags) {
	flags := cmd.Flags()
	flags.StringVar(&f.request.Level, "level", "", "make one task of each plan, section, item or subitem; remembered until set to auto")
	a.withYes(cmd)
	flags.StringSliceVar(&f.request.Keep, "keep", nil, "keep the work of this `task` although the plan has changed")
	flags.StringSliceVar(&f.mine, "mine", nil, "keep your task.md for this `task`, which the plan has changed too")
	flags.StringSliceVar(&f.theirs, "theirs", nil, "take the plan's text for this `task`, and set your task.md aside")
	levels := []string{"auto", "plan", "section", "item", "subitem"}
	_ = cmd.RegisterFlagCompletionFunc("level", cobra.FixedCompletions(levels, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	cmd.ValidArgsFunction = completeFiles
}

func completeFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func (a *app) decomposeCommand() *cobra.Command {
	var flags planFlags
	cmd := &cobra.Command{
		Use:   "decompose PLAN",
		Short: "Split a plan into tasks, without starting them",
		Long: `Writes one task.md for each task of a plan, with no model call. It reads eki's own format, spec-kit, Kiro,
OpenSpec, Cursor plans, ExecPlans, BMAD stories, Taskmaster's tasks.json, Ralph's prd.json, numbered headings,
tables, checklists, and folders of task files such as Backlog.md's.
Running it again brings the tasks up to date, and never overwrites your edits.`,
		Example: `  eki decompose plan.md --dry-run
  eki decompose specs/001-albums/tasks.md --level item`,
		Args: cobra.ExactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			imported, err := a.importPlan(ctx, args[0], flags)
			if err != nil {
				return err
			}
			if a.json {
				showRemarks(a.err, imported)
				return a.printJSON(imported.Tasks)
			}
			showPlan(a.out, imported)
			switch {
			case flags.request.DryRun:
				a.note("\nnothing was stored")
			case slices.ContainsFunc(imported.Tasks, func(t api.PlannedTask) bool { return t.State == api.TaskDraft || t.Change == api.StaleTask }):
				a.note("\n`eki edit TASK` changes a task, and `eki tackle` starts them")
			}
			return nil
		}),
	}
	a.addPlanFlags(cmd, &flags)
	cmd.Flags().BoolVarP(&flags.request.DryRun, "dry-run", "n", false, "show the tasks and store nothing")
	return a.withJSON(cmd)
}

// locate gives the caller, and a path that the user typed as the engine needs it.
func locate(path string) (api.Caller, string, error) {
	from, err := caller()
	if !filepath.IsAbs(path) {
		path = filepath.Join(from.Dir, path)
	}
	return from, path, err
}

// importPlan stores a plan, asking first wherever that would cost the user an edit or finished work.
func (a *app) importPlan(ctx context.Context, path string, f planFlags) (api.ImportedPlan, error) {
	from, path, err := locate(path)
	if err != nil {
		return api.ImportedPlan{}, err
	}
	request := f.request
	request.Dir, request.Path, request.Sides = from.Dir, path, map[string]api.Side{}
	for _, id := range f.theirs {
		request.Sides[id] = api.PlanSide
	}
	for _, id := range f.mine {
		request.Sides[id] = api.MySide
	}
	for {
		imported, err := a.client.ImportPlan(ctx, request)
		if err != nil || imported.Stored || request.DryRun {
			return imported, err
		}
		if contested := withChange(imported.Tasks, api.ContestedTask); len(contested) > 0 {
			err = a.chooseSides(contested, request.Sides)
		} else {
			request.Confirm, err = imported.Consent, a.agreeToRedo(imported)
		}
		if err != nil {
			return imported, err
		}
	}
}

// importToTackle says how it read the plan, and gives its name.
func (a *app) importToTackle(ctx context.Context, path string, f planFlags) (string, error) {
	imported, err := a.importPlan(ctx, path, f)
	if err == nil {
		showHeadline(a.err, imported)
		showRemarks(a.err, imported)
		for _, t := range slices.Concat(withChange(imported.Tasks, api.UpdatedTask), imported.Dropped) {
			a.note("%s is %s", t.ID, joinFacts(string(t.Change), t.Why))
		}
	}
	return imported.Plan, err
}

func withChange(tasks []api.PlannedTask, change api.TaskChange) []api.PlannedTask {
	return slices.DeleteFunc(slices.Clone(tasks), func(t api.PlannedTask) bool { return t.Change != change })
}

func (a *app) chooseSides(contested []api.PlannedTask, sides map[string]api.Side) error {
	var ids []string
	for _, t := range contested {
		showBothSides(a.err, t)
		for a.canAsk() && sides[t.ID] == "" {
			line, ok := a.readLine("Keep [m]ine, take the [p]lan's and set mine aside, or [q]uit?")
			if line = strings.ToLower(line); !ok || strings.HasPrefix(line, "q") {
				return errors.New("nothing was changed")
			}
			sides[t.ID] = map[string]api.Side{"m": api.MySide, "mine": api.MySide, "p": api.PlanSide, "plan": api.PlanSide}[line]
		}
		ids = append(ids, t.ID)
	}
	if a.canAsk() {
		return nil
	}
	return fmt.Errorf("nothing was changed. Add --mine %[1]s to keep your text, or --theirs %[1]s to take the plan's", strings.Join(ids, ","))
}

func (a *app) agreeToRedo(imported api.ImportedPlan) error {
	var rows [][]any
	for _, t := range slices.Concat(withChange(imported.Tasks, api.StaleTask), imported.Dropped) {
		rows = append(rows, []any{"", t.ID, string(t.State), changeLabel(t), joinFacts(t.Why, t.Title)})
	}
	a.err.Printf("The plan has changed. Stale tasks start again, dropped ones are discarded, and the old work stays reachable:\n")
	a.err.Table(rows)
	if !a.yes {
		a.note("--keep TASK spares one whose work still stands")
	}
	return a.confirm("Go ahead?")
}

func showBothSides(out *term.Stream, t api.PlannedTask) {
	out.Printf("\n%s: %s\n", term.Bold.Of(t.ID), t.Why)
	for _, side := range [][2]string{{"Your edit to " + t.File, t.MyDiff}, {"The change to the plan", t.PlanDiff}} {
		out.Printf("\n%s\n", term.Bold.Of(side[0]))
		for line := range strings.Lines(side[1]) {
			style := map[byte]term.Style{'+': term.Green, '-': term.Red, '@': term.Dim}[line[0]]
			out.Printf("  %s\n", style.Of(strings.TrimSuffix(line, "\n")))
		}
	}
}
