package scheduler

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"eki/backend/api"
	"eki/backend/store"
)

const (
	// A run in a line is called out of it. Should that never happen, it is routed again after this long.
	longestInLine = 24 * time.Hour
	// So many runs are passed over in one tick, so that sorting a long queue holds up no ask.
	passedPerTick = 64
)

// lines hold the parked runs that routing cannot tell apart, and only the first of each is routed again:
// if it still waits so do the rest, and if not the next is called. So a long line costs what one run does.
// They are a cache, which a new engine fills by routing every parked run once.
type lines struct {
	mu     sync.Mutex
	byKind map[string]*line
	byRun  map[api.RunID]*line // the parked, and the one of each line that has been called
}

type line struct {
	parked []api.RunID // oldest first
	called api.RunID
	wait   api.Wait  // a TurnWait while the line moves
	due    time.Time // by the wall clock, which goes on in sleep
}

// lineUp parks a run that routing has told to wait.
func (s *Scheduler) lineUp(ctx context.Context, p *pass, seen store.Run, env []string, choice api.Route, w api.Wait) error {
	err := s.updateLightly(ctx, seen, func(_ *store.Tx, run *store.Run) error {
		s.lines.join(run.ID, fmt.Sprint(run.Lane, env, choice.Likeness), w, lookAgain(choice))
		run.Why = choice.Why
		run.Park(w, time.Now().Add(longestInLine))
		return nil
	})
	if p.passed++; err == nil && p.passed >= passedPerTick {
		return errNotYet // the commits bring on the next tick
	}
	return err
}

// lookAgain is soon even when a reset is hours away, since another provider may appear meanwhile.
func lookAgain(choice api.Route) time.Time {
	wait := time.Until(choice.Until)
	if wait <= 0 {
		wait = recheck
	}
	return time.Now().Add(min(wait, time.Minute)).Round(0)
}

// callLines makes ready the first run of each line that is due, and returns how long it is until the next is.
func (s *Scheduler) callLines(ctx context.Context) (again time.Duration, err error) {
	for {
		var called []api.RunID
		if called, again = s.lines.call(time.Now()); len(called) == 0 {
			return again, nil
		}
		err := s.Store.WriteLightly(ctx, func(tx *store.Tx) error {
			for _, id := range called {
				if parked, err := tx.UnparkRun(ctx, id); err != nil {
					return err
				} else if !parked { // it has been cancelled or hurried
					s.lines.leave(id)
				}
			}
			return nil
		})
		if err != nil {
			s.configSeen = 0 // which has the next tick unpark everything
			return 0, err
		}
	}
}

func (all *lines) join(id api.RunID, kind string, w api.Wait, due time.Time) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKind == nil {
		all.byKind, all.byRun = map[string]*line{}, map[api.RunID]*line{}
	}
	all.remove(id)
	l := all.byKind[kind]
	if l == nil {
		l = &line{}
		all.byKind[kind] = l
	}
	at, _ := slices.BinarySearch(l.parked, id)
	l.parked, l.wait, l.due, all.byRun[id] = slices.Insert(l.parked, at, id), w, due, l
}

// leave sets a run's line moving, if it was in one.
func (all *lines) leave(id api.RunID) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.remove(id)
}

func (all *lines) remove(id api.RunID) {
	l := all.byRun[id]
	if l == nil {
		return
	}
	delete(all.byRun, id)
	if at, found := slices.BinarySearch(l.parked, id); found {
		l.parked = slices.Delete(l.parked, at, at+1)
	}
	l.called, l.wait, l.due = 0, api.Wait{Kind: api.TurnWait}, time.Time{}
}

// call takes the first run from each line that is due. Should nothing come of that one, as when it is
// cancelled or finds no slot, the line goes on by itself a little later.
func (all *lines) call(now time.Time) (called []api.RunID, again time.Duration) {
	all.mu.Lock()
	defer all.mu.Unlock()
	again = recheck
	for kind, l := range all.byKind {
		if left := l.due.Sub(now); left > 0 {
			again = min(again, left)
			continue
		}
		if l.called != 0 {
			delete(all.byRun, l.called)
			l.wait = api.Wait{Kind: api.TurnWait}
		}
		if len(l.parked) == 0 {
			delete(all.byKind, kind)
			continue
		}
		l.called, l.parked, l.due = l.parked[0], l.parked[1:], now.Add(recheck).Round(0)
		called = append(called, l.called)
	}
	return called, again
}

// Reconsider has every line routed again at the next tick, because a provider has changed.
func (s *Scheduler) Reconsider() {
	s.lines.mu.Lock()
	defer s.lines.mu.Unlock()
	for _, l := range s.lines.byKind {
		l.due = time.Time{}
	}
}

// forget is for when no run is parked.
func (all *lines) forget() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byKind, all.byRun = nil, nil
}

// waitOf says what a parked run waits for: its line knows better than its row.
func (all *lines) waitOf(run *store.Run) api.Wait {
	all.mu.Lock()
	defer all.mu.Unlock()
	if l := all.byRun[run.ID]; l != nil {
		return l.wait
	}
	return run.Wait.V
}

// heldByGate says why a line waits for the memory to load its model, if any does.
func (all *lines) heldByGate() string {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, l := range all.byKind {
		if l.wait.Kind == api.GateWait {
			return l.wait.Detail
		}
	}
	return ""
}
