package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/route"
)

func (a *app) statusCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "status",
		Short:   "Show the queue, the machine and each provider",
		Example: "  eki status\n  eki status --json",
		Args:    cobra.NoArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			status, err := a.statusWithWindows(ctx, api.Caller{Env: os.Environ()})
			switch {
			case err != nil:
				return err
			case a.json:
				err = a.printJSON(status)
			default:
				a.printStatus(status)
			}
			if status.Problem != "" {
				return fmt.Errorf("nothing can start: %s", status.Problem)
			}
			return err
		}),
	})
}

func (a *app) printStatus(status api.Status) {
	var paused, holding string
	if status.Paused {
		paused = "paused; `eki resume` lets it go on"
	}
	if !status.Gate.Open {
		holding = "background work waits: " + status.Gate.Holding
	}
	a.field("queue", joinFacts(fmt.Sprintf("%d running, %d queued", status.Running, status.Queued), paused))
	a.field("machine", joinFacts(status.Gate.Power, status.Gate.Memory))
	a.field("room", holding)
	if status.Upgrading {
		a.field("upgrade", "the new eki takes over as soon as nothing is running; `eki pause` brings that sooner")
	}
	a.out.Printf("\n")
	if status.Problem == "" || len(status.Providers) > 0 { // with a broken config, none was looked for
		a.printProviders(status.Providers)
	}
	a.printMeters(status.Providers)
}

func (a *app) printProviders(providers []api.Provider) {
	if len(providers) == 0 {
		a.out.Printf("No agent or model server was found; `eki doctor` says what to install.\n")
		return
	}
	rows := [][]any{heading("PROVIDER", "COST", "STATE")}
	for _, p := range providers {
		state := term.Green.Of(joinFacts("ready", p.Model))
		if p.OnDemand {
			state = term.Green.Of(joinFacts("starts on demand", p.Model))
		}
		if p.Problem != "" {
			state = term.Yellow.Of(route.Pause(p, time.Now()))
		}
		rows = append(rows, []any{p.Name, cmp.Or(p.Cost, "unknown"), state})
	}
	a.out.Table(rows)
}
