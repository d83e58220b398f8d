package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/snapshot"
	"eki/backend/store"
)

// copies answers for what asks changed, from the copies that their workers made.
type copies struct {
	store *store.Store
	home  config.Home
}

func addUndoRoutes(mux *http.ServeMux, c copies) {
	mux.Handle("GET /runs/{id}/diff", serveRun(c.diff))
	mux.Handle("POST /runs/{id}/undo", serveRun(c.undo))
}

// open does not let a broken config stand in the way of an undo.
func (c copies) open() snapshot.Store {
	settings, err := config.Load(c.home)
	if err != nil {
		settings = config.Default()
	}
	return snapshot.Store{Home: c.home, Limits: settings.Undo}
}

// expireDaily is for the weeks without an ask. Otherwise each ask's worker sees to it.
func (c copies) expireDaily(ctx context.Context) {
	for {
		if settings, err := config.Load(c.home); err == nil { // the defaults may keep less than the user wants
			if err := (snapshot.Store{Home: c.home, Limits: settings.Undo}).Expire(); err != nil {
				slog.Error("expire copies", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(24 * time.Hour):
		}
	}
}

// inDetail adds what has become of a run's copies since it ended.
func (c copies) inDetail(detail func(context.Context, api.RunID) (api.RunDetail, error)) func(context.Context, api.RunID) (api.RunDetail, error) {
	return func(ctx context.Context, id api.RunID) (api.RunDetail, error) {
		run, err := detail(ctx, id)
		saved := run.Checkpoint
		if err != nil || saved == nil || saved.Copy == "" {
			return run, err
		}
		summary, err := snapshot.Store{Home: c.home}.Summary(saved.Copy)
		if saved.Expired = err != nil; !saved.Expired {
			saved.Changes, saved.Complete, saved.Undone = summary.Changes, summary.Finished, summary.Undone
			if len(saved.Changes) > 0 || !saved.Complete {
				saved.Recovery = "eki undo " + id.String()
			}
		}
		return run, nil
	}
}

// record is the name of the copies of a run whose agent is not at work.
func (c copies) record(ctx context.Context, id api.RunID) (string, error) {
	run, err := c.store.Latest(ctx, id)
	switch saved := run.Checkpoint.V; {
	case err != nil:
		return "", err
	case run.Type == api.TaskRun:
		return "", api.Refuse("run %s worked on a task's own branch; `eki review` shows it, and `eki discard` sets it aside", id)
	case run.Type == api.CommandRun:
		return "", api.Refuse("run %s is a plain command, and eki keeps no copy for those", id)
	case !run.State.Ended() && (saved != nil || run.Writes):
		return "", api.Refuse("run %s has not ended; `eki wait %[1]s` waits for it, and `eki cancel %[1]s` stops it", run.ID)
	case saved == nil:
		return "", api.Refuse("run %s has no saved files: eki saves a folder only as an agent starts to write in it", id)
	case saved.Copy == "":
		return "", api.Refuse("run %s is from before `eki undo`; `eki show %[1]s` gives the git command that brings its files back", id)
	default:
		return saved.Copy, nil
	}
}

func paths(which api.Selection) (paths []string) {
	for _, path := range which.Paths {
		paths = append(paths, string(path))
	}
	return paths
}

func refusal(id api.RunID, err error) error {
	if _, worded := errors.AsType[*api.Error](err); worded || err == nil {
		return err
	}
	return api.Refuse("run %s: %w", id, err)
}

func (c copies) diff(ctx context.Context, id api.RunID, which api.Selection) (diff api.Diff, err error) {
	name, err := c.record(ctx, id)
	if err == nil {
		diff.Patch, diff.Changes, err = c.open().Patch(ctx, name, paths(which))
	}
	return diff, refusal(id, err)
}

func (c copies) undo(ctx context.Context, id api.RunID, how api.Undo) (api.Undone, error) {
	name, err := c.record(ctx, id)
	if err != nil {
		return api.Undone{}, err
	}
	allow := func(scope snapshot.Scope, plan api.Undone) (bool, error) {
		running, err := c.store.Running(ctx)
		for _, run := range running {
			if run.Writes && scope.Overlaps(run.Checkout) {
				return false, api.Refuse("run %s is working in the same folder; `eki wait %[1]s` waits for it, and `eki cancel %[1]s` stops it", run.ID)
			}
		}
		agreed := slices.Sorted(slices.Values(how.Agreed))
		for _, step := range plan.Steps {
			if _, seen := slices.BinarySearch(agreed, step); how.Apply && !seen {
				return false, api.Refuse("the files have changed since that list, so nothing was done; run the command again")
			}
		}
		return how.Apply, err
	}
	undone, err := c.open().Undo(ctx, name, snapshot.Request{Paths: paths(how.Selection), Redo: how.Redo, Allow: allow})
	return undone, refusal(id, err)
}
