package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"eki/agentkit"
	"eki/agentkit/discover"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/store"
)

const (
	probeTimeout = 30 * time.Second
	// How long the answer of a program or a hosted server stands, since asking costs a process or a round trip.
	keepHealthy = 10 * time.Minute
	keepFaulty  = 5 * time.Second
	// A key_command may ask for a fingerprint, which a request for another provider should seldom bring on.
	keepUnlocked, keepLocked = 24 * time.Hour, 30 * time.Second
)

// Found is a provider and how to reach it.
type Found struct {
	api.Provider
	Target store.Target
	locked bool // its key_command failed
}

// finder probes providers, remembering the answers that are slow to get.
type finder struct {
	changed func() // called when a probe's answer differs from its last

	providers memos[Found]
	servers   memos[[]discover.Server]
}

// FindAfresh lists the providers of a caller with this environment, asking each of them now.
func FindAfresh(settings config.Config, env []string) []Found {
	return (&finder{changed: func() {}}).find(settings, env)
}

// find lists the configured providers, then the discovered.
func (r *finder) find(settings config.Config, env []string) []Found {
	wanted := maps.Clone(settings.Provider)
	var servers []discover.Server
	var probes sync.WaitGroup
	if settings.Discover {
		wanted = withProgramsOnPath(wanted, env)
		probes.Go(func() { servers = r.discoverServers(env) })
	}
	found := make([]Found, len(wanted))
	for i, name := range slices.Sorted(maps.Keys(wanted)) {
		probes.Go(func() { found[i] = r.examine(name, wanted[name], env) })
	}
	probes.Wait()
	for _, server := range servers {
		if !slices.ContainsFunc(found, func(f Found) bool { return f.Name == server.Name || sameHost(f.Target.URL, server.URL) }) {
			found = append(found, describe(server.Name, config.Provider{Type: server.Type, URL: server.URL}, server.Profile))
		}
	}
	return found
}

func withProgramsOnPath(configured map[string]config.Provider, env []string) map[string]config.Provider {
	all := map[string]config.Provider{}
	for _, kind := range agentkit.Types() {
		if !kind.Can().Discoverable {
			continue
		}
		hasOne := slices.ContainsFunc(slices.Collect(maps.Values(configured)), func(p config.Provider) bool { return p.Type == kind })
		if _, err := environ.LookPath(env, "", string(kind)); err == nil && !hasOne {
			all[string(kind)] = config.Provider{Type: kind}
		}
	}
	maps.Copy(all, configured)
	return all
}

func (r *finder) discoverServers(env []string) []discover.Server {
	urls := discover.Usual()
	if listed, set := environ.Lookup(env, environ.DiscoverURLs); set {
		urls = strings.Fields(strings.ReplaceAll(listed, ",", " "))
	}
	return r.servers.get(probe[[]discover.Server]{
		key:     strings.Join(urls, " "),
		ask:     func() []discover.Server { return discover.Find(context.Background(), urls) },
		keep:    func([]discover.Server) time.Duration { return 0 },
		changed: r.changed,
	})
}

func (r *finder) examine(name string, settings config.Provider, env []string) Found {
	if settings.Type.Can().Process {
		// The one resolver: what is probed here is what the worker starts.
		command, err := environ.LookPath(env, "", cmp.Or(settings.Command, string(settings.Type)))
		if err != nil {
			missing := describe(name, settings, agentkit.Profile{})
			missing.Problem = fmt.Sprintf("%v; install it, or set command in [provider.%s]", err, name)
			return missing
		}
		settings.Command = command
	}
	settings.Sandbox, settings.IdleMinutes = nil, nil // their addresses would make each key differ
	return r.providers.get(probe[Found]{
		key: fmt.Sprint(name, settings, identity(env)),
		ask: func() Found { return ask(name, settings, env) },
		keep: func(f Found) time.Duration {
			switch {
			case onThisMachine(settings.URL) && settings.KeyCommand == nil:
				return 0
			case f.locked:
				return keepLocked
			case f.Problem != "":
				return keepFaulty
			case settings.KeyCommand != nil && !onThisMachine(settings.URL):
				return keepUnlocked
			}
			return keepHealthy
		},
		changed: r.changed,
	})
}

// identity is what decides a probe's answer. The rest of the environment, and its order, differ from shell to shell.
func identity(env []string) (values []string) {
	for _, name := range []string{"HOME", "PATH", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"} {
		values = append(values, name+"="+environ.Get(env, name))
	}
	return values
}

func ask(name string, settings config.Provider, env []string) Found {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	var profile agentkit.Profile
	agent, err := Open(ctx, describe(name, settings, profile).Target, settings, env)
	if err == nil {
		profile, err = agent.Probe(ctx)
	}
	found := describe(name, settings, profile)
	found.locked = agent == nil
	switch {
	case len(settings.Serve) > 0 && errors.Is(err, agentkit.ErrOffline):
		return stopped(name, settings, env)
	case err != nil:
		found.Problem = err.Error()
	case profile.Login == agentkit.LoggedOutLogin:
		found.Problem = fmt.Sprintf("not logged in; run `%s` in a terminal and log in, or `eki doctor` if you have", settings.Type)
	}
	return found
}

func describe(name string, settings config.Provider, profile agentkit.Profile) Found {
	cost := cmp.Or(settings.Cost, usualCost(settings, profile))
	target := store.Target{Type: settings.Type, Cost: cost, Command: settings.Command, URL: settings.URL, Model: settings.Model}
	if !target.Can().OwnModels {
		// The model that routing judged is the one that answers.
		target.Model, target.Probed = cmp.Or(settings.Model, profile.Model), profile
	}
	profile.Context, profile.Vision = cmp.Or(settings.Context, profile.Context), settings.Vision || profile.Vision
	return Found{Name: name, Type: settings.Type, Cost: cost, Profile: profile, Target: target}
}

func usualCost(settings config.Provider, profile agentkit.Profile) api.Cost {
	switch {
	case profile.Login == agentkit.APIKeyLogin:
		return api.MeteredCost
	case settings.Type.Can().Process, profile.Remote:
		return api.SubscriptionCost
	case onThisMachine(settings.URL):
		return api.LocalCost
	}
	return api.MeteredCost
}

func onThisMachine(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip := net.ParseIP(u.Hostname())
	return u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified() // servers print 0.0.0.0 as their address
}

func sameHost(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil &&
		(first.Host == second.Host || onThisMachine(a) && onThisMachine(b) && first.Port() == second.Port())
}
