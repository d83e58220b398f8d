package engine

import (
	"slices"
	"time"

	"eki/backend/store"
)

// Agents that start together race to refresh one login, and can sign each other out.
const startGap = 500 * time.Millisecond

// stagger holds when each provider's program was last started. Only the tick uses it.
type stagger struct {
	started map[string]time.Time
	alarm   *time.Timer
}

// tooSoon reports whether a program has only just been started and is still running.
// If so it brings on a tick when the gap is over.
func (e *Engine) tooSoon(p *pass, provider string) bool {
	left := startGap - time.Since(e.stagger.started[provider])
	if left <= 0 || !slices.ContainsFunc(p.running, func(run store.Live) bool { return run.Provider == provider }) {
		return false
	}
	if e.stagger.alarm != nil {
		e.stagger.alarm.Stop()
	}
	e.stagger.alarm = time.AfterFunc(left, e.Wake)
	return true
}

func (s *stagger) note(provider string, target store.Target) {
	if !target.Can().Process {
		return
	}
	if s.started == nil {
		s.started = map[string]time.Time{}
	}
	s.started[provider] = time.Now()
}
