package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"eki/app/term"
	"eki/backend/api"
)

// runView shows a run as it goes: the answer on stdout, and everything about it on stderr.
type runView struct {
	*app
	relay bool // stderr is a command's own, and a pipe must get just its bytes

	reply   strings.Builder // what has been streamed since the last tool call
	midLine bool
	said    map[api.EventKind]string // the last route, wait and thought, which are not said twice
}

func (v *runView) chatty() bool { return !v.relay || v.err.IsTerminal }

func (v *runView) follow(ctx context.Context, id api.RunID) (api.Run, error) {
	run, err := v.client.Follow(ctx, id, v.show)
	if err != nil {
		v.endLine()
		return run, err
	}
	err = v.printAnswer(run.Answer)
	if run.Type != api.CommandRun {
		v.printOutcome(ctx, run)
	} else if run.State != api.Done && (run.ExitCode == nil || run.Reason != "") {
		v.reportEnd(run)
	}
	return run, err
}

func (v *runView) show(event api.Event) (err error) {
	switch event.Kind {
	case api.StdoutEvent:
		_, err = v.out.Raw.Write(event.Data)
	case api.StderrEvent:
		_, err = v.err.Raw.Write(event.Data)
	case api.TextEvent:
		v.stream(event.Text)
	case api.DiscardEvent:
		if v.reply.Len() > 0 {
			v.progress("(the text above was cut off, and is superseded)")
		}
		v.reply.Reset()
	case api.ToolEvent:
		v.reply.Reset()
		v.progress("  " + term.OneLine(event.Text))
	case api.RouteEvent:
		v.progressOnce(event.Kind, fmt.Sprintf("run %s · %s", event.Run, event.Text))
	case api.WaitingEvent:
		v.progressOnce(event.Kind, waitingLine(event))
	case api.ThinkingEvent:
		v.progressOnce(event.Kind, "thinking…")
	case api.NoteEvent:
		v.progress(event.Text)
	}
	return err
}

func waitingLine(event api.Event) string {
	return fmt.Sprintf("run %s waiting: %s", event.Run, event.Text)
}

// stream shows text as it comes, but only to a person: a pipe cannot take back a reply that is superseded.
func (v *runView) stream(text string) {
	if !v.out.IsTerminal || text == "" {
		return
	}
	v.reply.WriteString(text)
	v.out.Printf("%s", text)
	v.midLine = !strings.HasSuffix(text, "\n")
}

func (v *runView) endLine() {
	if v.midLine {
		v.out.Printf("\n")
		v.midLine = false
	}
}

func (v *runView) progress(line string) {
	if v.chatty() {
		v.endLine()
		v.note("%s", line)
	}
}

func (v *runView) progressOnce(kind api.EventKind, line string) {
	if v.said[kind] != line {
		if v.said == nil {
			v.said = map[api.EventKind]string{}
		}
		v.said[kind] = line
		v.progress(line)
	}
}

func (v *runView) printAnswer(answer string) (err error) {
	switch {
	case answer == "":
	case !v.out.IsTerminal:
		_, err = io.WriteString(v.out.Raw, strings.TrimSuffix(v.forPipe(answer), "\n")+"\n")
	case !strings.HasSuffix(strings.TrimSpace(v.reply.String()), strings.TrimSpace(answer)):
		v.endLine()
		v.stream(answer)
	}
	v.endLine()
	return err
}

// forPipe leaves out escape sequences where the pipe may end on a terminal, as in `eki ask | tee`.
func (v *runView) forPipe(answer string) string {
	if info, err := os.Stdout.Stat(); !v.err.IsTerminal || err == nil && info.Mode().IsRegular() {
		return answer
	}
	lines := strings.Split(answer, "\r\n")
	for i, line := range lines {
		lines[i] = term.Clean(line)
	}
	return strings.Join(lines, "\r\n")
}

func (v *runView) printOutcome(ctx context.Context, run api.Run) {
	if run.State != api.Done {
		v.reportEnd(run)
	}
	v.note("%s", joinFacts(string(run.State), run.Provider, duration(run), cost(run), v.filesChanged(ctx, run)))
}

// filesChanged is "" unless a run has changed its checkout.
func (a *app) filesChanged(ctx context.Context, run api.Run) string {
	detail, err := a.client.Run(ctx, run.ID)
	if err != nil || detail.Checkpoint == nil || len(detail.Checkpoint.Changes) == 0 {
		return ""
	}
	return fmt.Sprintf("%s changed: eki show %s", count(len(detail.Checkpoint.Changes), "file"), run.ID)
}

// reportEnd says why a run is not done.
func (a *app) reportEnd(run api.Run) {
	reason := run.Reason
	switch {
	case run.State == api.Queued:
		reason = "waiting: " + run.Waiting
	case reason == "" && run.ExitCode != nil:
		reason = exitStatus(*run.ExitCode).Error()
	}
	if reason != "" {
		reason = ": " + reason
	}
	a.err.Printf("%s run %s %s%s\n", term.Red.Of("eki:"), run.ID, run.State, reason)
}
