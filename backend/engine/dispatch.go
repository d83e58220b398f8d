package engine

import (
	"context"
	"errors"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/provider"
	"eki/backend/store"
)

// errMovedOn means that a run changed between the tick's reading it and acting on it.
var errMovedOn = errors.New("the run is no longer as it was read")

// updateQueued alters a run that is still as the tick saw it.
func updateQueued(ctx context.Context, tx *store.Tx, seen store.Run, change func(*store.Run) error) (store.Run, error) {
	return tx.Update(ctx, seen.ID, func(run *store.Run) error {
		if run.State != api.Queued || run.LastSeq != seen.LastSeq {
			return errMovedOn
		}
		return change(run)
	})
}

// changeQueued flushes nothing: after a power cut the tick decides again.
func (e *Engine) changeQueued(ctx context.Context, seen store.Run, change func(*store.Tx, *store.Run) error) error {
	return e.Store.WriteLightly(ctx, func(tx *store.Tx) error {
		_, err := updateQueued(ctx, tx, seen, func(run *store.Run) error { return change(tx, run) })
		return err
	})
}

// dispatch starts a ready run, or records why it cannot start.
func (e *Engine) dispatch(ctx context.Context, p *pass, run store.Run) error {
	if e.isWatched(run.Thread) {
		return nil
	}
	if run.Type == api.CommandRun || run.OnlyChecks() || run.Turn.V != nil {
		return e.start(ctx, p, run, e.Store.Write, func(*store.Run) {})
	}
	env, err := e.Store.Env(ctx, run.ID)
	if err != nil {
		return err
	}
	found, fresh := e.Providers.Recent(p.config, env)
	if !fresh {
		return errNotYet
	}
	choice, err := e.Providers.Choose(ctx, p.config, run, found)
	if err != nil {
		return err
	}
	if w := e.waitFor(p, run, choice); w.Kind != "" {
		return e.lineUp(ctx, p, run, env, choice.Route, w)
	}
	// The user may have been working in the program since its last reading.
	if run.Lane == store.BackgroundLane && e.Providers.RefreshWindows(ctx, p.config, choice.Found, env) != nil {
		return errNotYet
	}
	writes := choice.Writes(run)
	movesOn := run.Target.V.Type != "" && choice.Provider != run.Provider
	if choice.Provider != "" && !movesOn && (!writes || p.writer(run.Checkout) == 0) {
		return e.startRouted(ctx, p, run, choice)
	}
	err = e.changeQueued(ctx, run, func(tx *store.Tx, run *store.Run) error {
		e.lines.leave(run.ID)
		switch {
		case choice.Refusal != "":
			run.End(api.Failed, choice.Refusal)
		case movesOn:
			return tx.HandOff(ctx, run, choice.Route)
		default:
			run.Unpark()
			run.Writes = true // which keeps it from being ready until the checkout is free
		}
		return nil
	})
	if movesOn && choice.Provider != "" {
		proc.KillPoint("handed-off")
	}
	return err
}

func (e *Engine) startRouted(ctx context.Context, p *pass, run store.Run, choice provider.Choice) error {
	target := choice.Found.Target
	if e.tooSoon(p, choice.Provider) {
		if p.passed++; run.Lane == store.AskLane && p.passed < passedPerTick {
			return nil // an ask for another provider may pass
		}
		return errNotYet
	}
	// After a power cut, a program that has begun must not be taken for one that has not. A server is simply asked again.
	commit := e.Store.WriteLightly
	if target.Can().Resume {
		commit = e.Store.Write
	}
	return e.start(ctx, p, run, commit, func(run *store.Run) {
		choice.Assign(run)
		run.Target.V = target
		run.Log(api.RouteEvent, choice.Why)
		e.lines.leave(run.ID)
		e.stagger.note(choice.Provider, target)
	})
}
