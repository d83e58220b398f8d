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
	"eki/backend/stack"
	"eki/backend/task"
)

// Clean lists the worktrees and raw logs that can go, and those that must stay. It removes those that the
// request names, if they still can go: the preview and the removal are one decision.
func (r Reviews) Clean(ctx context.Context, how api.Cleaning) ([]api.Litter, error) {
	worktrees, _ := os.ReadDir(r.Home.Worktree("")) // missing until the first task
	ids := make([]string, len(worktrees))
	for i, worktree := range worktrees {
		ids[i] = worktree.Name()
	}
	tasks, err := r.Store.OpenTasks(ctx, ids...)
	if err != nil {
		return nil, err
	}
	found, inUse := make([]api.Litter, len(tasks)), map[api.RunID]bool{}
	var checking []string
	var looks errgroup.Group
	looks.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range tasks {
		over := t.State == api.TaskMerged || t.State == api.TaskDiscarded || t.State == api.TaskPromoted
		if inUse[t.Run] = !over; t.State.Live() || !over && !how.All && !isGone(t.Repo) {
			checking = append(checking, check.Folder(r.Home, t.Repo))
		}
		if _, err := os.Lstat(r.Home.Worktree(t.ID)); err != nil || t.State.Live() {
			continue
		}
		if over || how.All || isGone(t.Repo) && t.State != api.TaskQuestion {
			looks.Go(func() error { found[i] = r.cleanTask(ctx, t, how); return nil })
		}
	}
	_ = looks.Wait() // a failure is in its Kept
	found = slices.DeleteFunc(found, func(litter api.Litter) bool { return litter.Path == "" })
	branches, err := r.cleanBranches(ctx, how, found)
	if err != nil {
		return found, err
	}
	found = append(found, branches...)
	found = append(found, check.Clean(r.Home, checking, how.Remove)...)
	logs, err := r.cleanLogs(ctx, how, inUse)
	if logs.Bytes > 0 {
		found = append(found, logs)
	}
	return found, err
}

func (r Reviews) cleanTask(ctx context.Context, t task.Task, how api.Cleaning) api.Litter {
	path := r.Home.Worktree(t.ID)
	litter := api.Litter{Path: path, What: "worktree of " + t.ID + " (" + string(t.State) + ")", Bytes: machine.Size(path)}
	var err error
	if remove := slices.Contains(how.Remove, path); isGone(t.Repo) {
		err = r.cleanOrphan(ctx, t.ID, &litter, remove)
	} else {
		_, err = stack.With(ctx, r.Flow, t.ID, func(ctx context.Context, b *stack.Branch) error { return r.cleanWorktree(ctx, b, &litter, remove) })
	}
	if err != nil {
		litter.Kept = err.Error()
	}
	return litter
}

// cleanLogs frees what agents printed, which the database has as events. A command's output is the only copy, and stays.
func (r Reviews) cleanLogs(ctx context.Context, how api.Cleaning, inUse map[api.RunID]bool) (api.Litter, error) {
	logs := api.Litter{Path: r.Home.Path("runs")}
	logs.Removed = slices.Contains(how.Remove, logs.Path)
	runs, err := r.Store.AgentRunsEnded(ctx, time.Now().AddDate(0, 0, -how.Days))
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
			dir := r.Home.AttemptDir(run.Run, attempt)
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
