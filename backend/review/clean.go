package review

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/machine"
)

// Clean lists the worktrees and raw logs that can go, and those that must stay. It removes those that the
// request names, if they still can go: the preview and the removal are one decision.
func (d Desk) Clean(ctx context.Context, how api.Cleaning) ([]api.Litter, error) {
	worktrees, _ := os.ReadDir(d.Home.Worktree("")) // missing until the first task
	ids := make([]string, len(worktrees))
	for i, worktree := range worktrees {
		ids[i] = worktree.Name()
	}
	tasks, err := d.Store.OpenTasks(ctx, ids...)
	if err != nil {
		return nil, err
	}
	found, inUse := make([]api.Litter, len(tasks)), map[api.RunID]bool{}
	var checking []string
	var looks errgroup.Group
	looks.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range tasks {
		over := t.State == api.TaskMerged || t.State == api.TaskDiscarded || t.State == api.TaskPromoted
		if inUse[t.Run] = !over; t.State.Live() || !over && !how.All {
			checking = append(checking, check.Folder(d.Home, t.Repo))
		}
		if _, err := os.Lstat(d.Home.Worktree(t.ID)); err == nil && !t.State.Live() && (over || how.All) {
			looks.Go(func() error { found[i] = d.cleanTask(ctx, t, how); return nil })
		}
	}
	_ = looks.Wait() // a failure is in its Kept
	found = slices.DeleteFunc(found, func(litter api.Litter) bool { return litter.Path == "" })
	found = append(found, check.Clean(d.Home, checking, how.Remove)...)
	logs, err := d.cleanLogs(ctx, how, inUse)
	if logs.Bytes > 0 {
		found = append(found, logs)
	}
	return found, err
}

func (d Desk) cleanTask(ctx context.Context, t api.Task, how api.Cleaning) api.Litter {
	path := d.Home.Worktree(t.ID)
	litter := api.Litter{Path: path, What: "worktree of " + t.ID + " (" + string(t.State) + ")", Bytes: machine.Size(path)}
	_, err := d.with(ctx, t.ID, func(it *item) error {
		return it.cleanWorktree(context.WithoutCancel(ctx), &litter, slices.Contains(how.Remove, path))
	})
	if err != nil {
		litter.Kept = err.Error()
	}
	return litter
}

// cleanLogs frees what agents printed, which the database has as events. A command's output is the only copy, and stays.
func (d Desk) cleanLogs(ctx context.Context, how api.Cleaning, inUse map[api.RunID]bool) (api.Litter, error) {
	logs := api.Litter{Path: d.Home.Path("runs")}
	logs.Removed = slices.Contains(how.Remove, logs.Path)
	runs, err := d.Store.AgentRunsEnded(ctx, time.Now().AddDate(0, 0, -how.Days))
	if err != nil {
		return logs, err
	}
	count := 0
	for _, run := range runs {
		if inUse[run.Run] {
			continue
		}
		before := logs.Bytes
		for attempt := 1; attempt <= run.Number; attempt++ {
			dir := d.Home.AttemptDir(run.Run, attempt)
			if logs.Bytes += machine.Size(dir); logs.Removed {
				if err := os.RemoveAll(dir); err != nil {
					return logs, err
				}
			}
		}
		if logs.Bytes > before {
			count++
		}
	}
	logs.What = "agents' raw logs, of runs over " + strconv.Itoa(how.Days) + " days old: " + strconv.Itoa(count)
	return logs, nil
}
