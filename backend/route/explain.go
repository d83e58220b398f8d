package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
)

// chain reads "rule: names a path → code → claude (codex last: five_hour 82%)".
func (f Facts) chain(route api.Route, order []candidate, chosen int) string {
	head := fmt.Sprintf("%s: %s → %s → ", f.Intent.DecidedBy, f.Intent.Reason, f.Intent.Kind)
	switch {
	case route.Waiting != "":
		return head + "waits"
	case route.Refusal != "":
		return head + "nobody"
	}
	notes := f.grounds(order[chosen])
	for i, c := range order {
		switch {
		case i == chosen:
		case c.obstacle != nil && c.recalled:
			notes = append(notes, c.Name+" is remembered, but "+c.obstacle.cause)
		case c.obstacle != nil && c.obstacle.plain && !c.sticky:
		case c.obstacle != nil && (i < chosen || c.nearing != ""):
			notes = append(notes, c.Name+" "+c.obstacle.cause)
		case c.nearing != "":
			notes = append(notes, c.Name+" last: "+c.nearing)
		}
	}
	if len(notes) == 0 {
		return head + route.Provider
	}
	return fmt.Sprintf("%s%s (%s)", head, route.Provider, strings.Join(notes, "; "))
}

// grounds is what, besides the usual order, there is to say of the chosen provider.
func (f Facts) grounds(c candidate) (notes []string) {
	switch {
	case f.To != "":
		notes = append(notes, "--to")
	case c.Name == f.Thread:
		notes = append(notes, "thread")
	case c.recalled:
		notes = append(notes, f.remembered())
	}
	if f.Local {
		notes = append(notes, "--local")
	}
	if !f.equipped(c.Provider) {
		notes = append(notes, "it "+f.lack(c.Provider))
	}
	return notes
}

func (f Facts) remembered() string {
	return fmt.Sprintf("remembered from `eki retry %s --to %s`", f.Remembered.Run, f.Remembered.Provider)
}

// waiting says what stands in the way of each provider that will be free, and when the first may be.
func waiting(order []candidate) (reason string, until time.Time) {
	passing := slices.DeleteFunc(slices.Clone(order), func(c candidate) bool { return c.obstacle.until.IsZero() })
	if len(passing) == 0 {
		return "", time.Time{}
	}
	first := slices.MinFunc(passing, func(a, b candidate) int { return a.obstacle.until.Compare(b.obstacle.until) })
	return obstacles(passing), first.obstacle.until
}

// obstacles gives every cause, then every remedy once.
func obstacles(blocked []candidate) string {
	var causes, remedies []string
	for _, c := range blocked {
		causes = append(causes, c.Name+" "+c.obstacle.cause)
		if remedy := c.obstacle.remedy; remedy != "" && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	return strings.Join(append(causes, remedies...), "; ")
}

func (f Facts) refusal(order []candidate) string {
	switch {
	case f.Failed[f.Working] != "":
		return f.Failed[f.Working]
	case len(f.Providers) == 0:
		return "no provider was found; install Claude Code or Codex and log in, start a model server such as Ollama, " +
			"or add a [provider.NAME] to config.toml"
	case f.To != "" && len(order) == 0:
		return fmt.Sprintf("there is no provider called %q; choose from %s", f.To, f.names())
	case f.To != "" && f.Local && !IsLocal(order[0].Provider):
		return fmt.Sprintf("%s is not local; leave out either --local or --to", f.To)
	case f.Local && !slices.ContainsFunc(f.Providers, IsLocal):
		return "this must stay local, and no local model was found; start a model server such as Ollama or llama-server, " +
			"or name a hosted provider with --to"
	case len(order) == 0:
		return fmt.Sprintf("%s under [route] names only %s, which eki did not find; choose from %s",
			f.Intent.Kind, strings.Join(f.listed(), ", "), f.names())
	}
	text := fmt.Sprintf("no provider can take this %s request (%s: %s): %s", f.Intent.Kind, f.Intent.DecidedBy, f.Intent.Reason, obstacles(order))
	for _, p := range f.left(order) {
		if f.obstacle(p) == nil {
			return fmt.Sprintf("%s; --to %s would work", text, p.Name)
		}
	}
	return text
}

func (f Facts) names() string {
	var names []string
	for _, p := range f.left(nil) {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

// left returns, by name, the providers that are not in the order.
func (f Facts) left(order []candidate) []api.Provider {
	left := slices.DeleteFunc(slices.Clone(f.Providers), func(p api.Provider) bool {
		return slices.ContainsFunc(order, func(c candidate) bool { return c.Name == p.Name })
	})
	slices.SortFunc(left, func(a, b api.Provider) int { return cmp.Compare(a.Name, b.Name) })
	return left
}

// layers gives each layer's reasoning, in order of precedence.
func (f Facts) layers(route api.Route, order []candidate) []string {
	lines := []string{"thread: " + f.threadLayer(route), "constraints: " + f.constraintLayer()}
	for _, c := range order {
		verdict := "can take it"
		if c.obstacle != nil {
			verdict = c.obstacle.cause
		}
		lines = append(lines, fmt.Sprintf("  %s %s", c.Name, verdict))
	}
	lines = append(lines,
		fmt.Sprintf("intent: %s, by %s: %s", f.Intent.Kind, f.Intent.DecidedBy, f.Intent.Reason),
		"preference: "+f.preferenceLayer(order))
	for _, p := range f.left(order) {
		lines = append(lines, fmt.Sprintf("  %s is left out", p.Name))
	}
	var able []string
	for _, c := range order {
		if c.obstacle == nil {
			able = append(able, c.Name)
		}
	}
	return append(lines, "failover: "+cmp.Or(strings.Join(able, ", then "), "nobody can take it now"))
}

func (f Facts) threadLayer(route api.Route) string {
	switch from := cmp.Or(f.Working, f.Thread); {
	case from == "":
		return "new"
	case route.Provider == from:
		return "stays with " + from
	case route.Provider == "":
		return "was with " + from
	default:
		return fmt.Sprintf("moves from %s to %s, with the conversation so far", from, route.Provider)
	}
}

func (f Facts) constraintLayer() string {
	var needs []string
	for _, need := range f.Intent.Needs {
		needs = append(needs, string(need))
	}
	text := fmt.Sprintf("needs %s; about %d tokens", strings.Join(needs, ", "), f.tokens())
	if f.Local {
		text += "; local only"
	}
	if f.Background {
		text += "; background"
	}
	return text
}

func (f Facts) preferenceLayer(order []candidate) string {
	source := "cheapest first"
	switch {
	case f.To != "":
		source = "--to"
	case len(f.listed()) > 0:
		source = fmt.Sprintf("%s under [route]", f.Intent.Kind)
	}
	var names []string
	for _, c := range order {
		detail := string(f.Cost(c.Provider))
		if c.recalled && f.To == "" {
			detail += ", " + f.remembered()
		}
		if c.nearing != "" {
			detail += ", " + c.nearing
		}
		names = append(names, fmt.Sprintf("%s (%s)", c.Name, detail))
	}
	return fmt.Sprintf("%s: %s", source, cmp.Or(strings.Join(names, ", "), "nobody"))
}
