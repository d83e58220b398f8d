package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) cleanCommand() *cobra.Command {
	var how api.Cleaning
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Free the disk space that finished tasks, old logs and old copies take",
		Long: `Shows the worktrees of merged, promoted and discarded tasks, the branches of merged ones, and
what is old of agents' raw logs, commands' output and the copies for eki undo. It removes them
once you agree. Work that exists nowhere else stays, and a worktree comes back when it is needed.`,
		Example: "  eki clean\n  eki clean --all --days 0",
		Args:    cobra.NoArgs,
		RunE:    a.action(func(ctx context.Context, _ []string) error { return a.clean(ctx, how, dryRun) }),
	}
	cmd.Flags().BoolVar(&how.All, "all", false, "also the worktrees of tasks that wait on you")
	cmd.Flags().IntVar(&how.Days, "days", 14, "keep the logs, output and copies of this many `days`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show")
	return a.withYes(a.withJSON(cmd))
}

func (a *app) clean(ctx context.Context, how api.Cleaning, dryRun bool) error {
	if how.Days < 0 {
		return errors.New("--days must be 0 or more")
	}
	found, err := a.client.Clean(ctx, how)
	if err != nil {
		return err
	}
	var total int64
	for _, litter := range found {
		if litter.Kept == "" {
			how.Remove, total = append(how.Remove, litter.Path), total+litter.Bytes
		}
	}
	if !a.json {
		a.printLitter(found, total)
	}
	if !dryRun && len(how.Remove) > 0 && (a.yes || !a.json) {
		if err := a.confirm("Free " + size(total) + "?"); err != nil {
			return err
		}
		if found, err = a.client.Clean(ctx, how); err != nil {
			return err
		}
		err = a.printFreed(found, how.Remove)
	}
	if a.json {
		return cmp.Or(a.printJSON(found), err)
	}
	return err
}

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func (a *app) printLitter(found []api.Litter, total int64) {
	if len(found) == 0 {
		a.out.Printf("Nothing to clean.\n")
		return
	}
	for _, litter := range found {
		a.out.Printf("%8s  %s\n", size(litter.Bytes), litter.What)
		if litter.Kept != "" {
			a.out.Printf("%8s  %s\n", "", term.Yellow.Of("stays: "+litter.Kept))
		} else if len(litter.Saved) > 0 {
			a.out.Printf("%8s  %s\n", "", term.Dim.Of("moves "+strings.Join(litter.Saved, ", ")+" to "+litter.SavedTo))
		}
	}
	a.out.Printf("%8s  %s\n", size(total), term.Bold.Of("can be freed"))
}

// printFreed fails if something that was to go is still there.
func (a *app) printFreed(found []api.Litter, agreed []string) (err error) {
	var freed int64
	for _, litter := range found {
		if litter.Removed {
			freed += litter.Bytes
		} else if slices.Contains(agreed, litter.Path) {
			a.note("the %s stays: %s", litter.What, litter.Kept)
			err = failed
		}
	}
	if !a.json {
		a.out.Printf("Freed %s.\n", size(freed))
	}
	return err
}
