package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) showTask(ctx context.Context, id, dump string) error {
	t, err := a.client.Task(ctx, id)
	switch {
	case err != nil:
		return err
	case dump != "":
		return a.dumpTask(ctx, t, dump)
	case a.json:
		return a.printJSON(t)
	}
	a.out.Printf("%s  %s  %s\n", term.Bold.Of(t.ID), taskStateLabel(t.State), t.Title)
	a.field("after", strings.Join(t.After, ", "))
	a.field("why", t.Reason)
	a.field("stale", t.Stale)
	a.field("conflicts", strings.Join(t.Conflicts, "\n"))
	a.field("task.md", a.home.TaskFile(t.ID))
	a.field("branch", t.Branch)
	a.field("worktree", t.Worktree)
	if t.Head != t.Base {
		a.field("diff", fmt.Sprintf("git diff %.10s %.10s", t.Base, t.Head))
	}
	a.field("check", joinFacts(t.Verdict(), t.Check))
	if t.Verdict() == "failed" {
		a.field("", t.Checked.Output)
	}
	if len(t.Runs) > 0 {
		a.field("runs", joinFacts(strings.Trim(fmt.Sprint(t.Runs), "[]"), t.Provider, count(t.Attempts, "attempt"), dollars(t.USD)))
	}
	a.field("request", t.PullRequest)
	a.field("warnings", strings.Join(t.Warnings, "\n"))
	a.field("next", nextForTask(t))
	if r := t.Result; r != nil {
		a.out.Printf("\n")
		a.field("summary", r.Summary)
		a.field("spec", r.Spec)
		a.field("bets", decisionLines(r.Decisions))
		a.field("rejected", decisionLines(r.Rejected))
	}
	return nil
}

func decisionLines(decisions []api.Decision) string {
	lines := make([]string, len(decisions))
	for i, d := range decisions {
		lines[i] = d.Option + ": " + d.Why
	}
	return strings.Join(lines, "\n")
}

// nextForTask is empty where the task's reason already names the way out.
func nextForTask(t api.Task) string {
	if t.Stale != "" && t.State.Finished() {
		return "eki review " + t.ID + " brings it up to date, or says what is in the way"
	}
	switch t.State {
	case api.TaskDraft:
		return "eki tackle starts it; eki edit " + t.ID + " changes it"
	case api.TaskQueued, api.TaskRunning:
		return fmt.Sprintf("eki follow %s, or eki cancel %s", t.Run, t.ID)
	case api.TaskReady:
		return "eki review " + t.ID
	case api.TaskAccepted:
		return "eki promote " + t.ID
	case api.TaskPromoted:
		if t.Reason != "" {
			return ""
		}
		if t.PullRequest == "" {
			return "open its pull request, or eki promote once gh can; then eki sync"
		}
		return "eki sync, once it has been merged"
	case api.TaskDiscarded:
		return "eki restore " + t.ID
	}
	return ""
}

// dumpTask writes a task as plain files.
func (a *app) dumpTask(ctx context.Context, t api.Task, dir string) error {
	brief, briefErr := os.ReadFile(a.home.TaskFile(t.ID))
	result, resultErr := json.MarshalIndent(t.Result, "", "  ")
	log, logErr := a.taskLog(ctx, t)
	if err := errors.Join(briefErr, resultErr, logErr); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	files := map[string]string{"task.md": string(brief), "status": string(t.State) + "\n", "result.json": string(result) + "\n", "log": log}
	// An earlier dump is replaced, but not files of the user's that have the same names.
	if earlier, _ := os.ReadFile(filepath.Join(dir, "log")); !strings.HasPrefix(string(earlier), logHeading(t)) {
		for name := range files {
			if info, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return fmt.Errorf("%s already has a %s; give --dump another folder", dir, info.Name())
			}
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	a.note("wrote task.md, status, result.json and log in %s", dir)
	return nil
}

func logHeading(t api.Task) string { return "eki task " + t.ID + "\n" }

// taskLog is what each of the task's runs has said and done so far.
func (a *app) taskLog(ctx context.Context, t api.Task) (string, error) {
	var log strings.Builder
	log.WriteString(logHeading(t))
	for _, id := range t.Runs {
		run, err := a.client.Run(ctx, id)
		if err != nil {
			return "", err
		}
		events, err := a.client.Events(ctx, id)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&log, "\n== run %s\n", id)
		for _, event := range events {
			switch event.Kind {
			case api.TextEvent:
				log.WriteString(event.Text)
			case api.ToolEvent, api.NoteEvent, api.RouteEvent, api.StateEvent:
				if !strings.HasSuffix(log.String(), "\n") {
					log.WriteString("\n")
				}
				fmt.Fprintf(&log, "[%s] %s\n", event.Kind, event.Text)
			}
		}
		if run.Reason != "" {
			log.WriteString(run.Reason + "\n")
		}
	}
	return log.String(), nil
}
