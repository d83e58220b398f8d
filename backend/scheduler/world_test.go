package scheduler

import (
	"context"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/machine"
	"eki/backend/provider"
	"eki/backend/route"
	"eki/backend/store"
)

// world is a running scheduler on a real store and real routing, in a bubble with its own clock.
// It stands in for the workers, the sensors and the probes.
type world struct {
	*Scheduler
	*provider.Roster
	t *testing.T

	onBattery, attached atomic.Bool
	ticks, routings     atomic.Int64
}

func inWorld(t *testing.T, settings string, test func(*world)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		w, home := &world{t: t}, config.Home(t.TempDir())
		w.check(os.WriteFile(home.ConfigFile(), []byte(settings), 0o600))
		db, err := store.Prepare(t.Context(), home, nil)
		w.check(err)
		w.Roster = provider.NewRoster(db, nil, nil)
		w.Scheduler = New(Parts{Home: home, Store: db, Config: &config.Source{Home: home}, Workers: w, Providers: w, Sensors: w.sensors, Announce: func() {}})
		db.OnChange = func(store.Change) { w.Wake() }
		go w.Run(t.Context(), func() bool { return w.ticks.Add(1) > 0 }) //nolint:errcheck // it is never replaced
		t.Cleanup(func() { db.Close() })
		test(w)
	})
}

func (w *world) Supervise(store.Live)           {}
func (w *world) Retiring() bool                 { return false }
func (w *world) Outdated(context.Context) error { return nil }

func (w *world) Start(_ context.Context, _ store.Run, claim func(func(*store.Run) error) (store.Run, error)) error {
	_, err := claim(func(*store.Run) error { return nil })
	return err
}

func (w *world) Occupant(thread api.RunID) api.WaitKind {
	if thread == 1 && w.attached.Load() {
		return api.TerminalWait
	}
	return ""
}

func (w *world) Recent(config.Config, []string) (found []provider.Found, fresh bool) {
	w.routings.Add(1)
	for _, kind := range []agentkit.Type{agentkit.Claude, agentkit.Codex} {
		found = append(found, provider.Found{Name: string(kind), Type: kind, Cost: api.SubscriptionCost, Target: store.Target{Type: kind}})
	}
	return found, true
}

func (w *world) sensors(string) machine.Reading {
	reading := machine.Reading{At: time.Now()}
	if w.onBattery.Load() {
		reading.Power.Source = machine.Battery
	}
	return reading
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// write commits, and lets the scheduler do all that it will without time passing.
func (w *world) write(change func(context.Context, *store.Tx) error) {
	w.t.Helper()
	w.check(w.Store.WriteLightly(w.t.Context(), func(tx *store.Tx) error { return change(w.t.Context(), tx) }))
	synctest.Wait()
}

func (w *world) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func command(lane store.Lane) store.Run { return store.Run{Type: api.CommandRun, Lane: lane} }

// ask is a request for code, which writes in its checkout if it has one.
func ask(to, checkout string, thread api.RunID) store.Run {
	run := store.Run{Type: api.AskRun, Lane: store.AskLane, Checkout: checkout, Thread: thread}
	run.Demand.V = store.Demand{Intent: route.Known("a test", api.NeedsTools), To: to}
	return run
}

func (w *world) queue(runs ...store.Run) {
	w.write(func(ctx context.Context, tx *store.Tx) (err error) {
		for i := 0; i < len(runs) && err == nil; i++ {
			err = tx.Enqueue(ctx, &runs[i], store.Request{})
		}
		return err
	})
}

func (w *world) change(id api.RunID, change func(*store.Run)) {
	w.write(func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Update(ctx, id, func(run *store.Run) error { change(run); return nil })
		return err
	})
}

func (w *world) finish(id api.RunID) { w.change(id, func(run *store.Run) { run.End(api.Done, "") }) }

func (w *world) pause(paused bool) {
	w.write(func(ctx context.Context, tx *store.Tx) error { return tx.SetPaused(ctx, paused) })
}

func (w *world) limit(name string, d time.Duration) {
	w.write(func(ctx context.Context, tx *store.Tx) error {
		return tx.CoolDown(ctx, name, "at its limit", time.Now().Add(d))
	})
}

// states gives, from run 1 on, what each queued run is said to wait for, and the state of any other.
func (w *world) states() (states []string) {
	runs, err := w.Store.Runs(w.t.Context(), api.RunFilter{})
	w.check(err)
	explained, err := w.Explain(w.t.Context(), runs...)
	w.check(err)
	for _, run := range slices.Backward(explained) {
		if run.State != api.Queued {
			run.Waiting = string(run.State)
		}
		states = append(states, run.Waiting)
	}
	return states
}

func (w *world) expect(want ...string) {
	w.t.Helper()
	if got := w.states(); !slices.Equal(got, want) {
		w.t.Fatalf("got %q, want %q", got, want)
	}
}
