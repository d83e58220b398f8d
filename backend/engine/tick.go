package engine

import (
	"context"
	"errors"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
)

const (
	// Asks take no slot, but a script that queues hundreds must not start hundreds of agents.
	maxAsks = 16
	// How long a cancelled run's worker has to clear up before it is killed.
	cancelGrace = 20 * time.Second
)

// pass is what one tick knows.
type pass struct {
	config  config.Config
	running []store.Live
	passed  int // runs that were routed and not started
}

// free is how many more runs a lane may start.
func (p *pass) free(lane store.Lane) int {
	free := p.config.Parallel
	if lane == store.AskLane {
		free = max(free, maxAsks)
	}
	for _, run := range p.running {
		if (run.Lane == store.AskLane) == (lane == store.AskLane) {
			free--
		}
	}
	return free
}

// writer returns the run that has a checkout to itself, or zero.
func (p *pass) writer(checkout string) api.RunID {
	for _, run := range p.running {
		if run.Writes && run.Checkout == checkout {
			return run.ID
		}
	}
	return 0
}

// tick starts whatever can start. It does nothing slow. It returns how long
// until it should run again even if nothing happens: zero when no run waits.
func (e *Engine) tick(ctx context.Context) (again time.Duration, err error) {
	p := &pass{}
	if p.running, err = e.Store.Running(ctx); err != nil {
		return 0, err
	}
	if len(p.running) == 0 && e.isStaying() {
		return 0, ErrReplaced
	}
	for _, run := range p.running {
		e.supervise(run)
	}
	queue, err := e.Store.Queue(ctx)
	if err == nil {
		e.stayAwake(p, queue)
	}
	if err == nil && queue.NextDue == 0 {
		e.lines.forget()
	}
	if err != nil || queue.Paused || queue == (store.Queue{}) {
		return 0, err
	}
	var problem error
	p.config, problem = e.Config.Current()
	if problem = errors.Join(problem, e.Outdated(ctx)); errors.Is(problem, ErrReplaced) {
		return 0, ErrReplaced
	} else if problem != nil {
		return recheck, nil // each waiting run reports it
	}

	again = recheck
	clockPutBack := time.Since(e.lastPass.Round(0)) < 0
	changed := p.config.Version() != e.configSeen || clockPutBack
	e.configSeen, e.lastPass = p.config.Version(), time.Now()
	if queue.NextDue != 0 {
		due := time.Until(time.UnixMilli(queue.NextDue))
		if due <= 0 || changed {
			return again, e.unpark(ctx, changed)
		}
		if again, err = e.callLines(ctx); err != nil {
			return 0, err
		}
		again = min(again, due)
	}
	return again, e.fillLanes(ctx, p, queue)
}

func (e *Engine) supervise(run store.Live) {
	e.watch(run.Thread, nil)
	if run.Cancelling && run.Worker.Signal(syscall.SIGTERM) {
		time.AfterFunc(cancelGrace, func() { run.Worker.Signal(syscall.SIGKILL) })
	}
}

// unpark's commit brings on the next tick.
func (e *Engine) unpark(ctx context.Context, all bool) error {
	return e.Store.WriteLightly(ctx, func(tx *store.Tx) error {
		if all {
			return tx.UnparkAll(ctx)
		}
		return tx.Unpark(ctx, time.Now())
	})
}

func (e *Engine) fillLanes(ctx context.Context, p *pass, queue store.Queue) error {
	var errs []error
	if queue.Asks {
		errs = append(errs, e.fill(ctx, p, store.AskLane))
	}
	if queue.Now {
		errs = append(errs, e.fill(ctx, p, store.NowLane))
	}
	if queue.Background && e.hasRoom(p) {
		errs = append(errs, e.fill(ctx, p, store.BackgroundLane))
	}
	return errors.Join(errs...)
}

// errNotYet stops a lane until facts that are being fetched arrive, so that its order holds.
var errNotYet = errors.New("facts are on their way")

func (e *Engine) fill(ctx context.Context, p *pass, lane store.Lane) error {
	var id api.RunID
	for p.free(lane) > 0 {
		var err error
		if id, err = e.Store.NextReady(ctx, lane, id); err != nil || id == 0 {
			return err
		}
		run, err := e.Store.Run(ctx, id)
		if err == nil {
			err = e.dispatch(ctx, p, run)
		}
		if errors.Is(err, errNotYet) {
			return nil
		}
		if err != nil && !errors.Is(err, errMovedOn) {
			return err
		}
	}
	return nil
}
