package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/provider"
	"eki/backend/store"
)

// outlook is what it takes to say why runs wait. Reasons are worked out when asked for,
// so that a long queue costs the tick nothing.
type outlook struct {
	pass
	paused  bool
	problem error
}

func (e *Engine) outlook(ctx context.Context) (*outlook, error) {
	o := &outlook{}
	o.config, o.problem = e.Config.Current()
	queue, err := e.Store.Queue(ctx)
	if err != nil {
		return nil, err
	}
	o.paused = queue.Paused
	o.running, err = e.Store.Running(ctx)
	return o, err
}

// Explain returns runs as clients see them, each queued one saying what it waits for.
func (e *Engine) Explain(ctx context.Context, runs ...store.Run) (explained []api.Run, err error) {
	var o *outlook
	explained = make([]api.Run, len(runs))
	diskFull := sync.OnceValue(func() bool { return store.DiskFull(e.Home) })
	for i, run := range runs {
		explained[i] = run.Run
		explained[i].Waiting = run.Wait.V.Sentence(run.ID)
		if !run.State.Ended() && diskFull() {
			explained[i].Waiting = api.Wait{Kind: api.DiskWait, Detail: string(e.Home)}.Sentence(run.ID)
			continue
		}
		if run.State != api.Queued || run.Held() {
			continue
		}
		if o == nil {
			if o, err = e.outlook(ctx); err != nil {
				return nil, err
			}
		}
		wait, err := e.waitsFor(ctx, o, run)
		if err != nil {
			return nil, err
		}
		explained[i].Waiting = wait.Sentence(run.ID)
	}
	return explained, nil
}

func (e *Engine) waitsFor(ctx context.Context, o *outlook, run store.Run) (api.Wait, error) {
	line, inLine := e.lines.waitOf(run.ID)
	switch {
	case o.problem != nil:
		return api.Wait{Kind: api.ConfigWait, Detail: o.problem.Error()}, nil //nolint:nilerr // it is the answer
	case o.paused:
		return api.Wait{Kind: api.PauseWait}, nil
	case run.NotBefore == 0:
	case !inLine:
		return run.Wait.V, nil
	case line.Kind != "":
		return line, nil
	default:
		run.Wait.V = api.Wait{Kind: api.TurnWait}
	}
	if run.Thread != run.ID {
		if ahead, err := e.Store.Ahead(ctx, run.Run); err != nil || ahead != 0 {
			return api.Wait{Kind: api.ThreadWait, Run: ahead}, err
		}
	}
	if writer := o.writer(run.Checkout); run.Writes && writer != 0 {
		return api.Wait{Kind: api.CheckoutWait, Run: writer}, nil
	}
	if run.Lane == store.BackgroundLane {
		if verdict := e.gate(&o.pass); !verdict.Open {
			return api.Wait{Kind: api.GateWait, Detail: verdict.Holding}, nil
		}
	}
	if o.free(run.Lane) <= 0 {
		return api.Wait{Kind: api.SlotWait, Running: len(o.running)}, nil
	}
	if e.isAttached(run.Thread) {
		return api.Wait{Kind: api.TerminalWait}, nil
	}
	return run.Wait.V, nil
}

// isAttached tells a terminal from a worker on its way out by what `eki attach` writes in the lock.
func (e *Engine) isAttached(thread api.RunID) bool {
	if !e.isWatched(thread) {
		return false
	}
	holder, _ := os.ReadFile(e.Home.ThreadLock(thread))
	return string(holder) == api.AttachedMark
}

// Runs lists runs, newest first.
func (e *Engine) Runs(ctx context.Context, filter api.RunFilter) ([]api.Run, error) {
	runs, err := e.Store.Runs(ctx, filter)
	if err != nil {
		return nil, err
	}
	return e.Explain(ctx, runs...)
}

// Listing is Runs for a table.
func (e *Engine) Listing(ctx context.Context, limit int) (listing api.Listing, err error) {
	if listing.Lines, err = e.Store.Lines(ctx, limit); err == nil {
		listing.Waiting, err = e.waiting(ctx, api.RunFilter{Limit: limit})
	}
	return listing, err
}

// waiting says what each run that waits is waiting for.
func (e *Engine) waiting(ctx context.Context, filter api.RunFilter) (map[api.RunID]string, error) {
	if filter.States = []api.State{api.Queued}; store.DiskFull(e.Home) {
		filter.States = append(filter.States, api.Running)
	}
	runs, err := e.Runs(ctx, filter)
	waiting := make(map[api.RunID]string, len(runs))
	for _, run := range runs {
		waiting[run.ID] = run.Waiting
	}
	return waiting, err
}

// Detail returns one run in full.
func (e *Engine) Detail(ctx context.Context, id api.RunID) (api.RunDetail, error) {
	run, err := e.Store.Run(ctx, id)
	if err != nil {
		return api.RunDetail{}, err
	}
	request, requestErr := e.Store.Request(ctx, id)
	explained, err := e.Explain(ctx, run)
	if err = errors.Join(requestErr, err); err != nil {
		return api.RunDetail{}, err
	}
	return api.RunDetail{
		Run: explained[0], Text: request.Text, Command: request.Command, Withheld: request.Withheld,
		Checkpoint: run.Checkpoint.V, Folder: e.Home.RunDir(id),
	}, nil
}

// Status reports on the queue, the machine and the providers that this caller would get.
func (e *Engine) Status(ctx context.Context, caller api.Caller) (api.Status, error) {
	o, err := e.outlook(ctx)
	if err != nil {
		return api.Status{}, err
	}
	return e.status(ctx, o, e.Providers.Find(o.config, environ.ForAgent(caller.Env).Plain))
}

func (e *Engine) status(ctx context.Context, o *outlook, found []provider.Found) (_ api.Status, err error) {
	status := api.Status{Running: len(o.running), Paused: o.paused, EnginePID: os.Getpid(), Version: api.Version, Upgrading: e.isStaying()}
	if o.problem != nil {
		status.Problem = o.problem.Error()
	}
	var countErr error
	status.Gate = e.gateStatus(&o.pass)
	status.Queued, countErr = e.Store.CountQueued(ctx)
	status.Providers, err = e.Providers.WithUsage(ctx, o.config, found)
	return status, cmp.Or(countErr, err)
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
		settled.Unsuccessful, err = e.Explain(ctx, runs...)
	}
	return settled, err
}
