package provider

import (
	"reflect"
	"sync"
	"time"
)

const (
	// A probe that is this quick is simply repeated for each request.
	quickProbe = 250 * time.Millisecond
	maxMemos   = 256
)

// memos keep the last answer of each probe, so that a slow one delays only the first request.
type memos[T any] struct {
	mu      sync.Mutex
	entries map[string]*memo[T]
}

type memo[T any] struct {
	value   T
	at      time.Time // zero before the first answer
	slow    bool
	probing chan struct{} // closed when the probe under way answers
}

// probe is one question, and what to do about its answers.
type probe[T any] struct {
	key     string
	ask     func() T
	keep    func(T) time.Duration // how long an answer stands; an older one is still used once
	changed func()                // called when a new answer differs from the last
}

func (m *memos[T]) get(p probe[T]) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := m.entries[p.key]
	if entry == nil {
		if m.entries == nil || len(m.entries) >= maxMemos {
			m.entries = map[string]*memo[T]{}
		}
		entry = &memo[T]{}
		m.entries[p.key] = entry
	}
	first, keep := entry.at.IsZero(), p.keep(entry.value)
	if !first && time.Since(entry.at) < keep {
		return entry.value
	}
	if entry.probing == nil {
		entry.probing = make(chan struct{})
		go m.refresh(entry, p)
	}
	switch {
	case first:
		m.await(entry.probing, nil)
	case keep == 0 && !entry.slow:
		m.await(entry.probing, time.After(quickProbe))
	}
	return entry.value
}

func (m *memos[T]) await(answered <-chan struct{}, timeout <-chan time.Time) {
	m.mu.Unlock()
	defer m.mu.Lock()
	select {
	case <-answered:
	case <-timeout:
	}
}

func (m *memos[T]) refresh(entry *memo[T], p probe[T]) {
	began := time.Now()
	value := p.ask()
	m.mu.Lock()
	changed := !entry.at.IsZero() && !reflect.DeepEqual(value, entry.value)
	close(entry.probing)
	*entry = memo[T]{value: value, at: time.Now(), slow: time.Since(began) > quickProbe}
	m.mu.Unlock()
	if changed {
		p.changed()
	}
}
