package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"eki/backend/api"
	"eki/backend/gate"
	"eki/backend/machine"
	"eki/backend/provider"
	"eki/backend/route"
	"eki/backend/store"
)

// room keeps the last reading of the machine's sensors, and the gate's verdict on it.
type room struct {
	mu      sync.Mutex
	reading machine.Reading
	verdict gate.Verdict
	sensing atomic.Bool
}

// judge gives the verdict on the last reading, and says whether that is recent.
func (r *room) judge(p *pass) (verdict gate.Verdict, fresh bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.verdict = gate.Judge(r.verdict, r.reading, p.config.Gate, len(p.running))
	return r.verdict, time.Since(r.reading.At.Round(0)).Abs() < recheck
}

// Sense reads the sensors, which may be slow, and tells clients if that changes what they show.
func (e *Engine) Sense() {
	reading := machine.Read(string(e.Home))
	settings, _ := e.Config.Current()
	e.room.mu.Lock()
	before := e.room.verdict
	e.room.reading = reading
	after := gate.Judge(before, reading, settings.Gate, e.watchedCount())
	e.room.verdict = after
	e.room.mu.Unlock()
	if gist(after.Gate) != gist(before.Gate) {
		e.changes.publish(store.Change{})
	}
	e.Wake()
}

// gist leaves out the figures that move with every reading, which are not worth waking a menu for:
// it asks afresh when it is opened.
func gist(g api.Gate) api.Gate {
	words := func(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "") }
	g.Memory, g.Holding = words(g.Memory), words(g.Holding)
	return g
}

// hasRoom is for the tick: with no recent reading it says no, and asks for one.
func (e *Engine) hasRoom(p *pass) bool {
	verdict, fresh := e.room.judge(p)
	if !fresh && e.room.sensing.CompareAndSwap(false, true) {
		go func() {
			defer e.room.sensing.Store(false)
			e.Sense()
		}()
	}
	return fresh && verdict.Open
}

// gate is for requests, which can wait for a reading.
func (e *Engine) gate(p *pass) gate.Verdict {
	verdict, fresh := e.room.judge(p)
	if !fresh {
		e.Sense()
		verdict, _ = e.room.judge(p)
	}
	return verdict
}

// waitFor is the route's own wait, or that of a background run whose model is not loaded and would not fit.
func (e *Engine) waitFor(p *pass, run store.Run, choice provider.Choice) api.Wait {
	if choice.Waiting != "" {
		return api.Wait{Kind: api.ProviderWait, Detail: choice.Waiting}
	}
	loading := slices.ContainsFunc(p.running, func(other store.Live) bool { return other.Provider == choice.Provider })
	if run.Lane != store.BackgroundLane || choice.Found.Loaded || loading || !route.IsLocal(choice.Found.Provider) {
		return api.Wait{}
	}
	settings := p.config.Provider[choice.Provider]
	verdict, _ := e.room.judge(p)
	if lacking := verdict.Holds(cmp.Or(gate.Bytes(settings.MemoryGB), choice.Found.Bytes)); lacking != "" {
		return api.Wait{Kind: api.GateWait, Detail: lacking}
	}
	return api.Wait{}
}

// gateStatus also counts the gate as holding while a run waits for the memory to load its model.
func (e *Engine) gateStatus(p *pass) api.Gate {
	status := e.gate(p).Gate
	if holding := e.lines.heldForRoom(); status.Open && holding != "" {
		status.Open, status.Holding = false, holding
	}
	return status
}
