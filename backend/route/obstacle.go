package route

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"eki/backend/api"
)

const (
	// On the low side for prose, so that code and other scripts are not cut by a server that does so silently.
	bytesPerToken = 3
	sendLess      = "send less, start a new thread, or use a model with a larger context"
)

// obstacle is why a provider does not get a request.
type obstacle struct {
	cause  string    // follows the provider's name
	remedy string    // what the user can do, if the cause does not say
	until  time.Time // zero if waiting cannot help
	plain  bool      // follows from the request's kind or flags, so the chain leaves it out
}

// obstacle returns nil if the provider can start on the request now. Lasting causes come first.
func (f Facts) obstacle(p api.Provider) *obstacle {
	return cmp.Or(f.inability(p), f.unpaid(p), f.exhausted(p), f.unavailable(p), f.capped(p))
}

// IsLocal reports whether a provider's work stays on the user's own machines.
func IsLocal(p api.Provider) bool { return p.Cost == api.LocalCost && !p.Remote }

func (f Facts) inability(p api.Provider) *obstacle {
	// A provider that cannot be reached has not said what it can do.
	known := p.Problem == "" || p.Model != ""
	switch {
	case f.Local && !IsLocal(p):
		return &obstacle{cause: "is not local", plain: true}
	case f.Intent.Has(api.NeedsVision) && !p.Vision && !p.Can().Vision && known:
		return &obstacle{cause: "cannot see pictures", remedy: "leave the picture out, or add a provider with vision", plain: true}
	case !f.equipped(p) && f.Task:
		return &obstacle{cause: f.lack(p), remedy: "a task needs Claude Code or Codex", plain: true}
	case !f.equipped(p) && f.To == "" && f.Intent.DecidedBy != api.ByDefault:
		return &obstacle{cause: f.lack(p), remedy: f.withoutTools(p), plain: true}
	case f.overflows(p):
		return &obstacle{
			cause:  fmt.Sprintf("holds %d tokens and this is about %d", p.Context, f.tokens()),
			remedy: sendLess,
		}
	case slices.Contains(f.TooSmall, p.Name):
		return &obstacle{cause: "found it too long", remedy: sendLess}
	case f.Failed[p.Name] != "":
		return &obstacle{cause: "failed: " + f.Failed[p.Name]}
	}
	return nil
}

func (f Facts) tokens() int { return f.Bytes / bytesPerToken }

func (f Facts) overflows(p api.Provider) bool { return p.Context > 0 && f.tokens() >= p.Context }

// equipped reports whether the provider has the tools that the request calls for.
func (f Facts) equipped(p api.Provider) bool {
	return (p.Can().Tools || !f.Intent.Has(api.NeedsTools)) && (p.Can().Web || !f.Intent.Has(api.NeedsWeb))
}

func (f Facts) lack(p api.Provider) string {
	if f.Intent.Has(api.NeedsTools) && !p.Can().Tools {
		return "cannot use files or commands"
	}
	return "cannot reach the web"
}

func (f Facts) withoutTools(p api.Provider) string {
	first := "install Claude Code or Codex"
	if f.Local {
		first = "name a hosted agent with --to"
	}
	return fmt.Sprintf("%s, or attach what it needs with -f and add --to %s", first, p.Name)
}

// unpaid keeps work from a metered provider unless its spending is both allowed and countable.
func (f Facts) unpaid(p api.Provider) *obstacle {
	if f.Cost(p) != api.MeteredCost {
		return nil
	}
	settings := f.Config.Provider[p.Name]
	var found obstacle
	switch {
	case !p.Can().Dollars && (settings.PriceIn <= 0 || settings.PriceOut <= 0):
		found.cause = "is metered and has no prices to hold the spending cap by"
		found.remedy = fmt.Sprintf("set price_in and price_out (dollars per million tokens) under [provider.%s], "+
			`or cost = "local" if it is your own`, p.Name)
	case f.Background && !slices.Contains(f.listed(), p.Name):
		found.cause = "is metered, and this is background work"
		found.remedy = fmt.Sprintf("to pay for it, set %s = [%q] under [route]", f.Intent.Kind, p.Name)
	case f.tooDear(p, 0):
		found.cause = fmt.Sprintf("would charge about $%.2f to read this, and may spend $%.2f a day", InputPrice(settings, f.Bytes), f.Config.Budget.Daily)
		found.remedy = "send less, or raise daily under [budget]"
	default:
		return nil
	}
	if billed, ok := f.overage(p); ok && p.Cost != api.MeteredCost {
		found.cause, found.until = "bills for extra usage until "+Clock(billed.ResetsAt, f.Now), billed.ResetsAt
	}
	return &found
}
