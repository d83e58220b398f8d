package scheduler

import (
	"context"
	"errors"
	"time"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/machine"
	"eki/backend/store"
)

// A job that is over sooner is not worth a process that keeps the machine awake.
const awakeAfter = time.Second

// pass is one tick.
type pass struct {
	*view
	passed int           // runs that were routed and not started
	again  time.Duration // until the next tick, should nothing happen
}

// tick starts whatever can start. It does nothing slow. It returns how long
// until it should run again even if nothing happens: zero when no run waits.
func (s *Scheduler) tick(ctx context.Context) (again time.Duration, err error) {
	v, err := s.look(ctx, s.verdictNow)
	if err != nil {
		return 0, err
	}
	if len(v.running) == 0 && s.Workers.Retiring() {
		return 0, ErrReplaced
	}
	for _, run := range v.running {
		s.Workers.Supervise(run)
	}
	if v.queue.NextDue == 0 {
		s.lines.forget()
	}
	waiting := !v.queue.Paused && v.queue != (store.Queue{})
	if s.stayAwake(waiting || len(v.running) > 0); !waiting {
		return 0, nil
	}
	if err := s.Workers.Outdated(ctx); errors.Is(err, ErrReplaced) {
		return 0, err
	} else if err != nil || v.problem != nil {
		return recheck, nil //nolint:nilerr // it is for the user to mend
	}

	p := &pass{view: v, again: recheck}
	clockPutBack := time.Since(s.lastTick.Round(0)) < 0
	changed := v.config.Version() != s.configSeen || clockPutBack
	s.configSeen, s.lastTick = v.config.Version(), time.Now()
	if v.queue.NextDue != 0 {
		due := time.Until(time.UnixMilli(v.queue.NextDue))
		if due <= 0 || changed {
			return recheck, s.unpark(ctx, changed)
		}
		if again, err = s.callLines(ctx); err != nil {
			return 0, err
		}
		p.again = min(again, due)
	}
	// One lane's failure keeps no other from its turn.
	err = errors.Join(
		s.fill(ctx, p, store.AskLane, v.queue.Asks), s.fill(ctx, p, store.NowLane, v.queue.Now), s.fill(ctx, p, store.BackgroundLane, v.queue.Background))
	return p.again, err
}

// stayAwake covers what workers cannot: the gap between two runs, and the wait for a limit to reset.
func (s *Scheduler) stayAwake(working bool) {
	switch {
	case working && s.allowSleep == nil:
		s.allowSleep = machine.StayAwake(awakeAfter, environ.DaemonMarker+"="+string(s.Home))
	case !working && s.allowSleep != nil:
		s.allowSleep()
		s.allowSleep = nil
	}
}

// unpark's commit brings on the next tick.
func (s *Scheduler) unpark(ctx context.Context, all bool) error {
	return s.Store.WriteLightly(ctx, func(tx *store.Tx) error {
		if all {
			return tx.UnparkAll(ctx)
		}
		return tx.Unpark(ctx, time.Now())
	})
}

// errNotYet stops a lane until facts that are being fetched arrive, so that its order holds.
var errNotYet = errors.New("facts are on their way")

func (s *Scheduler) fill(ctx context.Context, p *pass, lane store.Lane, hasReady bool) error {
	for id := api.RunID(0); hasReady; {
		// What blocks a run that has nothing but its lane blocks them all, so none of them is read.
		wait, err := s.blocker(ctx, p.view, &store.Run{Lane: lane})
		if err != nil || wait.Kind != "" {
			return err
		}
		if id, err = s.Store.NextReady(ctx, lane, id); err != nil || id == 0 {
			return err
		}
		if err = s.dispatch(ctx, p, id); errors.Is(err, errNotYet) {
			break
		} else if err != nil && !errors.Is(err, errMovedOn) {
			return err
		}
	}
	return nil
}
