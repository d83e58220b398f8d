package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
)

const (
	// On the low side for prose, so that code and other scripts are not cut by a server that does so silently.
	bytesPerToken = 3
	// How soon to look again at a provider whose trouble has no known end.
	recheck = 10 * time.Second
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
	return cmp.Or(f.inability(p), f.unpaid(p), f.unavailable(p), f.capped(p))
}

// IsLocal reports whether a provider's work stays on the user's own machines.
func IsLocal(p api.Provider) bool { return p.Cost == api.LocalCost && !p.Remote }

func (f Facts) inability(p api.Provider) *obstacle {
	// A provider that cannot be reached has not said what it can do.
	known := p.Problem == "" || p.Model != ""
	switch tokens := f.Bytes / bytesPerToken; {
	case f.Local && !IsLocal(p):
		return &obstacle{cause: "is not local", plain: true}
	case f.Intent.Has(api.NeedsVision) && !p.Vision && !p.Type.IsProgram() && known:
		return &obstacle{cause: "cannot see pictures", remedy: "leave the picture out, or add a provider with vision", plain: true}
	case !f.equipped(p) && f.To == "" && f.Intent.DecidedBy != api.ByDefault:
		return &obstacle{cause: f.lack(), remedy: f.withoutTools(p), plain: true}
	case p.Context > 0 && tokens >= p.Context:
		return &obstacle{
			cause:  fmt.Sprintf("holds %d tokens and this is about %d", p.Context, tokens),
			remedy: "send less, start a new thread, or use a model with a larger context",
		}
	case slices.Contains(f.TooSmall, p.Name):
		return &obstacle{cause: "found it too long", remedy: "send less, start a new thread, or use a model with a larger context"}
	}
	return nil
}

// equipped reports whether the provider has the tools that the request calls for.
func (f Facts) equipped(p api.Provider) bool {
	return p.Type.IsProgram() || !f.Intent.Has(api.NeedsTools) && !f.Intent.Has(api.NeedsWeb)
}

func (f Facts) lack() string {
	if f.Intent.Has(api.NeedsTools) {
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
	if f.cost(p) != api.MeteredCost {
		return nil
	}
	settings := f.Config.Provider[p.Name]
	var found obstacle
	switch {
	case p.Type != api.Claude && (settings.PriceIn <= 0 || settings.PriceOut <= 0):
		found.cause = "is metered and has no prices to hold the spending cap by"
		found.remedy = fmt.Sprintf("set price_in and price_out (dollars per million tokens) under [provider.%s]", p.Name)
	case f.Background && !slices.Contains(f.listed(), p.Name):
		found.cause = "is metered, and this is background work"
		found.remedy = fmt.Sprintf("to pay for it, set %s = [%q] under [route]", f.Intent.Kind, p.Name)
	default:
		return nil
	}
	if billed, ok := f.overage(p); ok && p.Cost != api.MeteredCost {
		found.cause, found.until = "bills for extra usage until "+Clock(billed.ResetsAt, f.Now), billed.ResetsAt
	}
	return &found
}

func (f Facts) unavailable(p api.Provider) *obstacle {
	switch {
	case p.Problem != "" && p.CoolsUntil.After(f.Now):
		return &obstacle{cause: "is paused: " + p.Problem, until: p.CoolsUntil}
	case p.Problem != "" && p.CoolsUntil.IsZero():
		return &obstacle{cause: "is paused: " + p.Problem, until: f.Now.Add(recheck)}
	}
	return nil
}

func (f Facts) capped(p api.Provider) *obstacle {
	if f.cost(p) == api.MeteredCost && p.SpentToday >= f.Config.Budget.Daily {
		year, month, day := f.Now.Date()
		return &obstacle{
			cause:  fmt.Sprintf("has spent $%.2f of its $%.2f for today", p.SpentToday, f.Config.Budget.Daily),
			remedy: "raise daily under [budget] to go on before midnight",
			until:  time.Date(year, month, day+1, 0, 0, 0, 0, f.Now.Location()),
		}
	}
	if _, billed := f.overage(p); billed {
		return nil
	}
	var found *obstacle
	for _, w := range f.windows(p) {
		reserved := f.Background && !f.Hurried && percent(w) >= 100-f.Config.Route.ReservePercent
		if w.Used < 1 && !reserved || found != nil && !w.ResetsAt.After(found.until) {
			continue
		}
		found = &obstacle{cause: fmt.Sprintf("is at %s until %s", usage(w), Clock(w.ResetsAt, f.Now)), until: w.ResetsAt}
		if w.Used < 1 {
			found.remedy = fmt.Sprintf("background work leaves you the last %g%%, unless you `eki hurry` it", f.Config.Route.ReservePercent)
		}
	}
	return found
}

// cost is the provider's class now: a subscription is metered while it bills for overage.
func (f Facts) cost(p api.Provider) api.Cost {
	if _, billed := f.overage(p); billed {
		return api.MeteredCost
	}
	return p.Cost
}

func (f Facts) overage(p api.Provider) (api.Window, bool) {
	for _, w := range p.Windows {
		if w.Overage && w.ResetsAt.After(f.Now) {
			return w, true
		}
	}
	return api.Window{}, false
}

// windows returns the readings that have not expired and that bind the provider's model.
func (f Facts) windows(p api.Provider) []api.Window {
	return slices.DeleteFunc(slices.Clone(p.Windows), func(w api.Window) bool {
		model, forOneModel := strings.CutPrefix(w.Name, "seven_day_")
		return !w.ResetsAt.After(f.Now) || forOneModel && !strings.Contains(p.Model, model)
	})
}

// percent is rounded to a hundredth, so that 0.8 is not a hair under 80.
func percent(w api.Window) float64 { return float64(int64(w.Used*1e4+0.5)) / 100 }

func usage(w api.Window) string { return fmt.Sprintf("%s %d%%", w.Name, int(percent(w))) }

// Clock words a time to come as briefly as is unambiguous.
func Clock(at, now time.Time) string {
	at = at.In(now.Location())
	if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("Mon 2 Jan 15:04")
}
