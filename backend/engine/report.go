package engine

import (
	"context"
	"os"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/provider"
	"eki/backend/store"
)

// Runs lists runs, newest first.
func (e *Engine) Runs(ctx context.Context, filter api.RunFilter) ([]api.Run, error) {
	runs, err := e.Store.Runs(ctx, filter)
	if err != nil {
		return nil, err
	}
	return e.Scheduler.Explain(ctx, runs...)
}

// Listing is Runs for a table.
func (e *Engine) Listing(ctx context.Context, limit int) (listing api.Listing, err error) {
	if listing.Lines, err = e.Store.Lines(ctx, limit); err != nil {
		return listing, err
	}
	filter := api.RunFilter{Limit: limit, States: []api.State{api.Queued}}
	if store.DiskFull(e.Home) {
		filter.States = append(filter.States, api.Running)
	}
	runs, err := e.Runs(ctx, filter)
	listing.Waiting = make(map[api.RunID]string, len(runs))
	for _, run := range runs {
		listing.Waiting[run.ID] = run.Waiting
	}
	return listing, err
}

// Detail returns one run in full.
func (e *Engine) Detail(ctx context.Context, id api.RunID) (api.RunDetail, error) {
	run, err := e.Store.Run(ctx, id)
	if err != nil {
		return api.RunDetail{}, err
	}
	request, err := e.Store.Request(ctx, id)
	if err != nil {
		return api.RunDetail{}, err
	}
	explained, err := e.Scheduler.Explain(ctx, run)
	if err != nil {
		return api.RunDetail{}, err
	}
	return api.RunDetail{
		Run: explained[0], Text: request.Text, Command: request.Command, Withheld: request.Withheld,
		Checkpoint: run.Checkpoint.V, Folder: e.Home.RunDir(id),
	}, nil
}

// Status reports on the queue, the machine and the providers that this caller would get.
func (e *Engine) Status(ctx context.Context, caller api.Caller) (api.Status, error) {
	settings, _ := e.Config.Current() // the status says what is wrong with it
	return e.status(ctx, settings, e.Providers.Find(settings, environ.ForAgent(caller.Env).Plain))
}

func (e *Engine) status(ctx context.Context, settings config.Config, found []provider.Found) (api.Status, error) {
	status, err := e.Scheduler.Status(ctx)
	if status.EnginePID, status.Version = os.Getpid(), api.Version; err == nil {
		status.Providers, err = e.Providers.WithUsage(ctx, settings, found)
	}
	return status, err
}

// ReadWindows brings the caller's usage windows up to date. It starts programs, so only a user's own
// `eki status` calls it: the menu shows what runs have reported.
func (e *Engine) ReadWindows(ctx context.Context, caller api.Caller) ([]api.Provider, error) {
	settings, err := e.Submitter.Settings()
	if err != nil {
		return nil, err
	}
	return e.Providers.ReadWindows(ctx, settings, environ.ForAgent(caller.Env).Plain)
}

// Settle returns when nothing more can run without the user.
func (e *Engine) Settle(ctx context.Context, span api.Span) (settled api.Settled, err error) {
	err = e.Await(ctx, 0, func() (bool, error) {
		busy, err := e.Store.Busy(ctx)
		return !busy, err
	})
	if err != nil {
		return settled, err
	}
	runs, err := e.Store.Unsuccessful(ctx, span.Since)
	if err == nil {
		settled.Unsuccessful, err = e.Scheduler.Explain(ctx, runs...)
	}
	return settled, err
}
