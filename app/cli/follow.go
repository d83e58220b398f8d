package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) followCommand() *cobra.Command {
	cmd := a.withJSON(&cobra.Command{
		Use:               "follow RUN",
		Short:             "Show a run's or a task's output until it ends",
		Long:              "Shows a run's output from its start until it ends. Ctrl-C leaves the run going.",
		Example:           "  eki follow 12\n  eki follow i18n-02\n  eki follow 12 --json    # an event a line",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(),
		RunE: a.runAction(func(ctx context.Context, id api.RunID) error {
			run, err := a.follower()(ctx, id)
			if err != nil {
				return err
			}
			return statusOf(run)
		}),
	})
	return a.alsoTasks(cmd, func(ctx context.Context, id string) error {
		t, err := a.followTask(ctx, id, 0, a.follower())
		if err == nil && !t.State.Finished() {
			return failed
		}
		return err
	})
}

// follower shows a run until it ends.
type follower func(context.Context, api.RunID) (api.Run, error)

func (a *app) follower() follower {
	if a.json {
		return a.followAsJSON
	}
	return (&runView{app: a}).follow
}

// followTask follows each of a task's runs that comes after seen, until the task needs the user, and says where it stands.
func (a *app) followTask(ctx context.Context, id string, seen api.RunID, follow follower) (api.Task, error) {
	for {
		t, err := a.awaitStart(ctx, id)
		if err != nil {
			return t, err
		}
		if t.Run == seen || t.Run == 0 || t.State.Live() && t.WaitingOn == api.OnMe {
			a.note("%s", joinFacts(t.ID+" is "+string(t.State), verdictLabel(t).Text, t.Branch, nextForTask(t)))
			if t.State.Live() && t.Reason != "" {
				a.note("%s", t.Reason)
			}
			return t, nil
		}
		run, err := follow(ctx, t.Run)
		if seen = run.ID; err != nil {
			return t, err
		}
	}
}

// awaitStart returns a task once it no longer waits for parents, or a check of its base, that can finish without the user.
func (a *app) awaitStart(ctx context.Context, id string) (t api.Task, err error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	look := func() {
		if t, err = a.client.Task(ctx, id); err != nil || t.State != api.TaskBlocked && t.Wait.Kind != api.BaseWait || t.WaitingOn != api.OnAI {
			stop()
		}
	}
	for look(); watching.Err() == nil; {
		if lost := a.client.Watch(watching, look); errors.Is(lost, api.ErrUnreachable) && watching.Err() == nil {
			return t, lost
		}
	}
	return t, cmp.Or(err, ctx.Err())
}

func (a *app) followAsJSON(ctx context.Context, id api.RunID) (api.Run, error) {
	run, err := a.client.Follow(ctx, id, func(event api.Event) error {
		return a.printJSON(struct {
			api.Event
			Data []byte `json:"data,omitempty"`
		}{event, event.Data})
	})
	if err == nil {
		err = a.printJSON(api.Event{Run: run.ID, Attempt: run.Attempt, At: *run.EndedAt, Kind: api.EndEvent, Ended: &run})
	}
	return run, err
}
