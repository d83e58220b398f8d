package scheduler

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"eki/backend/gate"
	"eki/backend/machine"
)

// gateState is the last reading of the machine's sensors, and the gate's verdict on it.
type gateState struct {
	mu      sync.Mutex
	reading machine.Reading
	verdict gate.Verdict
	sensing atomic.Bool
}

// judge gives the verdict on the last reading, and says whether that is recent.
func (g *gateState) judge(v *view) (verdict gate.Verdict, fresh bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.verdict = gate.Judge(g.verdict, g.reading, v.config.Gate, len(v.running))
	return g.verdict, time.Since(g.reading.At.Round(0)).Abs() < recheck
}

// Sense reads the sensors, which may be slow, and tells clients if that changes what they show.
func (s *Scheduler) Sense() {
	reading := s.Sensors(string(s.Home))
	v, _ := s.look(context.Background(), nil) // the gate is worth judging without the store
	s.gate.mu.Lock()
	before := s.gate.verdict
	s.gate.reading = reading
	s.gate.mu.Unlock()
	if after, _ := s.gate.judge(v); after.Gist != before.Gist {
		s.Announce()
	}
	s.Wake()
}

// verdictNow is for the tick: with no recent reading the gate is shut, and one is asked for.
func (s *Scheduler) verdictNow(v *view) gate.Verdict {
	verdict, fresh := s.gate.judge(v)
	if !fresh && s.gate.sensing.CompareAndSwap(false, true) {
		go func() {
			defer s.gate.sensing.Store(false)
			s.Sense()
		}()
	}
	verdict.Open = verdict.Open && fresh
	return verdict
}

// awaitVerdict is for clients, who can wait for a reading.
func (s *Scheduler) awaitVerdict(v *view) gate.Verdict {
	verdict, fresh := s.gate.judge(v)
	if !fresh {
		s.Sense()
		verdict, _ = s.gate.judge(v)
	}
	return verdict
}
