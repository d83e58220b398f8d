package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) discardCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "discard TASK...",
		Short:             "Set a task aside; its branch stays",
		Example:           "  eki discard i18n-04",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeTasks(),
		RunE:              a.action(eachTask(a.discard)),
	}
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "restore TASK...",
		Short:             "Bring back a discarded task",
		Example:           "  eki restore i18n-04",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeTasks(api.TaskDiscarded),
		RunE:              a.action(eachTask(a.restore)),
	}
}

func taskIDs(typed []string) (ids []string) {
	for _, id := range typed {
		ids = append(ids, taskID(id))
	}
	return ids
}

func eachTask(do func(ctx context.Context, id string) error) func(context.Context, []string) error {
	return func(ctx context.Context, ids []string) error {
		for _, id := range ids {
			if err := do(ctx, taskID(id)); err != nil {
				return err
			}
		}
		return nil
	}
}

func (a *app) discard(ctx context.Context, id string) error {
	result, err := a.client.Discard(ctx, id)
	if err == nil {
		a.out.Printf("%s %s; `eki restore %s` undoes that\n", term.Yellow.Of("discarded"), id, id)
		a.report(result)
	}
	return err
}

func (a *app) restore(ctx context.Context, id string) error {
	result, err := a.client.Restore(ctx, id, os.Environ())
	if err == nil {
		a.out.Printf("%s  %s\n", id, taskStateLabel(result.Task.State))
		a.report(result)
	}
	return err
}
