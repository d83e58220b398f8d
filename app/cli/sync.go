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
them onto the tip of the target branch, with whatever others have pushed to those tasks.
It publishes nothing and leaves your checkout alone:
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
		moved, err := a.restackRest(ctx, stack, news)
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

// restackRest moves every finished task that is no longer built on what it should be, or that others have added to.
func (a *app) restackRest(ctx context.Context, stack publish.Stack, news publish.News) (notes []publish.Note, err error) {
	if stack.Tasks, err = a.client.Candidates(ctx, api.Survey{Repo: stack.Repo, Closely: true}); err != nil {
		return nil, err
	}
	stack.Tasks = slices.DeleteFunc(stack.Tasks, func(c api.Candidate) bool { return c.Task.Onto != stack.Onto })
	how, merged := api.Refresh{Onto: news.Clashing, Theirs: news.Theirs}, map[string]bool{}
	for _, c := range stack.Tasks {
		t := c.Task
		merged[t.ID] = t.State == api.TaskMerged
		// After a fast-forward, a task still stands on its parents' own commits, and so needs no move that would take it to the tip.
		orphan := t.Base != t.Origin && !c.Behind && len(t.After) > 0 && !slices.ContainsFunc(t.After, func(id string) bool { return !merged[id] })
		if orphan && t.Drift != nil && t.Drift.Behind > 0 && how.Onto[t.ID] == "" {
			how.Onto[t.ID] = t.Drift.Tip
		}
	}
	notes, _, err = a.moveStack(ctx, stack, how, func(c api.Candidate) bool {
		return c.Task.State.Finished() && (c.Behind || how.Onto[c.Task.ID] != "" || how.Theirs[c.Task.ID].Head != "")
	})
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
