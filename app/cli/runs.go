package cli

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

const recentRuns = 20

func (a *app) runsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "runs",
		Short:   "List runs, newest first",
		Example: "  eki runs\n  eki runs --all --json",
		Args:    cobra.NoArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			filter := api.RunFilter{Limit: recentRuns, Answers: a.json}
			if all {
				filter.Limit = 0
			}
			runs, err := a.client.Runs(ctx, filter)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(runs)
			case len(runs) == 0:
				a.note(`no runs yet; try: eki ask "what does this project do?"`)
				return nil
			}
			a.printRuns(runs)
			if len(runs) == filter.Limit {
				a.note("`eki runs --all` lists the older ones too")
			}
			return nil
		}),
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "list every run")
	return a.withJSON(cmd)
}

func (a *app) printRuns(runs []api.Run) {
	rows := [][]any{heading("RUN", "STATE", "PROVIDER", "ASKED", "TOOK", "REQUEST")}
	for _, run := range runs {
		rows = append(rows, []any{run.ID, stateLabel(run.State), run.Provider, humanize.Time(run.CreatedAt), duration(run), run.Title})
		if run.Waiting != "" {
			rows = append(rows, []any{"", term.Dim.Of("waiting: " + run.Waiting)})
		}
	}
	a.out.Table(rows)
}

func heading(titles ...string) (row []any) {
	for _, title := range titles {
		row = append(row, term.Dim.Of(title))
	}
	return row
}
