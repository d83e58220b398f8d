package menu

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"eki/backend/api"
)

func rows[T any](list []T, row func(T) Item) []Item {
	items := make([]Item, len(list))
	for i, each := range list {
		items[i] = row(each)
	}
	return items
}

func runButton(label string, v verb, run api.Run) Item {
	return Item{Label: label, Action: Action{verb: v, run: run.ID}}
}

func runRow(run api.Run) Item {
	symbol, reason := "▸", cmp.Or(run.Why, "Running")
	if run.State == api.Queued {
		symbol, reason = "⋯", "Waiting: "+cmp.Or(run.Waiting, "about to start")
	}
	return Item{
		key:   run.ID.String(),
		Label: line(fmt.Sprintf("%s #%s %s", symbol, run.ID, run.Title)),
		Children: []Item{
			notice(reason),
			runButton("Open", openRun, run),
			when(run.State == api.Queued, runButton("Run now", hurryRun, run)),
			runButton("Cancel", cancelRun, run),
		},
	}
}

func answerRow(run api.Run) Item {
	return Item{
		key:   run.ID.String(),
		Label: line(fmt.Sprintf("#%s %s", run.ID, run.Title)),
		Children: []Item{
			when(run.State != api.Done, notice("Failed: "+run.Reason)),
			when(run.State == api.Done, runButton("Copy", copyAnswer, run)),
			runButton("Open", openRun, run),
		},
	}
}

func taskRow(task api.Task) Item {
	return Item{key: task.ID, Label: line("⚑ " + describeTask(task)), Action: Action{verb: openReview, text: task.ID}}
}

func describeTask(task api.Task) string {
	need := map[api.TaskState]string{
		api.TaskReady: "Review", api.TaskQuestion: "Question from", api.TaskFailed: "Failed:", api.TaskConflict: "Conflict in",
		api.TaskPromoted: "Came back:", api.TaskQueued: "Held:",
	}
	return fmt.Sprintf("%s %s %s", need[task.State], task.ID, task.Title)
}

const maxProviderLines = 12

func providerLines(providers []api.Provider, now time.Time) []Item {
	lines := make([]Item, maxProviderLines)
	for i, provider := range providers[:min(len(providers), maxProviderLines)] {
		lines[i] = notice(provider.Name + ": " + describeUsage(provider, now))
	}
	if left := len(providers) - maxProviderLines + 1; left > 1 {
		lines[maxProviderLines-1] = button(fmt.Sprintf("%d more providers…", left), openBoard)
	}
	return lines
}

// describeUsage gives times on the clock, which stay true with nothing to redraw them.
func describeUsage(provider api.Provider, now time.Time) string {
	var parts []string
	if provider.Problem != "" {
		parts = append(parts, provider.Problem)
	}
	for _, window := range provider.Windows {
		name := strings.NewReplacer("five_hour", "5 h", "seven_day", "week", "_", " ").Replace(window.Name)
		switch {
		case window.ResetsAt.IsZero():
			parts = append(parts, fmt.Sprintf("%s %.0f%%", name, 100*window.Used))
		case window.ResetsAt.After(now):
			parts = append(parts, fmt.Sprintf("%s %.0f%%, resets %s", name, 100*window.Used, clock(window.ResetsAt, now)))
		}
	}
	if provider.Cost == api.MeteredCost {
		parts = append(parts, fmt.Sprintf("$%.2f today", provider.SpentToday))
	}
	if len(parts) == 0 && provider.Cost == api.LocalCost {
		return "local, no limit"
	}
	return cmp.Or(strings.Join(parts, " · "), "no usage reported")
}

func clock(at, now time.Time) string {
	if at = at.In(now.Location()); at.Format(time.DateOnly) != now.Format(time.DateOnly) {
		return at.Format("Mon 15:04")
	}
	return at.Format("15:04")
}
