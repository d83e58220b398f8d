package provider

import (
	"fmt"
	"os"
	"slices"

	"eki/agentkit"
	"eki/agentkit/discover"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
)

// stopped describes a server that eki would start. Its weights are the files that its command names.
func stopped(name string, settings config.Provider, env []string) Found {
	args := settings.ServeArgs(env)
	profile := agentkit.Profile{Model: settings.Model}
	for _, arg := range args[1:] {
		if file, err := os.Stat(arg); err == nil && file.Mode().IsRegular() {
			profile.Bytes += file.Size()
		}
	}
	found := describe(name, settings, profile)
	found.OnDemand = true
	if _, err := environ.LookPath(settings.Environ(env), "", args[0]); err != nil {
		found.Problem = fmt.Sprintf("%v; install it, or correct serve in [provider.%s]", err, name)
	}
	return found
}

// withMissing adds a discovered server that a queued run was routed to, if it has since gone away,
// so that the run waits for it or moves on, and does not fail for want of a provider.
func withMissing(found []Found, name string) []Found {
	if !discover.Names(name) || slices.ContainsFunc(found, func(f Found) bool { return f.Name == name }) {
		return found
	}
	missing := api.Provider{Name: name, Type: agentkit.OpenAI, Cost: api.LocalCost, Problem: "it has stopped answering; start it again"}
	return append(slices.Clone(found), Found{Provider: missing})
}
