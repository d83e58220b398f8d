package scripted

import (
	"context"
	"sync"
)

// Gate holds replies until a test opens it.
type Gate struct {
	reached, open     chan struct{}
	reaching, opening sync.Once
}

// Gate returns the gate of that name, which starts closed.
func (s *Server) Gate(name string) *Gate {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gates[name] == nil {
		s.gates[name] = &Gate{reached: make(chan struct{}), open: make(chan struct{})}
	}
	return s.gates[name]
}

// Reached is closed once a reply has come to the gate.
func (g *Gate) Reached() <-chan struct{} { return g.reached }

// Open lets every reply through, now and later.
func (g *Gate) Open() { g.opening.Do(func() { close(g.open) }) }

// pass reports false if the client left first. A nil gate is open.
func (g *Gate) pass(ctx context.Context) bool {
	if g == nil {
		return true
	}
	g.reaching.Do(func() { close(g.reached) })
	select {
	case <-g.open:
		return true
	case <-ctx.Done():
		return false
	}
}
