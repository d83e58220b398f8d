package route

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
)

var names = []string{"a", "b", "c", "d"}

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

func someOf[T comparable](t *rapid.T, label string, values ...T) []T {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(values), 0, len(values)-1, rapid.ID).Draw(t, label)
}

func rarely(t *rapid.T, label string) bool { return oneOf(t, label, false, false, false, true) }

func drawIntent(t *rapid.T) api.Intent {
	intent := api.Intent{DecidedBy: oneOf(t, "decider", api.ByRule, api.ByModel, api.ByDefault)}
	return Widen(intent, someOf(t, "needs", api.NeedsText, api.NeedsTools, api.NeedsWeb, api.NeedsVision)...)
}

func drawProvider(t *rapid.T, name string) api.Provider {
	p := api.Provider{
		Name: name, Type: oneOf(t, "type", agentkit.Claude, agentkit.Codex, agentkit.OpenAI, agentkit.Ollama),
		Cost:       oneOf(t, "cost", api.LocalCost, api.SubscriptionCost, api.MeteredCost),
		SpentToday: oneOf(t, "spent", 0, 4.99, 5),
		Context:    oneOf(t, "context", 0, 1000), Remote: rarely(t, "remote"), Loaded: rarely(t, "loaded"),
	}
	p.Vision = p.Can().Vision || rarely(t, "vision")
	if rarely(t, "paused") {
		p.Problem, p.CoolsUntil = "trouble", oneOf(t, "until", time.Time{}, noon.Add(time.Hour))
	}
	if oneOf(t, "read", true, false) {
		p = withWindow(p, "five_hour", oneOf(t, "used", 0, 0.79, 0.8, 1), oneOf(t, "resets", -time.Hour, time.Hour))
	}
	return p
}

func drawFacts(t *rapid.T) Facts {
	f := facts(drawIntent(t))
	f.Bytes, f.Local, f.Background = oneOf(t, "bytes", 10, 4000), rarely(t, "local"), rarely(t, "background")
	f.To, f.Thread, f.Working = oneOf(t, "to", "", "", "", "a"), oneOf(t, "thread", "", "b"), oneOf(t, "working", "", "", "c")
	f.Remembered.Provider = oneOf(t, "remembered", "", "", "b", "d", "gone")
	f.Config.Route.Chat, f.Config.Route.Code = someOf(t, "chat", names...), someOf(t, "code", names...)
	f.Config.Provider = map[string]config.Provider{}
	for _, name := range names[:oneOf(t, "providers", 4, 3, 1, 0)] {
		f.Providers = append(f.Providers, drawProvider(t, name))
		price := oneOf(t, "price", 1.0, 0)
		f.Config.Provider[name] = config.Provider{PriceIn: price, PriceOut: price}
	}
	return f
}

// broken states the constraints again, apart from the code that applies them.
func broken(f Facts, p api.Provider) []string {
	var used float64
	if len(p.Windows) > 0 && p.Windows[0].ResetsAt.After(f.Now) {
		used = p.Windows[0].Used
	}
	metered, named := p.Cost == api.MeteredCost, map[api.Kind][]string{api.ChatKind: f.Config.Route.Chat, api.CodeKind: f.Config.Route.Code}
	required := f.To == "" && f.Intent.DecidedBy != api.ByDefault
	var all []string
	for name, isBroken := range map[string]bool{
		"--to":       f.To != "" && p.Name != f.To,
		"--local":    f.Local && (p.Cost != api.LocalCost || p.Remote),
		"vision":     f.Intent.Has(api.NeedsVision) && !p.Vision,
		"tools":      required && (f.Intent.Has(api.NeedsTools) || f.Intent.Has(api.NeedsWeb)) && !p.Can().Tools,
		"size":       p.Context > 0 && f.Bytes/4 >= p.Context,
		"paused":     p.Problem != "",
		"limit":      used >= 1,
		"reserve":    f.Background && used >= 0.8,
		"cap":        metered && p.SpentToday >= 5,
		"prices":     metered && p.Type != agentkit.Claude && f.Config.Provider[p.Name].PriceIn == 0,
		"background": metered && f.Background && !slices.Contains(named[f.Intent.Kind], p.Name),
	} {
		if isBroken {
			all = append(all, name)
		}
	}
	return all
}

// Most draws end in a refusal, so each check takes many.
func checkFacts(t *testing.T, check func(*rapid.T, Facts)) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			check(t, drawFacts(t))
		}
	})
}

func TestNoChoiceBreaksAConstraint(t *testing.T) {
	checkFacts(t, func(t *rapid.T, f Facts) {
		route := Choose(f)
		outcomes := slices.DeleteFunc([]string{route.Provider, route.Waiting, route.Refusal}, func(s string) bool { return s == "" })
		if len(outcomes) != 1 || (route.Waiting != "") != route.Until.After(f.Now) {
			t.Fatalf("%+v", route)
		}
		for _, p := range f.Providers {
			if faults := broken(f, p); p.Name == route.Provider && faults != nil {
				t.Fatalf("%s breaks %v", route.Why, faults)
			}
		}
	})
}

func TestAThreadStaysWhileItCanAndNothingWaitsInVain(t *testing.T) {
	checkFacts(t, func(t *rapid.T, f Facts) {
		f.Working = ""
		route := Choose(f)
		for _, p := range f.Providers {
			if broken(f, p) == nil && (p.Name == f.Thread && route.Provider != p.Name || f.listed() == nil && route.Provider == "") {
				t.Fatalf("%s could take it: %+v", p.Name, route)
			}
		}
	})
}

// The engine routes only the first of the waiting runs that are alike.
func TestRequestsThatAreAlikeFareAlike(t *testing.T) {
	checkFacts(t, func(t *rapid.T, f Facts) {
		first := Choose(f)
		f.Bytes = oneOf(t, "other bytes", 20, 2900, 5000, 60000)
		f.Intent.Reason = "another"
		switch oneOf(t, "difference", "", "", "intent", "local", "lane", "thread", "memory") {
		case "intent":
			f.Intent = drawIntent(t)
		case "local":
			f.Local = !f.Local
		case "lane":
			f.Background = !f.Background
		case "thread":
			f.Thread = "d"
		case "memory":
			f.Remembered.Provider = "a"
		}
		if second := Choose(f); second.Likeness == first.Likeness && (second.Provider != first.Provider || second.Waiting != first.Waiting) {
			t.Fatalf("%+v\n%+v", first, second)
		}
	})
}

func TestTheSameFactsGiveTheSameChain(t *testing.T) {
	checkFacts(t, func(t *rapid.T, f Facts) {
		first := Choose(f)
		f.Providers = rapid.Permutation(f.Providers).Draw(t, "order")
		if second := Choose(f); !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v\n%+v", first, second)
		}
	})
}
