package provider

import (
	"fmt"
	"maps"
	"reflect"
	"sync"
	"time"

	"eki/backend/config"
	"eki/backend/store"
)

const (
	// How old a list may be for a run to be routed by it.
	listAge = 10 * time.Second
	// With more kinds of caller than this, the old lists are dropped.
	maxLists = 16
)

// Roster is what an engine knows of the providers: which each kind of caller has, and how much of them is used.
type Roster struct {
	store   *store.Store
	changed func()
	ready   func()
	finder  finder

	mu      sync.Mutex
	lists   map[string]*list      // by the caller's environment
	windows map[string]windowRead // by provider
}

// list is the last result of Find for one environment.
type list struct {
	found    []Found
	version  int // of the config
	at       time.Time
	outdated bool // a probe has had another answer since
	finding  bool
}

// NewRoster returns a roster that calls changed when a provider or its usage turns out to be other than it was,
// and ready when an answer comes that its caller did not wait for.
func NewRoster(db *store.Store, changed, ready func()) *Roster {
	r := &Roster{store: db, changed: changed, ready: ready, lists: map[string]*list{}, windows: map[string]windowRead{}}
	r.finder.changed = r.outdate
	return r
}

func (r *Roster) outdate() {
	r.mu.Lock()
	for _, l := range r.lists {
		l.at, l.outdated = time.Time{}, true
	}
	r.mu.Unlock()
	r.changed()
}

// listFor needs r.mu.
func (r *Roster) listFor(env []string) *list {
	key := fmt.Sprint(env)
	if r.lists[key] == nil {
		if len(r.lists) >= maxLists {
			maps.DeleteFunc(r.lists, func(_ string, l *list) bool { return !l.finding && time.Since(l.at) > listAge })
		}
		r.lists[key] = &list{}
	}
	return r.lists[key]
}

// Find lists the providers of a caller with this environment. It may be slow.
func (r *Roster) Find(settings config.Config, env []string) []Found {
	found := r.finder.find(settings, env)
	r.mu.Lock()
	l := r.listFor(env)
	differs := !reflect.DeepEqual(l.found, found)
	l.found, l.version, l.at = found, settings.Version(), time.Now()
	r.mu.Unlock()
	if differs {
		r.changed()
	}
	return found
}

// Recent is Find for the tick, which must not wait. If it has no recent list it reports false, and fetches one.
func (r *Roster) Recent(settings config.Config, env []string) ([]Found, bool) {
	return r.cached(settings, env, func(l *list) bool { return time.Since(l.at) > listAge })
}

// Last is Find for a menu, which must not wait either. Its list does not grow old,
// so an idle menu starts no agent to ask who is logged in. again fetches a new one all the same.
func (r *Roster) Last(settings config.Config, env []string, again bool) []Found {
	found, _ := r.cached(settings, env, func(l *list) bool { return again || l.outdated })
	return found
}

func (r *Roster) cached(settings config.Config, env []string, stale func(*list) bool) (found []Found, fresh bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.listFor(env)
	if fresh = l.version == settings.Version() && !stale(l); !fresh && !l.finding {
		l.finding, l.outdated = true, false
		go func() {
			r.Find(settings, env)
			r.mu.Lock()
			tell := r.ready
			if l.finding = false; l.outdated {
				tell = r.changed // so that a menu asks again
			}
			r.mu.Unlock()
			tell()
		}()
	}
	return l.found, fresh
}
