package route

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/config"
)

// Facts is everything that a choice depends on.
type Facts struct {
	Intent     api.Intent
	Bytes      int    // of text, the thread's included
	To         string // --to
	Local      bool   // --local, on this request or kept by its thread
	Background bool
	Hurried    bool           // background work that may use the reserve
	Task       bool           // nothing but an agent will do, whatever --to says
	Remembered api.Remembered // preferred, and never required

	Thread   string            // the provider that has been answering the thread
	Working  string            // the provider that this run has already started on
	TooSmall []string          // providers that have turned this request down as too long
	Failed   map[string]string // model servers that have failed at this request, and how
	Avoid    []string          // providers not to go back to while Working is only paused

	Providers []api.Provider
	Config    config.Config
	Now       time.Time
}

// candidate is a provider in its place in the order.
type candidate struct {
	api.Provider
	obstacle *obstacle
	nearing  string // the window that moved it to the back
	sticky   bool   // the run or its thread is already there
	recalled bool   // a request like it was sent there
}

// Choose gives a provider, a wait or a refusal. The same facts always give the same route.
func Choose(f Facts) api.Route {
	order := f.order()
	route := api.Route{Intent: f.Intent, Likeness: f.likeness()}
	chosen := slices.IndexFunc(order, func(c candidate) bool { return c.obstacle == nil })
	if chosen >= 0 {
		route.Provider = order[chosen].Name
	} else if route.Waiting, route.Until = waiting(order); route.Waiting == "" {
		route.Refusal = f.refusal(order)
	}
	route.Why = f.chain(route, order, chosen)
	route.Layers = f.layers(route, order)
	return route
}

// likeness is the same for requests that get the same provider, or the same wait, at one time.
func (f Facts) likeness() string {
	var sizes []string
	for _, p := range f.Providers {
		sizes = append(sizes, fmt.Sprint(p.Name, p.Context, f.overflows(p), f.tooDear(p, 0), f.tooDear(p, p.SpentToday)))
	}
	slices.Sort(sizes)
	return fmt.Sprintln(f.Intent.Needs, f.Intent.DecidedBy == api.ByDefault, f.Local, f.Background, f.Hurried, f.Task,
		[]string{f.To, f.Thread, f.Working, f.Remembered.Provider}, f.TooSmall, f.Failed, f.Avoid, sizes)
}

// order lists the providers that may be tried, best first.
func (f Facts) order() []candidate {
	var order []candidate
	for _, p := range f.Providers {
		c := candidate{Provider: p, obstacle: f.obstacle(p), nearing: f.nearing(p)}
		c.sticky, c.recalled = p.Name == cmp.Or(f.Working, f.Thread), p.Name == f.Remembered.Provider
		if f.admits(c) {
			order = append(order, c)
		}
	}
	listed := f.listed()
	slices.SortFunc(order, func(a, b candidate) int {
		return cmp.Or(
			trueFirst(a.sticky, b.sticky),
			trueFirst(a.recalled, b.recalled),
			trueFirst(f.equipped(a.Provider), f.equipped(b.Provider)),
			trueFirst(a.nearing == "", b.nearing == ""),
			trueFirst(slices.Contains(listed, a.Name), slices.Contains(listed, b.Name)),
			cmp.Compare(slices.Index(listed, a.Name), slices.Index(listed, b.Name)),
			cmp.Compare(f.costRank(a.Provider), f.costRank(b.Provider)),
			trueFirst(a.Loaded, b.Loaded),
			cmp.Compare(a.Name, b.Name),
		)
	})
	return order
}

// admits applies --to and the user's own list, which --local, a thread and a remembered route outrank.
func (f Facts) admits(c candidate) bool {
	if f.To != "" {
		return c.Name == f.To
	}
	paused := func(p api.Provider) bool { return p.Name == f.Working && p.Problem != "" }
	if slices.Contains(f.Avoid, c.Name) && slices.ContainsFunc(f.Providers, paused) {
		return false
	}
	listed := f.listed()
	return len(listed) == 0 || slices.Contains(listed, c.Name) || c.sticky || c.recalled || f.Local
}

// listed is the user's order for the request's kind.
func (f Facts) listed() []string {
	switch f.Intent.Kind {
	case api.CodeKind:
		return f.Config.Route.Code
	case api.WebKind:
		return f.Config.Route.Web
	case api.VisionKind:
		return f.Config.Route.Vision
	}
	return f.Config.Route.Chat
}

func (f Facts) costRank(p api.Provider) int {
	return slices.Index([]api.Cost{api.LocalCost, api.SubscriptionCost, api.MeteredCost}, f.Cost(p))
}

// nearing names the provider's fullest window if that is near its limit.
func (f Facts) nearing(p api.Provider) string {
	windows := f.windows(p)
	if len(windows) == 0 {
		return ""
	}
	fullest := slices.MaxFunc(windows, func(a, b api.Window) int { return cmp.Compare(a.Used, b.Used) })
	if float64(Percent(fullest.Used)) < f.Config.Route.NearLimitPercent {
		return ""
	}
	return usage(fullest)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
