package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) editCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "edit TASK",
		Short: "Open a task's task.md in your editor",
		Long: `Opens task.md in $VISUAL or $EDITOR. The next attempt at the task uses what you save,
and eki never overwrites it.`,
		Example:           "  eki edit i18n-02",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTasks(),
		RunE:              a.action(func(ctx context.Context, args []string) error { return a.edit(ctx, taskID(args[0])) }),
	}
}

func (a *app) edit(ctx context.Context, id string) error {
	path, err := a.client.TaskFile(ctx, id)
	if err != nil {
		return err
	}
	for {
		if err := editFiles("", path); err != nil {
			return err
		}
		t, err := a.client.RereadTask(ctx, id)
		if err == nil {
			a.reportEdit(t)
			return nil
		}
		if !a.canAsk() {
			return fmt.Errorf("%w\nYour text is saved, but is not in force until that is put right", err)
		}
		a.err.Printf("%s\n", err)
		if line, ok := a.readLine("Your text is saved, but cannot be used. Edit it again? [Y/n]"); !ok || strings.HasPrefix(strings.ToLower(line), "n") {
			return failed
		}
	}
}

func (a *app) reportEdit(t api.Task) {
	after := ""
	if len(t.After) > 0 {
		after = "after " + strings.Join(t.After, ", ")
	}
	a.out.Printf("%s: %s\n", t.ID, joinFacts(t.Title, after))
	switch {
	case t.State == api.TaskRunning:
		a.note("the attempt under way has the old text; `eki cancel %[1]s` and `eki retry %[1]s` start again with the new", t.ID)
	case t.Attempts > 0 && !t.State.Live() && t.State != api.TaskMerged && t.State != api.TaskDiscarded:
		a.note("its work was done from the old text; `eki retry %[1]s` starts again with the new, and `eki rework %[1]s TEXT` goes on from that work", t.ID)
	}
}
