package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/environ"
)

const maxChangesShown, maxLeftOutShown = 40, 8

func (a *app) showCommand() *cobra.Command {
	var dump string
	cmd := a.withJSON(&cobra.Command{
		Use:               "show RUN",
		Short:             "Show a run or a task: what it did, why, and what to do next",
		Example:           "  eki show 12\n  eki show 12 --json\n  eki show i18n-02 --dump ./i18n-02",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns(),
		RunE: a.runAction(func(ctx context.Context, id api.RunID) error {
			if dump != "" {
				return errors.New("--dump takes a task; `eki show RUN --json` gives a run's folder")
			}
			return a.showRun(ctx, id)
		}),
	})
	cmd.Flags().StringVar(&dump, "dump", "", "write a task's task.md, status, result.json and log into this `folder`")
	return a.alsoTasks(cmd, func(ctx context.Context, id string) error { return a.showTask(ctx, id, dump) })
}

func (a *app) showRun(ctx context.Context, id api.RunID) error {
	run, err := a.client.Run(ctx, id)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(run)
	}
	a.out.Printf("%s  %s\n", term.Bold.Of("run "+id.String()), stateLabel(run.State))
	a.field("request", run.Text)
	a.field("command", environ.ShellWords(run.Command...))
	a.field("folder", run.Dir)
	a.field("provider", run.Provider)
	a.field("why", run.Why)
	a.field("waiting", run.Waiting)
	a.field("reason", run.Reason)
	a.field("asked", run.CreatedAt.Local().Format(time.DateTime))
	a.field("took", joinFacts(duration(run.Run), cost(run.Run)))
	if run.Interruptions > 0 {
		a.field("cut off", count(run.Interruptions, "time"))
	}
	if run.Type == api.CommandRun && run.ExitCode != nil {
		a.field("exit", strconv.Itoa(*run.ExitCode))
	}
	a.field("session", run.Session)
	a.field("withheld", strings.Join(run.Withheld, ", "))
	a.printCheckpoint(run.Checkpoint, run.State)
	a.field("next", nextStep(run.Run))
	if run.Answer != "" {
		a.out.Printf("\n%s\n", strings.TrimSuffix(run.Answer, "\n"))
	}
	return nil
}

// field prints a labelled value, unless it is empty.
func (a *app) field(label, value string) {
	const width = 10
	if value != "" {
		a.out.Printf("%s%s\n", term.Dim.Of(fmt.Sprintf("%-*s", width, label)), strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", width)))
	}
}

func (a *app) printCheckpoint(saved *api.Checkpoint, state api.State) {
	if saved == nil {
		return
	}
	if saved.Commit != "" {
		a.field("saved", fmt.Sprintf("your uncommitted files as they were before it are in commit %.12s", saved.Commit))
	}
	a.field("saved", saved.Root)
	a.field("not saved", firstLines(saved.LeftOut, maxLeftOutShown))
	if !state.Ended() {
		return
	}
	a.field("changed", cmp.Or(firstLines(saved.Changes, maxChangesShown), noChanges(saved)))
	switch {
	case saved.Expired:
		a.field("undo", "no longer possible: the copies have expired or were cleaned")
	case saved.Undone:
		a.field("undo", "some or all of it is undone; "+saved.Recovery+" --redo takes that back")
	default:
		a.field("undo", saved.Recovery)
	}
}

// noChanges says "nothing" only if that covers every file and ref.
func noChanges(saved *api.Checkpoint) string {
	switch {
	case saved.Copy == "":
		return "no file that git status shows; ignored files and refs were not compared"
	case !saved.Complete:
		return "not known: the folder could not be compared"
	case len(saved.LeftOut) > 0:
		return "none of what was saved"
	}
	return "nothing"
}

func firstLines(lines []string, limit int) string {
	if more := len(lines) - limit; more > 0 {
		lines = append(lines[:limit:limit], fmt.Sprintf("and %d more, which --json lists", more))
	}
	return strings.Join(lines, "\n")
}

func nextStep(run api.Run) string {
	switch {
	case run.State == api.HandedOff:
		return "eki show " + run.Next.String()
	case !run.State.Ended():
		return fmt.Sprintf("eki follow %s, or eki cancel %[1]s", run.ID)
	case run.State != api.Done:
		return fmt.Sprintf("eki follow %s shows what it did; eki retry %[1]s runs it again", run.ID)
	case run.Type == api.CommandRun:
		return fmt.Sprintf("eki follow %s prints its output", run.ID)
	}
	return ""
}
