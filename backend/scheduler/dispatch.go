package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/gate"
	"eki/backend/proc"
	"eki/backend/provider"
	"eki/backend/route"
	"eki/backend/store"
)

// Agents that start together race to refresh one login, and can sign each other out.
const startGap = 500 * time.Millisecond

// errMovedOn means that a run changed between the tick's reading it and acting on it.
var errMovedOn = errors.New("the run is no longer as it was read")

// commit is the store's Write or WriteLightly. The second does wherever, after a power cut, the tick can simply decide again.
type commit func(context.Context, func(*store.Tx) error) error

// update alters a run that is still as the tick saw it.
func (c commit) update(ctx context.Context, seen store.Run, change func(*store.Tx, *store.Run) error) (run store.Run, err error) {
	err = c(ctx, func(tx *store.Tx) error {
		run, err = tx.Update(ctx, seen.ID, func(run *store.Run) error {
			if run.State != api.Queued || run.LastSeq != seen.LastSeq {
				return errMovedOn
			}
			return change(tx, run)
		})
		return err
	})
	return run, err
}

func (s *Scheduler) updateLightly(ctx context.Context, seen store.Run, change func(*store.Tx, *store.Run) error) error {
	_, err := commit(s.Store.WriteLightly).update(ctx, seen, change)
	return err
}

// dispatch starts a run that nothing blocks, having routed it if it needs a provider.
func (s *Scheduler) dispatch(ctx context.Context, p *pass, id api.RunID) error {
	run, err := s.Store.Run(ctx, id)
	if err != nil {
		return err
	}
	if wait, err := s.blocker(ctx, p.view, &run); err != nil || wait.Kind != "" {
		return err
	}
	if run.Type == api.CommandRun || run.OnlyChecks() || run.Turn.V != nil {
		return s.start(ctx, p, run, s.Store.Write, func(*store.Run) {})
	}
	env, err := s.Store.Env(ctx, id)
	if err != nil {
		return err
	}
	found, fresh := s.Providers.Recent(p.config, env)
	if !fresh {
		return errNotYet
	}
	choice, err := s.Providers.Choose(ctx, p.config, run, found)
	if err != nil {
		return err
	}
	if wait := p.routedWait(run, choice); wait.Kind != "" {
		return s.lineUp(ctx, p, run, env, choice.Route, wait)
	}
	// The user may have been working in the program since its windows were last read.
	if run.Lane == store.BackgroundLane && s.Providers.RefreshWindows(ctx, p.config, choice.Found, env) != nil {
		return errNotYet
	}
	return s.follow(ctx, p, run, choice)
}

// routedWait is the route's own wait, or that of a background run whose model is not loaded and would not fit.
func (v *view) routedWait(run store.Run, choice provider.Choice) api.Wait {
	if choice.Waiting != "" {
		return api.Wait{Kind: api.ProviderWait, Detail: choice.Waiting}
	}
	if f := choice.Found; run.Lane == store.BackgroundLane && route.IsLocal(f.Provider) && !f.Loaded && !v.uses(f.Name) {
		if lacking := v.gate().Holds(cmp.Or(gate.Bytes(v.config.Provider[f.Name].MemoryGB), f.Bytes)); lacking != "" {
			return api.Wait{Kind: api.GateWait, Detail: lacking}
		}
	}
	return api.Wait{}
}

func (v *view) uses(provider string) bool {
	return slices.ContainsFunc(v.running, func(run store.Live) bool { return run.Provider == provider })
}

// follow acts on a choice that is no wait: it fails the run, hands it off or starts it.
func (s *Scheduler) follow(ctx context.Context, p *pass, run store.Run, choice provider.Choice) error {
	movesOn := run.Target.V.Type != "" && choice.Provider != run.Provider
	run.Writes = choice.Writes(run)
	wait, err := s.blocker(ctx, p.view, &run)
	if err != nil {
		return err
	}
	if choice.Refusal == "" && !movesOn && wait.Kind == "" {
		return s.startRouted(ctx, p, run, choice)
	}
	err = s.updateLightly(ctx, run, func(tx *store.Tx, stored *store.Run) error {
		s.lines.leave(run.ID)
		switch {
		case choice.Refusal != "":
			stored.End(api.Failed, choice.Refusal)
		case movesOn:
			return HandOff(ctx, tx, stored, choice.Route)
		default: // it turns out to need its checkout, which is not free
			stored.Unpark()
			stored.Writes = run.Writes
		}
		return nil
	})
	if movesOn && choice.Provider != "" {
		proc.KillPoint("handed-off")
	}
	return err
}

// HandOff ends a queued run, and queues a new one with the same request in its place.
func HandOff(ctx context.Context, tx *store.Tx, from *store.Run, to api.Route) error {
	request, err := tx.Request(ctx, from.ID)
	if err != nil {
		return err
	}
	request.Earlier = append(request.Earlier, from.ID)
	next := from.Successor()
	next.Provider, next.Why, next.Place = to.Provider, to.Why, from.Place
	next.Checkpoint, next.Demand.V.Avoid = from.Checkpoint, nil
	next.Secrets, from.Secrets = from.Secrets, ""
	if err := tx.Enqueue(ctx, &next, request); err != nil {
		return err
	}
	from.Next = next.ID
	from.End(api.HandedOff, fmt.Sprintf("%s took over as run %s", to.Provider, next.ID))
	return nil
}

func (s *Scheduler) startRouted(ctx context.Context, p *pass, run store.Run, choice provider.Choice) error {
	if left := startGap - time.Since(s.started[choice.Provider]); left > 0 && p.uses(choice.Provider) {
		p.again = min(p.again, left)
		if p.passed++; run.Lane == store.AskLane && p.passed < passedPerTick {
			return nil // an ask for another provider may pass
		}
		return errNotYet
	}
	// After a power cut, a session that has begun must not be taken for one that has not. A server is simply asked again.
	commit := s.Store.WriteLightly
	if choice.Found.Can().Resume {
		commit = s.Store.Write
	}
	return s.start(ctx, p, run, commit, func(run *store.Run) {
		choice.Assign(run)
		run.Target.V = choice.Found.Target
		run.Log(api.RouteEvent, choice.Why)
		s.lines.leave(run.ID)
		if choice.Found.Can().Process {
			s.started[choice.Provider] = time.Now()
		}
	})
}

// start claims a queued run for a worker.
func (s *Scheduler) start(ctx context.Context, p *pass, seen store.Run, commit commit, prepare func(*store.Run)) error {
	return s.Workers.Start(ctx, seen, func(mark func(*store.Run) error) (store.Run, error) {
		run, err := commit.update(ctx, seen, func(_ *store.Tx, run *store.Run) error {
			run.Claim()
			prepare(run)
			return mark(run)
		})
		if err == nil {
			p.running = append(p.running, store.Live{ID: run.ID, Lane: run.Lane, Provider: run.Provider, Checkout: run.Checkout, Writes: run.Writes})
		}
		return run, err
	})
}
