package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) waitCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "wait [RUN|TASK...]",
		Short: "Wait for runs or tasks to end",
		Long: `Waits for the given runs and tasks or, with none, until nothing more can run without you.
Exits 0 only if every run that it waited for is done, and every task has finished its work.
--json lists them as they ended; with none given, it lists the runs that were not done.`,
		Example:           "  eki wait 12 i18n-02\n  eki wait && say finished",
		ValidArgsFunction: a.completeRuns(api.Queued, api.Running),
		RunE: a.action(func(ctx context.Context, args []string) error {
			w := waiter{app: a, ended: []any{}}
			if err := w.waitFor(ctx, args); err != nil {
				return err
			}
			if a.json {
				return cmp.Or(a.printJSON(w.ended), w.status)
			}
			return w.status
		}),
	})
}

// waiter is one `eki wait`.
type waiter struct {
	*app
	ended  []any // runs and tasks
	status error
	held   string // what the last run waited for
}

func (w *waiter) waitFor(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if err := w.waitForOne(ctx, id); err != nil {
			return err
		}
	}
	if len(ids) > 0 {
		return nil
	}
	settled, err := w.client.Settle(ctx)
	if err == nil {
		err = w.reportTasks(ctx)
	}
	for _, run := range settled.Unsuccessful {
		w.add(run)
	}
	return err
}

func (w *waiter) waitForOne(ctx context.Context, typed string) error {
	wait := func(ctx context.Context, id api.RunID) (api.Run, error) {
		return w.client.Wait(ctx, id, (&runView{app: w.app}).show)
	}
	if isTaskID(typed) {
		t, err := w.followTask(ctx, taskID(typed), 0, wait)
		if w.ended = append(w.ended, t); !t.State.Finished() {
			w.status = failed
		}
		return err
	}
	id, err := api.ParseRunID(typed)
	if err != nil {
		return err
	}
	run, err := wait(ctx, id)
	if err == nil {
		w.add(run)
	}
	return err
}

func (w *waiter) add(run api.Run) {
	if w.ended = append(w.ended, run); run.State != api.Done {
		if run.Waiting == "" || run.Waiting != w.held { // a held batch has one reason
			w.reportEnd(run)
		}
		w.status, w.held = failed, run.Waiting
	}
}
