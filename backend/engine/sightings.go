package engine

import (
	"fmt"
	"sync"

	"eki/backend/provider"
	"eki/backend/store"
)

const maxSightings = 16

// sightings keep the providers that each menu shows. Unlike a look, a sighting does not grow old,
// so an idle menu starts no agent to ask who is logged in.
type sightings struct {
	mu    sync.Mutex
	byEnv map[string]*sighting
}

type sighting struct {
	found   []provider.Found
	version int // of the config; 0 asks for another look
	looks   int // begun, so that only the last one's answer is kept
}

// sightedProviders returns at once. If it has to look again, watchers are told when it has.
func (e *Engine) sightedProviders(p *pass, env []string, again bool) []provider.Found {
	all, key := &e.sightings, fmt.Sprint(env)
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byEnv[key]
	if s == nil {
		if all.byEnv == nil || len(all.byEnv) >= maxSightings {
			all.byEnv = map[string]*sighting{}
		}
		s = &sighting{}
		all.byEnv[key] = s
	}
	if again || s.version != p.version {
		s.version = p.version
		s.looks++
		go func(look int) {
			found := e.findProviders(p, env)
			all.mu.Lock()
			if look == s.looks {
				s.found = found
			}
			all.mu.Unlock()
			e.changes.publish(store.Change{})
		}(s.looks)
	}
	return s.found
}

func (all *sightings) expire() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byEnv {
		s.version = 0
	}
}
