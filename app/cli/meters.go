package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"eki/agentkit"
	"eki/app/term"
	"eki/backend/api"
	"eki/backend/route"
)

const meterCells = 20

// statusWithWindows is the status with usage windows that are at most a few minutes old, where a program will say.
func (a *app) statusWithWindows(ctx context.Context, caller api.Caller) (api.Status, error) {
	status, err := a.client.Status(ctx, caller)
	if err == nil && status.Problem == "" && slices.ContainsFunc(status.Providers, hasWindows) {
		status.Providers, err = a.client.ReadWindows(ctx, caller)
	}
	return status, err
}

func hasWindows(p api.Provider) bool { return p.Login == agentkit.SubscriptionLogin }

// printMeters shows each usage window, and what each metered provider has cost today.
func (a *app) printMeters(providers []api.Provider) {
	var rows [][]any
	for _, p := range providers {
		for _, w := range p.Windows {
			facts := []string{"resets " + route.Clock(w.ResetsAt, time.Now()), "read " + age(w.ReadAt)}
			if w.Overage {
				facts = append(facts, "billing for extra usage")
			}
			rows = append(rows, []any{p.Name, w.Name, meter(w.Used), joinFacts(facts...)})
		}
		if len(p.Windows) == 0 && hasWindows(p) && p.Problem == "" {
			rows = append(rows, []any{p.Name, "usage", term.Dim.Of("unknown until it reports"), ""})
		}
		if p.DailyCap > 0 {
			rows = append(rows, []any{p.Name, "today", meter(p.SpentToday / p.DailyCap), fmt.Sprintf("$%.2f of $%.2f", p.SpentToday, p.DailyCap)})
		}
	}
	if len(rows) > 0 {
		a.out.Printf("\n")
		a.out.Table(rows)
	}
}

func meter(used float64) term.Styled {
	style, full := term.Green, int(math.Round(max(0, min(used, 1))*meterCells))
	switch {
	case used >= 1:
		style = term.Red
	case used >= 0.8:
		style = term.Yellow
	}
	return style.Of(fmt.Sprintf("%s%s %d%%", strings.Repeat("█", full), strings.Repeat("░", meterCells-full), route.Percent(used)))
}

func age(at time.Time) string {
	if time.Since(at) < time.Minute {
		return "just now"
	}
	return humanize.Time(at)
}
