package cli

import (
	"context"
	"strings"
	"time"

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
			limit := recentRuns
			if all {
				limit = 0
			}
			if !a.json {
				return a.listRuns(ctx, limit)
			}
			runs, err := a.client.Runs(ctx, api.RunFilter{Limit: limit, Answers: true})
			if err != nil {
				return err
			}
			return a.printJSON(runs)
		}),
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "list every run")
	return a.withJSON(cmd)
}

func (a *app) listRuns(ctx context.Context, limit int) error {
	listing, err := a.client.Listing(ctx, limit)
	if err != nil {
		return err
	}
	if listing.Lines == "" {
		a.note(`no runs yet; try: eki ask "what does this project do?"`)
		return nil
	}
	listed, now, plain, dim := strings.Count(listing.Lines, "\n"), time.Now(), term.Plain.Of, term.Dim.Of
	rows := make([][]term.Styled, 0, 1+listed+len(listing.Waiting))
	rows = append(rows, []term.Styled{dim("RUN"), dim("STATE"), dim("PROVIDER"), dim("ASKED"), dim("TOOK"), dim("REQUEST")})
	for run := range listing.Runs() {
		asked := humanize.RelTime(run.CreatedAt, now, "ago", "from now")
		rows = append(rows, []term.Styled{
			plain(run.ID.String()), stateLabel(run.State), plain(run.Provider), plain(asked), plain(duration(*run)), plain(run.Title),
		})
		if run.Waiting != "" {
			rows = append(rows, []term.Styled{{}, dim("waiting: " + run.Waiting)})
		}
	}
	a.out.StyledTable(rows)
	if listed == limit {
		a.note("`eki runs --all` lists the older ones too")
	}
	return nil
}

func heading(titles ...string) (row []any) {
	for _, title := range titles {
		row = append(row, term.Dim.Of(title))
	}
	return row
}
