package route

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/config"
)

const (
	// How soon to look again at a provider whose trouble has no known end.
	recheck = 10 * time.Second
	// The end of a shorter pause is only the next try, and not worth telling.
	briefPause = time.Minute
)

func (f Facts) unavailable(p api.Provider) *obstacle {
	switch {
	case p.Problem != "" && p.CoolsUntil.After(f.Now):
		return &obstacle{cause: "is " + Pause(p, f.Now), until: p.CoolsUntil}
	case p.Problem != "" && p.CoolsUntil.IsZero():
		return &obstacle{cause: "is " + Pause(p, f.Now), until: f.Now.Add(recheck)}
	}
	return nil
}

// Pause words a provider's problem, with its end if that is known.
func Pause(p api.Provider, now time.Time) string {
	if p.CoolsUntil.Sub(now) > briefPause {
		return fmt.Sprintf("paused until %s: %s", Clock(p.CoolsUntil, now), p.Problem)
	}
	return "paused: " + p.Problem
}

// InputPrice estimates the dollars that a provider charges to read a request.
func InputPrice(settings config.Provider, bytes int) float64 {
	return settings.PriceIn * float64(Facts{Bytes: bytes}.tokens()) / 1e6
}

// tooDear reports whether just reading the request would take a provider that has spent this much to its daily cap.
func (f Facts) tooDear(p api.Provider, spent float64) bool {
	return f.Cost(p) == api.MeteredCost && spent+InputPrice(f.Config.Provider[p.Name], f.Bytes) >= f.Config.Budget.Daily
}

func (f Facts) capped(p api.Provider) *obstacle {
	if !f.tooDear(p, p.SpentToday) {
		return nil
	}
	cause := fmt.Sprintf("has spent $%.2f of its $%.2f for today", p.SpentToday, f.Config.Budget.Daily)
	if p.SpentToday < f.Config.Budget.Daily {
		cause += ", and this would cost more than the rest"
	}
	year, month, day := f.Now.Date()
	return &obstacle{
		cause:  cause,
		remedy: "raise daily under [budget] to go on before midnight",
		until:  time.Date(year, month, day+1, 0, 0, 0, 0, f.Now.Location()),
	}
}

// exhausted finds the last to reset of the windows that are full, or that background work must leave alone.
func (f Facts) exhausted(p api.Provider) (found *obstacle) {
	for _, w := range f.windows(p) {
		full := w.Used >= 1 && !w.Overage
		if !full && !f.reserved(w) || found != nil && !w.ResetsAt.After(found.until) {
			continue
		}
		found = &obstacle{cause: fmt.Sprintf("is at %s until %s", usage(w), Clock(w.ResetsAt, f.Now)), until: w.ResetsAt}
		if !full {
			found.remedy = fmt.Sprintf("background work leaves you the last %g%%, unless you `eki hurry` it", f.Config.Route.ReservePercent)
		}
	}
	return found
}

func (f Facts) reserved(w api.Window) bool {
	return f.Background && !f.Hurried && !w.Overage && float64(Percent(w.Used)) >= 100-f.Config.Route.ReservePercent
}

// GiveWay says why a turn that has just reported the provider's windows should stop and be routed again,
// or "" if it may go on. It reads only Background, Hurried, Config and Now.
func (f Facts) GiveWay(p api.Provider) string {
	if f.Cost(p) != p.Cost {
		return "has begun to bill for extra usage"
	}
	for _, w := range f.windows(p) {
		if f.reserved(w) && w.Used < 1 {
			return fmt.Sprintf("is at %s, and background work leaves you the rest", usage(w))
		}
	}
	return ""
}

// Cost is the provider's class now: unless the config says, a subscription is metered while it bills for overage.
func (f Facts) Cost(p api.Provider) api.Cost {
	if _, billed := f.overage(p); billed && f.Config.Provider[p.Name].Cost == "" {
		return api.MeteredCost
	}
	return p.Cost
}

func (f Facts) overage(p api.Provider) (api.Window, bool) {
	// Every window carries the mark, but the billing ends when the full one resets.
	marked := slices.DeleteFunc(slices.Clone(p.Windows), func(w api.Window) bool { return !w.Overage || !w.ResetsAt.After(f.Now) })
	if at := slices.IndexFunc(marked, func(w api.Window) bool { return w.Used >= 1 }); at >= 0 {
		return marked[at], true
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

// Percent rounds down, so that 100 means full, but takes 0.29 for 29 and not for a hair less.
func Percent(used float64) int { return int(used*100 + 1e-6) }

func usage(w api.Window) string { return fmt.Sprintf("%s %d%%", w.Name, Percent(w.Used)) }

// Clock words a time to come as briefly as is unambiguous.
func Clock(at, now time.Time) string {
	at = at.In(now.Location())
	if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("Mon 2 Jan 15:04")
}
