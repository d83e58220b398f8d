package scheduler

import (
	"cmp"
	"context"
	"sync"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/gate"
	"eki/backend/store"
)

// Asks take no slot, but a script that queues hundreds must not start hundreds of agents.
const maxAsks = 16

// view is the facts that one tick, or one client's question, goes by.
type view struct {
	config  config.Config
	problem error // with the config
	queue   store.Queue
	running []store.Live
	gate    func() gate.Verdict
}

// look returns a view even if the store cannot be read. judge is called at most once, and only if the gate matters.
func (s *Scheduler) look(ctx context.Context, judge func(*view) gate.Verdict) (v *view, err error) {
	v = &view{gate: sync.OnceValue(func() gate.Verdict { return judge(v) })}
	v.config, v.problem = s.Config.Current()
	if v.running, err = s.Store.Running(ctx); err == nil {
		v.queue, err = s.Store.Queue(ctx)
	}
	return v, err
}

// blocker says what keeps a queued run from starting. The tick starts no run that has one, and clients are told no other.
// Routing comes after it, and parks a run that it makes wait.
func (s *Scheduler) blocker(ctx context.Context, v *view, run *store.Run) (api.Wait, error) {
	switch {
	case run.Held():
		return run.Wait.V, nil
	case v.problem != nil:
		return api.Wait{Kind: api.ConfigWait, Detail: v.problem.Error()}, nil //nolint:nilerr // it is the answer
	case v.queue.Paused:
		return api.Wait{Kind: api.PauseWait}, nil
	}
	var parked api.Wait
	if run.NotBefore != 0 {
		if parked = s.lines.waitOf(run); parked.Kind != api.TurnWait {
			return parked, nil
		}
	}
	if run.Thread != run.ID {
		if ahead, err := s.Store.Ahead(ctx, run.Run); err != nil || ahead != 0 {
			return api.Wait{Kind: api.ThreadWait, Run: ahead}, err
		}
	}
	switch writer := v.writer(run.Checkout); {
	case run.Writes && writer != 0:
		return api.Wait{Kind: api.CheckoutWait, Run: writer}, nil
	case run.Lane == store.BackgroundLane && !v.gate().Open:
		return api.Wait{Kind: api.GateWait, Detail: v.gate().Holding}, nil
	case v.freeSlots(run.Lane) <= 0:
		return api.Wait{Kind: api.SlotWait, Running: len(v.running)}, nil
	}
	return api.Wait{Kind: cmp.Or(s.Workers.Occupant(run.Thread), parked.Kind)}, nil
}

func (v *view) freeSlots(lane store.Lane) int {
	free := v.config.Parallel
	if lane == store.AskLane {
		free = max(free, maxAsks)
	}
	for _, run := range v.running {
		if (run.Lane == store.AskLane) == (lane == store.AskLane) {
			free--
		}
	}
	return free
}

// writer returns the run that has a checkout to itself, or zero.
func (v *view) writer(checkout string) api.RunID {
	for _, run := range v.running {
		if run.Writes && run.Checkout == checkout {
			return run.ID
		}
	}
	return 0
}

// Explain returns runs as clients see them, each queued one saying what it waits for.
// That is worked out only now, so a long queue costs the tick nothing.
func (s *Scheduler) Explain(ctx context.Context, runs ...store.Run) ([]api.Run, error) {
	look := sync.OnceValues(func() (*view, error) { return s.look(ctx, s.awaitVerdict) })
	diskFull := sync.OnceValue(func() bool { return store.DiskFull(s.Home) })
	explained := make([]api.Run, len(runs))
	for i := range runs {
		run, wait := &runs[i], api.Wait{}
		switch {
		case run.State.Ended():
		case diskFull(): // which stops no start: a worker waits for space itself
			wait = api.Wait{Kind: api.DiskWait, Detail: string(s.Home)}
		case run.State == api.Queued:
			v, err := look()
			if err == nil {
				wait, err = s.blocker(ctx, v, run)
			}
			if err != nil {
				return nil, err
			}
		}
		if wait.Kind == "" || wait.Kind == api.ExitWait {
			wait = run.Wait.V // it is about to be routed again, most likely to the same wait
		}
		explained[i] = run.Run
		explained[i].Blocker, explained[i].Waiting = wait, wait.Sentence(run.ID)
	}
	return explained, nil
}

// Status reports on the queue and the gate. The gate is filled in even if the store cannot be read.
func (s *Scheduler) Status(ctx context.Context) (status api.Status, err error) {
	v, err := s.look(ctx, s.awaitVerdict)
	status = api.Status{Running: len(v.running), Paused: v.queue.Paused, Gate: v.gate().Gate, Upgrading: s.Workers.Retiring()}
	if v.problem != nil {
		status.Problem = v.problem.Error()
	}
	if lacking := s.lines.heldByGate(); status.Gate.Open && lacking != "" {
		status.Gate.Open, status.Gate.Holding = false, lacking
	}
	if err == nil {
		status.Queued, err = s.Store.CountQueued(ctx)
	}
	return status, err
}
