package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "doctor",
		Short: "Check what runs depend on, and say how to fix each fault",
		Long: `The checks run inside the engine, so they see what a run would see: the agents
and their logins, who pays, the sandbox, this folder, the config and the database.
No model is called. It exits 1 if there is a fault.`,
		Example: "  eki doctor\n  eki doctor --json",
		Args:    cobra.NoArgs,
		RunE:    a.action(a.doctor),
	})
}

func (a *app) doctor(ctx context.Context, _ []string) error {
	who, err := caller()
	if err != nil {
		return err
	}
	findings, err := a.client.Doctor(ctx, who)
	if err != nil {
		findings = doctor.Diagnose("engine", err.Error(), "see "+a.home.EngineLog())
	}
	doctor.RecheckLogins(findings, a.home, who.Env)
	if !a.json {
		a.printFindings(findings)
	} else if err := a.printJSON(findings); err != nil {
		return err
	}
	if slices.ContainsFunc(findings, func(f api.Finding) bool { return f.Health == api.Fault }) {
		return failed
	}
	return nil
}

func (a *app) printFindings(findings []api.Finding) {
	styles := map[api.Health]term.Style{api.Healthy: term.Green, api.Warning: term.Yellow, api.Fault: term.Red}
	width := 0
	for _, f := range findings {
		width = max(width, len(f.Check))
	}
	line := func(health term.Styled, check, text string) {
		health.Text = fmt.Sprintf("%-7s", health.Text)
		a.out.Printf("%s  %s  %s\n", health, fmt.Sprintf("%-*s", width, term.OneLine(check)), term.OneLine(text))
	}
	for _, f := range findings {
		line(styles[f.Health].Of(string(f.Health)), f.Check, f.Detail)
		if f.Fix != "" {
			line(term.Plain.Of(""), "", "fix: "+f.Fix)
		}
	}
}
