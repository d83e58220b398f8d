package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/publish"
)

func (a *app) syncCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "sync",
		Short: "Find the tasks that were merged, and restack the rest",
		Long: `Finds the tasks that have been merged, squash merges too, and restacks what came after
them onto the target branch. It publishes nothing and leaves your checkout alone:
the next eki promote updates and retargets the pull requests.`,
		Example: "  eki sync && eki promote",
		Args:    cobra.NoArgs,
		RunE:    a.action(a.sync),
	})
}

func (a *app) sync(ctx context.Context, _ []string) error {
	lock, err := a.lockPublishing(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	stacks, err := a.stacks(ctx, nil, false)
	if err != nil {
		return err
	}
	all, quiet := []publish.News{}, true
	for _, stack := range stacks {
		news, err := stack.Sync(ctx)
		a.printNews(news)
		if err != nil {
			return err
		}
		moved, err := a.restackRest(ctx, stack, news.Clashing)
		a.printNews(publish.News{Notes: moved})
		if err != nil {
			return err
		}
		news.Notes = append(news.Notes, moved...)
		all, quiet = append(all, news), quiet && len(news.Merged)+len(news.Notes) == 0
	}
	if a.json {
		return a.printJSON(all)
	}
	if quiet {
		a.out.Printf("Nothing new.\n")
	}
	return nil
}

// restackRest moves every finished task that is no longer built on what it should be.
func (a *app) restackRest(ctx context.Context, stack publish.Stack, clashing map[string]string) (notes []publish.Note, err error) {
	tasks, err := a.client.Candidates(ctx, api.Survey{Repo: stack.Repo, Closely: true})
	how, due, heads := api.Refresh{Onto: clashing}, map[string]bool{}, map[string]string{}
	for _, c := range tasks {
		t := c.Task
		due[t.ID] = c.Behind || clashing[t.ID] != "" || slices.ContainsFunc(t.After, func(id string) bool { return due[id] })
		if due[t.ID] && t.Onto == stack.Onto && t.State.Finished() && t.State != api.TaskMerged {
			how.Tasks, heads[t.ID] = append(how.Tasks, t.ID), t.Head
		}
	}
	if len(heads) == 0 {
		return nil, err
	}
	if _, err := a.refresh(ctx, how); err != nil {
		return nil, err
	}
	tasks, err = a.client.Candidates(ctx, api.Survey{Repo: stack.Repo})
	for _, c := range tasks {
		t, text := c.Task, "next is `eki review "+c.Task.ID+"`"
		switch {
		case heads[t.ID] == "" || t.State == api.TaskMerged:
			continue
		case !t.State.Finished():
			text = t.Reason
		case t.Stale != "":
			text = "stale: " + t.Stale
		case t.Head == heads[t.ID]:
			continue
		case t.State == api.TaskAccepted:
			text = "still accepted; next is `eki promote`"
		}
		if text != "" {
			notes = append(notes, publish.Note{Task: t.ID, Text: text})
		}
	}
	return notes, err
}

func (a *app) printNews(news publish.News) {
	if a.json {
		return
	}
	for _, id := range news.Merged {
		a.out.Printf("%s: %s into %s\n", term.Cyan.Of(id), term.Green.Of("merged"), news.Target)
	}
	for _, note := range news.Notes {
		a.out.Printf("%s: %s\n", term.Cyan.Of(note.Task), note.Text)
	}
}
