package codex

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"eki/agentkit"
)

// failure reads a turn.failed event. Its message is Codex's own, never the model's, and comes with no code.
func failure(message string, rollout reading) agentkit.Result {
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	result := agentkit.Result{End: agentkit.Failed, Reason: fmt.Sprintf("%s: %.500s", name, message)}
	switch {
	case has("Quota exceeded", "upgrade to Plus"):
		result.End = agentkit.LoggedOut
		result.Reason += "; add credit to the account, or log in to another with `codex login`"
	case rollout.Error == "usage_limit_exceeded" || has("hit your usage limit"):
		result.End, result.ResetsAt = agentkit.Limited, resetTime(message, rollout.Limits, time.Now())
	case has("last status: 429", "unexpected status 429"):
		result.End = agentkit.Limited
	case rollout.Error == "context_window_exceeded" || has("ran out of room"):
		result.End = agentkit.TooLong
	case rollout.Error == "unauthorized" || has("status 401", "refresh token", "sign in again", "Missing environment variable"):
		result.End = agentkit.LoggedOut
		result.Reason += "; run `codex login`"
	case has("high demand", "at capacity", "stream disconnected", "Connection failed", "status 50", "status: 50", "timed out"):
		result.End = agentkit.Offline
	}
	return result
}

// resetTime prefers the windows that are used up to the message, which gives only the minute.
func resetTime(message string, limits limits, now time.Time) (at time.Time) {
	for _, window := range limits.windows() {
		if window.Used >= 1 && window.ResetsAt.After(at) {
			at = window.ResetsAt
		}
	}
	_, text, found := strings.Cut(message, "ry again at ")
	if !at.IsZero() || !found {
		return at
	}
	text = strings.NewReplacer("st,", ",", "nd,", ",", "rd,", ",", "th,", ",", ".", "").Replace(text)
	for _, dated := range []string{text, now.Format("Jan 2, 2006 ") + text} {
		if at, err := time.ParseInLocation("Jan 2, 2006 3:04 PM", dated, now.Location()); err == nil {
			return at.Add(time.Minute)
		}
	}
	return time.Time{}
}
