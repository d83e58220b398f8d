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
		Short: "Notice merged tasks, and restack the rest",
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
		if err == nil {
			err = a.restackRest(ctx, stack, &news)
		}
		if all = append(all, news); !a.json {
			a.printNews(news)
		}
		if err != nil {
			return err
		}
		quiet = quiet && len(news.Merged)+len(news.Notes) == 0
	}
	if a.json {
		return a.printJSON(all)
	}
	if quiet {
		a.out.Printf("Nothing new.\n")
	}
	return nil
}

// restackRest moves every finished task that is no longer built on what it should be, parents first.
func (a *app) restackRest(ctx context.Context, stack publish.Stack, news *publish.News) error {
	tasks, err := a.client.Candidates(ctx, api.Survey{Repo: stack.Repo, Closely: true})
	if err != nil {
		return err
	}
	due := map[string]bool{}
	for _, candidate := range tasks {
		before := candidate.Task
		due[before.ID] = candidate.Behind || news.Clashing[before.ID] != "" || slices.ContainsFunc(before.After, func(id string) bool { return due[id] })
		if !due[before.ID] || before.Onto != stack.Onto || !before.State.Finished() || before.State == api.TaskMerged {
			continue
		}
		now, err := a.refresh(ctx, before.ID, api.Refresh{Onto: news.Clashing[before.ID]})
		if err != nil {
			return err
		}
		var text string
		switch t := now.Task; {
		case t.State == api.TaskMerged:
		case !t.State.Finished():
			text = t.Reason
		case t.Stale != "":
			text = "stale: " + t.Stale
		case t.Head == before.Head:
		case t.State == api.TaskAccepted:
			text = "restacked, and still accepted; `eki promote` publishes that"
		default:
			text = "restacked; see `eki review " + t.ID + "`"
		}
		if text != "" {
			news.Notes = append(news.Notes, publish.Note{Task: before.ID, Text: text})
		}
	}
	return nil
}

func (a *app) printNews(news publish.News) {
	for _, id := range news.Merged {
		a.out.Printf("%s: %s into %s\n", term.Cyan.Of(id), term.Green.Of("merged"), news.Target)
	}
	for _, note := range news.Notes {
		a.out.Printf("%s: %s\n", term.Cyan.Of(note.Task), note.Text)
	}
}
