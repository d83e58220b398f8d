package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

// onTasks has commands find out first which repository they are run in.
func (a *app) onTasks(commands ...*cobra.Command) []*cobra.Command {
	for _, cmd := range commands {
		cmd.PreRunE = a.action(func(ctx context.Context, _ []string) error { return a.locate(ctx) })
	}
	return commands
}

func (a *app) locate(ctx context.Context) error {
	dir, err := os.Getwd()
	if err != nil {
		return nil //nolint:nilerr // a folder that has been deleted is in no repository
	}
	here, err := a.client.Locate(ctx, dir)
	if a.repo = here.Repo; here.MovedFrom != "" {
		a.note("this repository was at %s; its tasks have followed it here", here.MovedFrom)
	}
	return err
}

// repositoriesOf lists the tasks' repositories, the caller's own first.
func (a *app) repositoriesOf(tasks []api.Task) (repos []string) {
	for _, t := range tasks {
		if !slices.Contains(repos, t.Repo) {
			repos = append(repos, t.Repo)
		}
	}
	if i := slices.Index(repos, a.repo); i > 0 {
		repos = slices.Insert(slices.Delete(repos, i, i+1), 0, a.repo)
	}
	return repos
}
