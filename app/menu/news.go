package menu

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"

	"github.com/ncruces/zenity"

	"eki/backend/api"
)

// news finds what is worth a notification: an ask that has ended, a task that has come to need the user.
type news struct {
	started bool
	last    api.Overview
}

// since returns one line on what is new in now, or "". What was there at the start is not news.
func (n *news) since(now api.Overview) string {
	before, started := n.last, n.started
	n.last, n.started = now, true
	var fresh []string
	for _, task := range now.Tasks {
		if isNewTask(task, before) {
			fresh = append(fresh, describeTask(task))
		}
	}
	for _, run := range now.Answered {
		switch {
		case len(before.Answered) > 0 && !run.EndedAt.After(*before.Answered[0].EndedAt):
		case run.State == api.Done:
			fresh = append(fresh, "Answered: "+run.Title)
		default:
			fresh = append(fresh, "Failed: "+run.Title)
		}
	}
	switch {
	case !started || len(fresh) == 0:
		return ""
	case len(fresh) == 1:
		return line(fresh[0])
	}
	return fmt.Sprintf("%s, and %d more", line(fresh[0]), len(fresh)-1)
}

// A task that only moves up into the list, as the user deals with later ones, is not new.
func isNewTask(task api.Task, before api.Overview) bool {
	for _, old := range before.Tasks {
		if old.ID == task.ID {
			return old.State != task.State
		}
	}
	return len(before.Tasks) == 0 || task.UpdatedAt.After(before.Tasks[0].UpdatedAt)
}

// notify sends one line, which becomes the notification's summary, where no markup is read.
func notify(ctx context.Context, text string) {
	if runtime.GOOS != "darwin" {
		text = strings.ReplaceAll(text, `\`, `\\`) // zenity reads escapes
	}
	if err := zenity.Notify(text, zenity.Context(ctx), zenity.Title("eki")); err != nil {
		slog.Error("notify", "error", err)
	}
}
