package tackle

import (
	"context"
	"slices"

	"eki/backend/api"
	"eki/backend/stack"
	"eki/backend/task"
)

// Tasks lists every task, each queued one saying what it waits for.
func (k *Tackler) Tasks(ctx context.Context, _ api.Empty) ([]api.Task, error) {
	tasks, err := k.Store.Tasks(ctx)
	stack.NewGraph(tasks).Measure(ctx, tasks)
	return k.explain(ctx, err, task.Views(tasks...)...)
}

// RecentTasks is Tasks without most of the past: only so many of the latest that are over.
func (k *Tackler) RecentTasks(ctx context.Context, latest int) (recent api.RecentTasks, err error) {
	var tasks []task.Task
	tasks, recent.Older, err = k.Store.RecentTasks(ctx, latest)
	stack.NewGraph(tasks).Measure(ctx, tasks)
	recent.Tasks, err = k.explain(ctx, err, task.Views(tasks...)...)
	return recent, err
}

// Task returns one task in full.
func (k *Tackler) Task(ctx context.Context, id string) (api.Task, error) {
	t, err := k.View(ctx, id)
	tasks, err := k.explain(ctx, err, t)
	return tasks[0], err
}

// explain asks the scheduler about the queued tasks, unless reading them has failed.
func (k *Tackler) explain(ctx context.Context, failed error, tasks ...api.Task) ([]api.Task, error) {
	if failed != nil || !slices.ContainsFunc(tasks, func(t api.Task) bool { return t.State == api.TaskQueued }) {
		return tasks, failed
	}
	runs, err := k.Queue.Runs(ctx, api.RunFilter{Type: api.TaskRun, States: []api.State{api.Queued}})
	queued := map[api.RunID]api.Run{}
	for _, run := range runs {
		queued[run.ID] = run
	}
	for i, t := range tasks {
		if run := queued[t.Run]; run.Waiting != "" && t.State == api.TaskQueued && t.WaitingOn == api.OnAI {
			tasks[i].Reason, tasks[i].Wait = "waiting: "+run.Waiting, run.Blocker
		}
	}
	return tasks, err
}
