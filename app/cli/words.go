package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"eki/app/term"
	"eki/backend/api"
)

func count(n int, noun string) string { return english.Plural(n, noun, "") }

// joinFacts puts short facts on a line, leaving out the empty ones.
func joinFacts(facts ...string) string {
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

func stateLabel(state api.State) term.Styled {
	style := term.Dim
	switch state {
	case api.Running:
		style = term.Cyan
	case api.Done:
		style = term.Green
	case api.Queued, api.Interrupted:
		style = term.Yellow
	case api.Failed:
		style = term.Red
	}
	return style.Of(string(state))
}

// duration is how long a run took or has been going; empty before it starts.
func duration(run api.Run) string {
	if run.StartedAt == nil || run.State == api.Queued {
		return ""
	}
	end := run.EndedAt
	if end == nil {
		end = new(time.Now())
	}
	elapsed := end.Sub(*run.StartedAt)
	if elapsed < 10*time.Second {
		return strconv.FormatFloat(max(elapsed, 0).Seconds(), 'f', 1, 64) + "s"
	}
	return elapsed.Round(time.Second).String()
}

func cost(run api.Run) string {
	var tokens string
	if run.InputTokens+run.OutputTokens > 0 {
		tokens = fmt.Sprintf("%s tokens in, %s out", humanize.Comma(run.InputTokens), humanize.Comma(run.OutputTokens))
	}
	return joinFacts(tokens, dollars(run.USD))
}

// dollars is empty for nothing, and keeps a fraction of a cent from looking like it.
func dollars(usd float64) string {
	switch {
	case usd == 0:
		return ""
	case usd < 0.1:
		return fmt.Sprintf("$%.3f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
