package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/route"
)

func (a *app) score(name string, listMisses bool) error {
	settings, err := config.Load(a.home)
	if err != nil {
		return err
	}
	file, err := os.Open(name)
	if err != nil {
		return fmt.Errorf("%w; check its path", err)
	}
	defer file.Close()
	scores, err := route.Score(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), settings.Route.Rule)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case a.json:
		return a.printJSON(scores)
	}
	a.printScores(scores)
	if listMisses && len(scores.Misses) > 0 {
		rows := [][]any{heading("LINE", "LABEL", "GOT", "BY", "TEXT")}
		for _, miss := range scores.Misses {
			rows = append(rows, []any{miss.Line, miss.Label, miss.Got.Kind, miss.Got.DecidedBy, miss.Text})
		}
		a.out.Printf("\n")
		a.out.Table(rows)
	}
	return nil
}

func (a *app) printScores(scores route.Scores) {
	rows := [][]any{heading("REQUESTS", "RIGHT", "CODE AND WEB SENT TO CHAT")}
	add := func(name string, t route.Tally) {
		rows = append(rows, []any{name, share(t.Right, t.Rows), share(t.WorkToChat, t.Work)})
	}
	add("all", scores.Tally)
	for _, decider := range []api.Decider{api.ByRule, api.ByModel, api.ByDefault} {
		add("by "+string(decider), scores.ByDecider[decider])
	}
	if len(scores.BySource) > 1 {
		for _, source := range slices.Sorted(maps.Keys(scores.BySource)) {
			add("from "+source, scores.BySource[source])
		}
	}
	a.out.Table(rows)
}

func share(part, whole int) string {
	if whole == 0 {
		return "none"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", part, whole, 100*float64(part)/float64(whole))
}
