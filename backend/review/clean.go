package review

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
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
	var looks errgroup.Group
	looks.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range tasks {
		over := t.State == api.TaskMerged || t.State == api.TaskDiscarded || t.State == api.TaskPromoted
		inUse[t.Run] = !over
		if _, err := os.Lstat(d.Home.Worktree(t.ID)); err == nil && !t.State.Live() && (over || how.All) {
			looks.Go(func() error { found[i] = d.cleanTask(ctx, t, how); return nil })
		}
	}
	_ = looks.Wait() // a failure is in its Kept
	found = slices.DeleteFunc(found, func(litter api.Litter) bool { return litter.Path == "" })
	logs, err := d.cleanLogs(ctx, how, inUse)
	if logs.Bytes > 0 {
		found = append(found, logs)
	}
	return found, err
}

func (d Desk) cleanTask(ctx context.Context, t api.Task, how api.Cleaning) api.Litter {
	path := d.Home.Worktree(t.ID)
	litter := api.Litter{Path: path, What: "worktree of " + t.ID + " (" + string(t.State) + ")", Bytes: measure(path)}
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
			if logs.Bytes += measure(dir); logs.Removed {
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

func measure(root string) (bytes int64) {
	for file := range filesUnder(root) {
		bytes += file.Size()
	}
	return bytes
}

// filesUnder passes over what cannot be read.
func filesUnder(root string) iter.Seq[fs.FileInfo] {
	return func(yield func(fs.FileInfo) bool) {
		_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, unread error) error {
			if unread == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil && !yield(info) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}
