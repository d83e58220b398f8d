package engine

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/provider"
	"eki/backend/route"
	"eki/backend/store"
)

// providers keeps the last look at each kind of caller's providers, so that the tick never probes.
type providers struct {
	roster provider.Roster

	mu      sync.Mutex
	looks   map[string]look
	looking map[string]bool
}

type look struct {
	found []provider.Found
	at    time.Time
}

func lookKey(configVersion int, env []string) string { return fmt.Sprint(configVersion, env) }

// findProviders may be slow.
func (e *Engine) findProviders(p *pass, env []string) []provider.Found {
	found := e.providers.roster.Find(p.config, env)
	c := &e.providers
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.looks == nil {
		c.looks = map[string]look{}
	}
	maps.DeleteFunc(c.looks, func(_ string, old look) bool { return time.Since(old.at) > recheck })
	key := lookKey(p.version, env)
	c.looks[key] = look{found, time.Now()}
	delete(c.looking, key)
	return found
}

// cachedProviders returns a recent look, or else starts one that ends with a tick.
func (e *Engine) cachedProviders(p *pass, env []string) (found []provider.Found, fresh bool) {
	c, key := &e.providers, lookKey(p.version, env)
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := c.looks[key]; time.Since(last.at) < recheck {
		return last.found, true
	}
	if !c.looking[key] {
		if c.looking == nil {
			c.looking = map[string]bool{}
		}
		c.looking[key] = true
		go func() {
			e.findProviders(p, env)
			e.Wake()
		}()
	}
	return nil, false
}

func (e *Engine) providersChanged() {
	e.providers.mu.Lock()
	clear(e.providers.looks)
	e.providers.mu.Unlock()
	e.sightings.expire()
	e.lines.review()
	e.Changed(store.Change{})
}

// withUsage adds what the store knows: windows, spending and cool-downs.
func (e *Engine) withUsage(ctx context.Context, found []provider.Found) ([]api.Provider, error) {
	settings, _ := e.Config.Current()
	all := make([]api.Provider, len(found))
	for i := range found {
		all[i] = found[i].Provider
		if err := e.Store.AddUsage(ctx, &all[i], time.Now()); err != nil {
			return nil, err
		}
		if (route.Facts{Config: settings, Now: time.Now()}).Cost(all[i]) == api.MeteredCost {
			all[i].DailyCap = settings.Budget.Daily
		}
	}
	return all, nil
}

// choose routes a run. The tick, a new request and `eki route` all come through here.
func (e *Engine) choose(ctx context.Context, settings config.Config, run store.Run, found []provider.Found) (api.Route, store.Target, error) {
	facts, err := e.facts(ctx, run)
	if err != nil {
		return api.Route{}, store.Target{}, err
	}
	facts.Config = settings
	if settings.Discover {
		found = provider.WithMissing(found, run.Provider)
	}
	if facts.Providers, err = e.withUsage(ctx, found); err != nil {
		return api.Route{}, store.Target{}, err
	}
	choice := route.Choose(facts)
	for i, candidate := range found {
		if candidate.Name == choice.Provider {
			candidate.Target.Cost = facts.Cost(facts.Providers[i])
			return choice, candidate.Target, nil
		}
	}
	return choice, store.Target{}, nil
}
