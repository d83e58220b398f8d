package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"eki/app/term"
	"eki/backend/api"
)

func showHeadline(out *term.Stream, p api.ImportedPlan) {
	level := ""
	if p.Level != "auto" {
		level = "one task for each " + p.Level
	}
	out.Printf("%s: %s\n", term.Bold.Of(p.Plan), joinFacts(count(len(p.Tasks), "task"), "format: "+p.Format, level))
}

// showPlan previews a plan: its format, its graph, and what was assumed or skipped.
func showPlan(out *term.Stream, p api.ImportedPlan) {
	showHeadline(out, p)
	if len(p.Tasks) == 0 {
		out.Printf("Nothing is left to do.\n")
	} else {
		out.Printf("\n")
	}
	isRevision := len(withChange(p.Tasks, api.NewTask)) < len(p.Tasks) || len(p.Dropped) > 0
	var rows [][]any
	for _, t := range slices.Concat(p.Tasks, p.Dropped) {
		row := []any{"", t.ID}
		if isRevision {
			row = append(row, changeLabel(t))
		}
		rows = append(rows, append(row, ansi.Truncate(t.Title, 56, "…"), term.Dim.Of(plannedFacts(t))))
	}
	out.Table(rows)
	for _, t := range withChange(p.Tasks, api.ContestedTask) {
		showBothSides(out, t)
	}
	showRemarks(out, p)
}

func changeLabel(t api.PlannedTask) term.Styled {
	style := map[api.TaskChange]term.Style{
		api.UnchangedTask: term.Dim, api.NewTask: term.Green, api.StaleTask: term.Yellow, api.ContestedTask: term.Red, api.DroppedTask: term.Yellow,
	}[t.Change]
	return style.Of(string(t.Change))
}

func plannedFacts(t api.PlannedTask) string {
	facts := []string{t.Why}
	if t.Change == api.DroppedTask {
		return t.Why
	}
	if t.State == api.TaskDiscarded && t.Why == "" {
		facts = append(facts, "discarded; `eki restore` brings it back")
	}
	if t.Edited {
		facts = append(facts, "edited by you")
	}
	if after := "after " + strings.Join(t.After, ", "); t.Assumed {
		facts = append(facts, after+" (assumed)")
	} else if len(t.After) > 0 {
		facts = append(facts, after)
	}
	if t.Check != "" {
		facts = append(facts, "check: "+t.Check)
	}
	return joinFacts(facts...)
}

// showRemarks says what eki assumed, and what it left out.
func showRemarks(out *term.Stream, p api.ImportedPlan) {
	const most = 40
	if len(p.Skipped) > 0 {
		out.Printf("\n%s\n", term.Bold.Of("Skipped"))
	}
	shown := map[string]int{}
	for _, skip := range p.Skipped {
		if shown[skip.Why]++; shown[skip.Why] <= most {
			out.Printf("  %s %s: %s\n", term.Dim.Of(skip.Where+":"), skip.What, term.Yellow.Of(skip.Why))
		}
	}
	for _, why := range slices.Sorted(maps.Keys(shown)) {
		if shown[why] > most {
			out.Printf("  and %d more: %s\n", shown[why]-most, term.Yellow.Of(why))
		}
	}
	notes := p.Notes
	switch {
	case slices.ContainsFunc(p.Tasks, func(t api.PlannedTask) bool { return t.Assumed }):
		notes = append(notes, `where the plan states no order, each task is assumed to follow the one before; "after: none" or "after: 2" under a task changes that, as does a column or field for dependencies`)
	case len(p.Tasks) > 1 && !slices.ContainsFunc(p.Tasks, func(t api.PlannedTask) bool { return len(t.After) > 0 }):
		notes = append(notes, `the tasks are assumed to be independent; "after: 2" under a task makes it wait for another, and `+"`--level plan` makes one task of them all")
	}
	if len(notes)+len(p.Doubts) > 0 {
		out.Printf("\n")
	}
	for _, doubt := range p.Doubts {
		out.Printf("%s %s\n", term.Yellow.Of("Unsure:"), doubt)
	}
	for _, note := range notes {
		out.Printf("%s\n", term.Dim.Of(note))
	}
}
