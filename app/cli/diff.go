package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) diffCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "diff RUN [PATH...]",
		Short:             "Show what an ask changed",
		Example:           "  eki diff 12\n  eki diff 12 src",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeRunThenPaths(),
		RunE:              a.changesAction(a.diff),
	})
}

func (a *app) completeRunThenPaths() cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return a.completeRuns()(cmd, args, typed)
	}
}

// changesAction is runAction for a command that takes paths after the run.
func (a *app) changesAction(run func(context.Context, api.RunID, api.Selection) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		var which api.Selection
		for _, path := range args[1:] {
			if !filepath.IsAbs(path) {
				here, err := caller()
				if err != nil {
					return err
				}
				path = filepath.Join(here.Dir, path)
			}
			which.Paths = append(which.Paths, []byte(resolveFolders(filepath.Clean(path))))
		}
		return a.runAction(func(ctx context.Context, id api.RunID) error { return run(ctx, id, which) })(cmd, args)
	}
}

// resolveFolders follows the links above a path, as far as it exists. The path itself may be the link that is meant.
func resolveFolders(path string) string {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		dir = resolveFolders(filepath.Dir(path))
	}
	return filepath.Join(dir, filepath.Base(path))
}

func (a *app) diff(ctx context.Context, id api.RunID, which api.Selection) error {
	diff, err := a.client.Diff(ctx, id, which)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(diff)
	case len(diff.Changes) == 0:
		a.note("run %s changed none of the files that were saved; `eki show %[1]s` says which those are", id)
	case !a.out.IsTerminal:
		_, err = a.out.Raw.Write(diff.Patch)
	default:
		styles := map[byte]term.Style{'#': term.Yellow, 'd': term.Bold, '@': term.Cyan, '+': term.Green, '-': term.Red}
		for line := range strings.Lines(string(diff.Patch)) {
			a.out.Printf("%s\n", styles[line[0]].Of(strings.TrimSuffix(line, "\n")))
		}
	}
	return err
}
