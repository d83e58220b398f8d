package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/git"
)

func (a *app) acceptCommand() *cobra.Command {
	var what api.Acceptance
	cmd := &cobra.Command{
		Use:   "accept TASK...",
		Short: "Accept a task as you saw it",
		Long: `Accepts the commit that eki review last showed you. If the task has changed since,
shows what is new and asks again. Nothing is published until eki promote.`,
		Example:           "  eki accept i18n-01\n  eki accept i18n-01 --commit 3f2a91c0",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeTasks(api.TaskReady),
		RunE: a.action(eachTask(func(ctx context.Context, id string) error {
			what.Commit = strings.ToLower(what.Commit)
			return a.acceptOrAsk(ctx, id, what)
		})),
	}
	cmd.Flags().StringVar(&what.Commit, "commit", "", "accept only if the task is still at this `commit`")
	cmd.Flags().BoolVar(&what.Anyway, "anyway", false, "accept although the check failed")
	return a.withYes(cmd)
}

// accept reports whether it did not, because the task has changed since the user saw it.
func (a *app) accept(ctx context.Context, id string, what api.Acceptance) (changed bool, err error) {
	if err := a.client.AsUser(ctx); err != nil {
		return false, err
	}
	if _, err := a.refresh(ctx, api.Refresh{Edits: true}, id); err != nil {
		return false, err
	}
	result, err := a.client.Accept(ctx, id, what)
	if err == nil && !result.Changed {
		a.out.Printf("%s %s at %s\n", term.Green.Of("accepted"), id, git.Short(result.Task.Accepted))
	}
	return result.Changed, err
}

func (a *app) acceptOrAsk(ctx context.Context, id string, what api.Acceptance) error {
	changed, err := a.accept(ctx, id, what)
	if err != nil || !changed {
		return err
	}
	review, err := a.client.Review(ctx, id, api.SinceShown)
	if err != nil {
		return err
	}
	now := git.Short(review.Task.Head)
	if what.Commit != "" {
		return fmt.Errorf("%s is at %s, not %s, so nothing was accepted; see `eki review %[1]s`", id, now, what.Commit)
	}
	a.printLines(a.reviewLines(review))
	if err := a.client.Shown(ctx, review.Task); err != nil {
		return err
	}
	if !a.yes && !term.IsTerminal(os.Stdin) {
		return fmt.Errorf("%s has changed since you saw it, as shown above; `eki accept %[1]s` now accepts %s", id, now)
	}
	if err := a.confirm(id + " has changed since you saw it. Accept it at " + now + "?"); err != nil {
		return err
	}
	what.Commit = review.Task.Head
	return a.acceptOrAsk(ctx, id, what)
}
