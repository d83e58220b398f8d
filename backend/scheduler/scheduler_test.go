package scheduler

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"eki/backend/api"
	"eki/backend/store"
)

const running, done = "running", "done"

func TestEachWaitIsToldUntilItEnds(t *testing.T) {
	inWorld(t, "parallel = 1", func(w *world) {
		const slot, battery = "a free slot (2 running)", "room: on battery; `eki hurry 6` runs it anyway"
		w.onBattery.Store(true)
		w.queue(ask("claude", "/repo", 0), ask("claude", "", 1), ask("codex", "/repo", 0), command(store.NowLane), command(store.NowLane), command(store.BackgroundLane))
		w.expect(running, "run 1, which comes before it in its thread", "run 1, which is working in the same checkout", running, slot, battery)
		w.attached.Store(true)
		w.finish(1)
		w.finish(4)
		w.expect(done, "its session, which is open in a terminal", running, done, running, battery)
		w.onBattery.Store(false)
		w.pass(recheck)
		w.expect(done, "its session, which is open in a terminal", running, done, running, slot)
		w.attached.Store(false)
		w.finish(5)
		w.expect(done, running, running, done, done, running)
	})
}

func TestAPauseOrABrokenConfigStopsEverythingButIsNoHold(t *testing.T) {
	inWorld(t, "parallel = 0", func(w *world) {
		w.queue(command(store.NowLane), command(store.NowLane))
		hold := api.Wait{Kind: api.BudgetHold, USD: 5}
		w.change(2, func(run *store.Run) { run.Hold(hold) })
		w.expect("a working config: "+w.Home.ConfigFile()+": parallel is 0; set it between 1 and 256", hold.Sentence(2))
		w.pause(true)
		w.check(os.Remove(w.Home.ConfigFile()))
		w.pass(time.Hour)
		w.expect("the queue is paused; `eki resume` lets it go on", hold.Sentence(2))
		w.pause(false)
		w.expect(running, hold.Sentence(2))
	})
}

func TestOneAgentsStartsAreSpacedAndAnotherMayPass(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.queue(ask("claude", "", 0), ask("claude", "", 0), ask("codex", "", 0))
		w.pass(startGap - time.Millisecond)
		w.expect(running, "", running)
		w.pass(time.Millisecond)
		w.expect(running, running, running)
	})
}

func TestARunWhoseProviderIsLimitedIsHandedOff(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.queue(ask("", "", 0))
		w.limit("claude", time.Hour)
		w.change(1, (*store.Run).Requeue)
		w.expect("handed_off", running)
		if next, err := w.Store.Latest(t.Context(), 1); err != nil || next.Provider != "codex" || next.Place != 1 {
			t.Errorf("it went to %+v (%v)", next, err)
		}
	})
}

func TestALineCostsWhatOneRunDoesAndMovesAtTheReset(t *testing.T) {
	inWorld(t, "", func(w *world) {
		const length = 3 * passedPerTick
		w.limit("claude", 30*time.Minute)
		w.queue(slices.Repeat([]store.Run{ask("claude", "", 0)}, length)...)
		w.pass(30*time.Minute - time.Second)
		if states := slices.Compact(w.states()); len(states) != 1 || !strings.HasSuffix(states[0], "at its limit") || w.routings.Load() > length+31 {
			t.Fatalf("after %d routings: %q", w.routings.Load(), states)
		}
		w.pass(time.Second)
		if first := w.states()[0]; first != running {
			t.Fatalf("at the reset, the first is %q", first)
		}
		w.pass(maxAsks * startGap)
		w.expect(append(slices.Repeat([]string{running}, maxAsks), slices.Repeat([]string{"a free slot (16 running)"}, length-maxAsks)...)...)
	})
}

func TestNothingTicksWhileNothingWaits(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.queue(command(store.NowLane))
		before := w.ticks.Load()
		if w.pass(24 * time.Hour); w.ticks.Load() != before {
			t.Errorf("%d ticks", w.ticks.Load()-before)
		}
	})
}

// The query for ready runs passes over some that blocker never sees, so the two have to agree.
func TestARunThatStaysQueuedAlwaysSaysWhy(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inWorld(t, "parallel = 2", func(w *world) {
				random := rand.New(rand.NewPCG(seed, 0))
				pick := func(words ...string) string { return words[random.IntN(len(words))] }
				w.queue(ask("", "", 0))
				for range 60 {
					states := w.states()
					switch at := random.IntN(len(states)); pick("ask", "ask", "command", "finish", "finish", "limit", "machine") {
					case "ask":
						w.queue(ask(pick("", "claude", "codex"), pick("", "/a", "/b"), api.RunID(random.IntN(2))))
					case "command":
						w.queue(command(store.Lane(pick("now", "background"))))
					case "finish":
						if next := slices.Index(states[at:], running); next >= 0 {
							w.finish(api.RunID(at + next + 1))
						}
					case "limit":
						w.limit(pick("claude", "codex"), time.Minute)
					case "machine":
						w.onBattery.Store(random.IntN(2) == 0)
						w.pause(random.IntN(4) == 0)
					}
					w.pass(2 * recheck)
					if states = w.states(); slices.Contains(states, "") {
						t.Fatalf("%q", states)
					}
				}
			})
		})
	}
}
