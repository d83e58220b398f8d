package engine

import (
	"context"
	"slices"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/provider"
	"eki/backend/route"
	"eki/backend/store"
)

// A busy or slow model must not keep the user from a run's id.
const consultTimeout = 2 * time.Second

// consult asks a local model that is already in memory. It never loads one.
func (e *Engine) consult(ctx context.Context, p *pass, env []string, req agentkit.Request) (name, answer string) {
	found := e.findProviders(p, env)
	known, err := e.withUsage(ctx, found)
	at := slices.IndexFunc(known, func(p api.Provider) bool { return route.IsLocal(p) && p.Loaded && p.Problem == "" })
	if err != nil || at < 0 {
		return "", ""
	}
	ctx, cancel := context.WithTimeout(ctx, consultTimeout)
	defer cancel()
	name = found[at].Name
	agent, err := provider.Open(ctx, found[at].Target, p.config.Provider[name], env)
	if err != nil {
		return "", ""
	}
	req.Local = true
	return name, agent.Run(ctx, req, func(agentkit.Event) {}).Answer
}

// liftsLocal reports whether --to names a hosted provider, which alone frees a thread from --local.
func (e *Engine) liftsLocal(p *pass, env []string, to string) bool {
	return to != "" && !slices.ContainsFunc(e.findProviders(p, env), func(f provider.Found) bool {
		return f.Name == to && route.IsLocal(f.Provider)
	})
}

// threadIntent is what a follow-up inherits: not the tools that its thread has done without.
func threadIntent(last *store.Run) *api.Intent {
	intent := last.Demand.V.Intent
	if last.State == api.Done && !last.Target.V.Can().Tools {
		intent = route.WithoutTools(intent)
	}
	return &intent
}
