package worker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/store"
)

// A note of progress is the end of what was said and done: the files hold the rest.
const (
	progressEvents = 400
	progressBytes  = 12 << 10
)

// prompt puts attachments after the typed text, each marked off from it.
func prompt(request store.Request) string {
	if request.Text == "" && len(request.Files) == 1 {
		return request.Files[0].Text
	}
	return api.Attach(request.Text, request.Files...)
}

// addThread gives a request the conversation before it, and the session that already holds it if there is one.
func (a *runner) addThread(ctx context.Context, req *agentkit.Request) error {
	if a.run.Thread == a.run.ID {
		return nil
	}
	runs, err := a.store.Thread(ctx, a.run.Thread)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if run.ID == a.run.ID || slices.Contains(a.request.Earlier, run.ID) || slices.Contains(a.request.Replaces, run.ID) {
			continue
		}
		if run.Provider == a.run.Provider && run.Session != "" {
			req.Session = agentkit.Session{ID: run.Session, Counted: run.Counted.V}
		} else if run.State == api.Done {
			req.Session = agentkit.Session{}
		}
		if run.State != api.Done {
			continue
		}
		request, err := a.store.Request(ctx, run.ID)
		if err != nil {
			return err
		}
		req.History = append(req.History,
			agentkit.Message{FromUser: true, Text: prompt(request), Pictures: request.Pictures},
			agentkit.Message{Text: run.Answer})
	}
	return nil
}

// progress says what earlier attempts at the request did, on this provider or another.
func (a *runner) progress(ctx context.Context) (string, error) {
	runs := a.request.Earlier
	if a.id.Number > 1 {
		runs = append(slices.Clone(runs), a.run.ID)
	}
	return a.activity(ctx, runs)
}

// activity is the end of what an agent said and did in some runs, or "" if it used no tool.
func (a *runner) activity(ctx context.Context, runs []api.RunID) (string, error) {
	var note strings.Builder
	usedTools := false
	for _, id := range runs {
		events, err := a.store.Activity(ctx, id, progressEvents)
		if err != nil {
			return "", err
		}
		for _, event := range events {
			if event.Kind == api.ToolEvent {
				usedTools = true
				fmt.Fprintf(&note, "\n[%s]\n", event.Text)
			} else {
				note.WriteString(event.Text)
			}
		}
	}
	if !usedTools {
		return "", nil // half an answer is better asked for again
	}
	text := note.String()
	return strings.ToValidUTF8(text[max(0, len(text)-progressBytes):], ""), nil
}
