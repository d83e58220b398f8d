package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"eki/agentkit"
	"eki/agentkit/sandbox"
	"eki/backend/api"
	"eki/backend/provider"
	"eki/backend/route"
)

const installAgent = "install Claude Code (npm install -g @anthropic-ai/claude-code) or Codex (npm install -g @openai/codex), and log in"

func (s Subject) providers(ctx context.Context) (findings []api.Finding) {
	found := provider.FindAfresh(s.Config, s.Env) // the user may have fixed something a moment ago
	var confined, unconfined []string
	for _, p := range found {
		findings = append(findings, s.provider(ctx, p)...)
		switch {
		case !p.Can().Tools:
		case s.Config.Provider[p.Name].Sandboxed():
			confined = append(confined, p.Name)
		default:
			unconfined = append(unconfined, p.Name)
		}
	}
	switch {
	case len(found) == 0:
		findings = fault("providers", "no agent or model server was found", installAgent+"; for chat alone, Ollama or llama-server is enough")
	case len(confined)+len(unconfined) == 0:
		findings = append(findings, warning("agents", "none was found, so nothing can work on files or search the web", installAgent)...)
	}
	return slices.Concat(findings, s.routes(found), s.sandbox(ctx, confined, unconfined))
}

func (s Subject) provider(ctx context.Context, p provider.Found) []api.Finding {
	if p.Login == agentkit.LoggedOutLogin {
		return s.loggedOut(p)
	}
	if p.Problem != "" {
		return api.Diagnose(p.Name, p.Problem, fmt.Sprintf("check that it works in a terminal, and [provider.%s] in config.toml", p.Name))
	}
	if settings := s.Config.Provider[p.Name]; p.Cost == api.MeteredCost && !p.Can().Dollars && min(settings.PriceIn, settings.PriceOut) <= 0 {
		return fault(p.Name, "is metered and has no prices, so it gets no work",
			fmt.Sprintf("set price_in and price_out (dollars per million tokens) in [provider.%s], or cost if it is not metered", p.Name))
	}
	now := time.Now()
	// A failure here is the database's, whose own check reports it.
	if s.Store.AddUsage(ctx, &p.Provider, now) == nil && p.Problem != "" {
		return warning(p.Name, p.Problem, "eki tries it again at "+route.Clock(p.CoolsUntil, now))
	}
	return healthy(p.Name, strings.Join(append(whereabouts(p), s.payer(p)), ", "))
}

func whereabouts(p provider.Found) []string {
	switch {
	case p.Can().Process:
		return []string{p.Target.Command, "logged in"}
	case p.OnDemand:
		return []string{p.Target.URL, "starts on demand"}
	case p.Context > 0:
		return []string{p.Target.URL, p.Model, fmt.Sprintf("%d tokens", p.Context)}
	}
	return []string{p.Target.URL, p.Model}
}

func (s Subject) payer(p provider.Found) string {
	switch p.Cost {
	case api.LocalCost:
		return "free"
	case api.MeteredCost:
		return fmt.Sprintf("billed by use, up to $%.2f a day", s.Config.Budget.Daily)
	}
	if key := s.strayKey(p); key != "" {
		return fmt.Sprintf("your subscription pays (your %s is not passed on)", key)
	}
	return "your subscription pays"
}

func (s Subject) routes(found []provider.Found) (findings []api.Finding) {
	lists := s.Config.Route
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists.Chat, lists.Code, lists.Web, lists.Vision)))) {
		if !slices.ContainsFunc(found, func(p provider.Found) bool { return p.Name == name }) {
			findings = append(findings, warning("route", fmt.Sprintf("[route] names %q, which was not found", name),
				"install or start it, or correct the name in config.toml")...)
		}
	}
	return findings
}

func (s Subject) sandbox(ctx context.Context, confined, unconfined []string) (findings []api.Finding) {
	if len(confined) > 0 {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		findings = healthy("sandbox", "starts, and confines "+strings.Join(confined, " and "))
		if err := sandbox.Check(ctx, s.Env); err != nil {
			findings = api.Diagnose("sandbox", err.Error(), "")
		}
	}
	for _, name := range unconfined {
		findings = append(findings, warning("sandbox", name+" runs commands unconfined", fmt.Sprintf("remove sandbox = false from [provider.%s]", name))...)
	}
	return findings
}
