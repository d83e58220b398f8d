package worker

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"

	"golang.org/x/sync/errgroup"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/snapshot"
	"eki/backend/store"
)

func (a *runner) copies(settings config.Config) snapshot.Store {
	return snapshot.Store{Home: a.home, Limits: settings.Undo, Env: a.request.Env}
}

// protect lets a writing agent change only what can be brought back. The files are copied while
// the agent starts up, and it gets its prompt only once req.Ready has returned.
func (a *runner) protect(ctx context.Context, setup agentSetup, req *agentkit.Request) error {
	copies := a.copies(setup.config)
	scope, err := copies.ScopeOf(req.Dir, environ.Get(setup.env, "HOME"), req.Sandbox.Hidden)
	if err != nil {
		return err
	}
	checkpoint, lost := a.earlierCheckpoint(copies)
	files, err := copies.Begin(ctx, checkpoint.Copy, scope)
	if err != nil {
		return fmt.Errorf("%w, then `eki retry %s`", err, a.run.ID)
	}
	confined := setup.config.Provider[a.run.Provider].Sandboxed()
	if err := a.confine(req.Sandbox, scope, files.ReadOnly(), confined); err != nil {
		files.Close()
		return err
	}
	var saving errgroup.Group
	req.Ready = saving.Wait
	saving.Go(func() error {
		summary, err := files.Save(ctx)
		if files.Close(); err != nil {
			return fmt.Errorf("%w, then `eki retry %s`", err, a.run.ID)
		}
		proc.KillPoint("saved")
		if checkpoint.LeftOut = slices.Concat(lost, summary.NotSaved); !confined {
			checkpoint.LeftOut = append(checkpoint.LeftOut, "anything outside "+scope.Root+" (the agent has no sandbox)")
		}
		go expire(copies) // it can be cut off anywhere
		return a.keepCheckpoint(ctx, checkpoint, summary)
	})
	return nil
}

// earlierCheckpoint is the one that serves every attempt at the request, through hand-offs.
// lost is a line for its LeftOut, if its record no longer covers them all.
func (a *runner) earlierCheckpoint(copies snapshot.Store) (checkpoint api.Checkpoint, lost []string) {
	const line = "the files as its first attempt found them (eki has no copy any more)"
	if a.run.Checkpoint.V != nil {
		checkpoint = *a.run.Checkpoint.V
		if _, err := copies.Summary(checkpoint.Copy); err != nil || slices.Contains(checkpoint.LeftOut, line) {
			lost = []string{line}
		}
	}
	if checkpoint.Copy == "" { // not the id alone, which a new database would use again
		checkpoint.Copy = fmt.Sprintf("%s-%.8s", a.run.ID, rand.Text())
	}
	return checkpoint, lost
}

func expire(copies snapshot.Store) {
	if err := copies.Expire(); err != nil {
		slog.Error("expire copies", "error", err)
	}
}

// confine opens the whole scope to the agent, but for what has no copy.
func (a *runner) confine(sandbox *agentkit.Sandbox, scope snapshot.Scope, unsaved []string, confined bool) error {
	if len(unsaved) > 0 && !confined {
		return fmt.Errorf("%s is too large to save or cannot be read, and %s has no sandbox to keep it from being changed; "+
			"move it away, turn the sandbox on, or raise the limits under [undo] in config.toml, then `eki retry %s`", unsaved[0], a.run.Provider, a.run.ID)
	}
	for _, path := range unsaved {
		a.note("%s is too large to save or cannot be read, so it is read-only for this run", path)
	}
	if sandbox.Workspace, sandbox.ReadOnly = scope.Root, slices.Concat(sandbox.ReadOnly, unsaved); scope.OuterDir != "" {
		sandbox.ReadOnly = append(sandbox.ReadOnly, scope.OuterDir)
	}
	return nil
}

// recordChanges lists what the turn changed. It also runs after a cancel, and for a worker that died.
func (a *runner) recordChanges(ctx context.Context, settings config.Config) {
	checkpoint := a.run.Checkpoint.V
	if checkpoint == nil || checkpoint.Copy == "" || checkpoint.Complete {
		return
	}
	ctx = context.WithoutCancel(ctx)
	copies := a.copies(settings)
	summary, err := copies.Finish(ctx, checkpoint.Copy)
	if err == nil {
		err = a.keepCheckpoint(ctx, *checkpoint, summary)
	}
	if err != nil {
		a.note("could not list what changed: %v; `eki diff %s` tries again", err, a.run.ID)
	}
}

func (a *runner) keepCheckpoint(ctx context.Context, checkpoint api.Checkpoint, summary snapshot.Summary) error {
	checkpoint.Root, checkpoint.Changes, checkpoint.Complete = summary.Root, summary.Changes, summary.Finished
	a.run.Checkpoint.V = &checkpoint
	return a.update(ctx, func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Checkpoint.V = &checkpoint
		return nil
	})
}
