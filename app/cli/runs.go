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
			runs, err := a.client.RunsAsJSON(ctx, api.RunFilter{Limit: limit, Answers: true})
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
	listed, ago, plain, dim := strings.Count(listing.Lines, "\n"), ages(time.Now()), term.Plain.Of, term.Dim.Of
	rows := make([][]term.Styled, 0, 1+listed+len(listing.Waiting))
	rows = append(rows, []term.Styled{dim("RUN"), dim("STATE"), dim("PROVIDER"), dim("ASKED"), dim("TOOK"), dim("REQUEST")})
	for run := range listing.Runs() {
		rows = append(rows, []term.Styled{
			plain(run.ID.String()), stateLabel(run.State), plain(run.Provider), plain(ago(run.CreatedAt)), plain(duration(*run)), plain(run.Title),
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

// ages words how long ago each time was. Neighbours in a list mostly share their words, which are slow to make.
func ages(now time.Time) func(time.Time) string {
	words, last := "", time.Duration(0)
	return func(at time.Time) string {
		age := now.Sub(at).Truncate(time.Second)
		for _, unit := range []time.Duration{time.Minute, time.Hour, 24 * time.Hour} {
			if age >= unit {
				age = age.Truncate(unit)
			}
		}
		if words == "" || age != last {
			words, last = humanize.RelTime(at, now, "ago", "from now"), age
		}
		return words
	}
}

func heading(titles ...string) (row []any) {
	for _, title := range titles {
		row = append(row, term.Dim.Of(title))
	}
	return row
}
