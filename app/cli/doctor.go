package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/install"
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
		findings = api.Diagnose("engine", err.Error(), "see "+a.home.EngineLog())
	}
	if slices.ContainsFunc(findings, func(f api.Finding) bool { return f.Detail == api.NotLoggedIn }) {
		findings = recheckLogins(ctx, findings)
	}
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

// recheckLogins asks the agents again from this terminal, whose keychain may not be the engine's.
// If that fails, the engine's findings still hold.
func recheckLogins(ctx context.Context, findings []api.Finding) (corrected []api.Finding) {
	words, err := engineJob(install.CheckLogins)
	if err != nil {
		return findings
	}
	input, _ := json.Marshal(findings)
	check := exec.CommandContext(ctx, words[0], words[1:]...)
	check.Stdin = bytes.NewReader(input)
	if output, err := check.Output(); err != nil || json.Unmarshal(output, &corrected) != nil {
		return findings
	}
	return corrected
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
