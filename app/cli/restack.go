package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"eki/backend/api"
	"eki/backend/publish"
)

func (a *app) restackCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "restack [TASK...]",
		Short: "Move tasks onto the tip of their target, and check them again",
		Long: `Moves each task, with the whole stack that it is in, onto the newest commit of the branch
that it is bound for, and runs the checks again. With no task named, it takes the tasks of
the repository you are in. A task whose own change stays the same stays accepted.
The engine finishes the work if you leave.`,
		Example:           "  eki restack\n  eki restack i18n-02",
		ValidArgsFunction: a.completeTasks(api.TaskReady, api.TaskAccepted, api.TaskPromoted, api.TaskFailed, api.TaskConflict),
		RunE:              a.action(a.restack),
	})
}

func (a *app) restack(ctx context.Context, chosen []string) error {
	chosen = taskIDs(chosen)
	stacks, err := a.stacks(ctx, chosen, true)
	if err != nil {
		return err
	}
	notes, stuck := []publish.Note{}, false
	for _, stack := range stacks {
		how, wanted := api.Refresh{Onto: map[string]string{}}, stack.WithAncestors(chosen)
		for _, c := range stack.Tasks {
			if t := c.Task; wanted[t.ID] && t.Drift != nil && (t.Drift.Behind > 0 || c.Behind) {
				how.Onto[t.ID] = t.Drift.Tip
			} else if t.Drift == nil && slices.Contains(chosen, t.ID) {
				stuck, notes = true, append(notes, publish.Note{Task: t.ID, Text: whyNoRestack(t)})
			}
		}
		moved, unfinished, err := a.moveStack(ctx, stack, how, func(c api.Candidate) bool { return how.Onto[c.Task.ID] != "" })
		if err != nil {
			return err
		}
		notes, stuck = append(notes, moved...), stuck || unfinished
	}
	if a.printNews(publish.News{Notes: notes}); a.json {
		err = a.printJSON(notes)
	} else if len(notes) == 0 {
		a.out.Printf("Nothing is behind.\n")
	}
	if stuck && err == nil {
		return failed
	}
	return err
}

func whyNoRestack(t api.Task) string {
	switch {
	case !t.State.Finished() && t.State != api.TaskConflict && t.Verdict() != "failed" || t.State == api.TaskMerged:
		return "it is " + string(t.State) + ", so there is nothing to restack"
	case t.Onto == "":
		return "it was cut from a fixed commit, so it has no branch to follow"
	}
	return "it was cut from " + t.Onto + ", which is gone"
}

// moveStack brings the tasks that are due up to date, and all that are built on them. It says where each now stands,
// and whether any is left failed, in conflict or stale.
func (a *app) moveStack(ctx context.Context, stack publish.Stack, how api.Refresh, isDue func(api.Candidate) bool) (notes []publish.Note, stuck bool, err error) {
	due, heads := map[string]bool{}, map[string]string{}
	for _, c := range stack.Tasks {
		t := c.Task
		due[t.ID] = t.State != api.TaskMerged && (isDue(c) || slices.ContainsFunc(t.After, func(id string) bool { return due[id] }))
		if due[t.ID] && (t.State.Finished() || t.Drift != nil) {
			how.Tasks, heads[t.ID] = append(how.Tasks, t.ID), t.Head
		}
	}
	if len(heads) == 0 {
		return nil, false, nil
	}
	if _, err := a.refresh(ctx, how); err != nil {
		return nil, false, err
	}
	tasks, err := a.client.Candidates(ctx, api.Survey{Repo: stack.Repo})
	for _, c := range tasks {
		t, text := c.Task, "next is `eki review "+c.Task.ID+"`"
		switch {
		case heads[t.ID] == "" || t.State == api.TaskMerged:
			continue
		case t.Stale != "" && t.State != api.TaskConflict:
			text, stuck = "stale: "+t.Stale, true
		case !t.State.Finished():
			text, stuck = t.Reason, true
		case t.Head == heads[t.ID]:
			continue
		case t.State == api.TaskAccepted:
			text = "still accepted; next is `eki promote`"
		}
		if text != "" {
			notes = append(notes, publish.Note{Task: t.ID, Text: text})
		}
	}
	return notes, stuck, err
}
