package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) undoCommand() *cobra.Command {
	var how api.Undo
	cmd := &cobra.Command{
		Use:   "undo RUN [PATH...]",
		Short: "Take back what an ask changed",
		Long: `Lists what it takes to put the folder back as it was before the ask, and does it once you
agree: files, modes, branches, the index and the stash. What you have edited since is
merged, or left alone and named.`,
		Example:           "  eki undo 12\n  eki undo 12 src/main.go --yes\n  eki undo 12 --redo",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeRunThenPaths(),
		RunE: a.changesAction(func(ctx context.Context, id api.RunID, which api.Selection) error {
			how.Selection = which
			return a.undo(ctx, id, how)
		}),
	}
	cmd.Flags().BoolVar(&how.Redo, "redo", false, "take back the undoing")
	return a.withYes(cmd)
}

func (a *app) undo(ctx context.Context, id api.RunID, how api.Undo) error {
	plan, err := a.client.Undo(ctx, id, how)
	if err != nil {
		return err
	}
	a.printUndo(plan)
	question, done, hint := "Undo run "+id.String()+"?", "Undone", " `eki undo "+id.String()+" --redo` takes that back."
	if how.Redo {
		question, done, hint = "Redo run "+id.String()+"?", "Redone", ""
	}
	result := plan
	if len(plan.Steps) > 0 {
		if err := a.confirm(question); err != nil {
			return err
		}
		how.Apply, how.Agreed = true, plan.Steps
		if result, err = a.client.Undo(ctx, id, how); err != nil {
			return err
		}
		a.printLeft(slices.DeleteFunc(slices.Clone(result.Left), func(left string) bool { return slices.Contains(plan.Left, left) }))
	}
	switch {
	case len(result.Left) > 0 && len(result.Steps) == 0:
		a.out.Printf("Nothing was changed.\n")
	case len(result.Left) > 0:
		a.out.Printf("%s, but for %s left alone.%s\n", done, count(len(result.Left), "path"), hint)
	case len(plan.Steps) == 0:
		a.out.Printf("There is nothing to take back.\n")
	default:
		a.out.Printf("%s.%s\n", done, hint)
	}
	if len(result.Left) > 0 {
		return failed
	}
	return nil
}

func (a *app) printUndo(plan api.Undone) {
	if len(plan.Steps)+len(plan.Left) > 0 {
		a.out.Printf("In %s:\n", plan.Root)
	}
	verbs := map[byte]term.Styled{'A': term.Green.Of("bring back"), 'M': term.Plain.Of("restore   "), 'D': term.Red.Of("remove    ")}
	for _, step := range plan.Steps {
		verb, path := verbs[step[0]], step[2:]
		if slices.Contains(plan.Merged, path) {
			verb = term.Cyan.Of("merge     ")
		}
		a.out.Printf("  %s  %s\n", verb, path)
	}
	a.printLeft(plan.Left)
}

func (a *app) printLeft(left []string) {
	for _, line := range left {
		a.out.Printf("  %s  %s\n", term.Yellow.Of("leave     "), line)
	}
}
