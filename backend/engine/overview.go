package engine

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/machine"
)

// Overview is what the menu shows. It is asked for after every change, so it waits for no probe and reads little.
func (e *Engine) Overview(ctx context.Context, glance api.Glance) (v api.Overview, err error) {
	settings, _ := e.Config.Current() // the status says what is wrong with it
	var errs [6]error
	v.Status, errs[0] = e.status(ctx, settings, e.Providers.Last(settings, environ.ForAgent(glance.Env).Plain, glance.Probe))
	v.Active, errs[1] = e.oldest(ctx, api.Running)
	v.Next, errs[2] = e.oldest(ctx, api.Queued)
	v.Answered, errs[3] = e.Store.Answered(ctx, api.OverviewAnswers)
	v.ForUser, v.Tasks, errs[4] = e.Store.TasksForUser(ctx, api.OverviewTasks)
	v.Folders, errs[5] = e.recentFolders(ctx, environ.Get(glance.Env, "HOME"))
	return v, errors.Join(errs[:]...)
}

func (e *Engine) oldest(ctx context.Context, state api.State) ([]api.Run, error) {
	runs, err := e.Store.Oldest(ctx, state, api.OverviewRuns)
	if err != nil {
		return nil, err
	}
	return e.Scheduler.Explain(ctx, runs...)
}

// recentFolders looks at none of them: on a Mac that alone can raise a privacy prompt.
func (e *Engine) recentFolders(ctx context.Context, home string) ([]string, error) {
	folders, err := e.Store.Folders(ctx)
	folders = slices.DeleteFunc(folders, func(dir string) bool {
		return !filepath.IsAbs(dir) || dir == "/" || machine.Within(home, dir) || machine.Within(dir, string(e.Home))
	})
	return folders[:min(len(folders), api.OverviewFolders)], err
}
