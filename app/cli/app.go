package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"eki/app/connect"
	"eki/app/term"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/proc"
)

// app is what every command works with. home and client are set for a command made with action.
type app struct {
	out, err *term.Stream
	home     config.Home
	client   *api.Client
	repo     string // that the caller is in; set for the commands on tasks
	json     bool   // --json
	yes      bool   // --yes
	parsed   bool   // an error from now on is not one of usage
}

func newApp() *app { return &app{out: term.Open(os.Stdout), err: term.Open(os.Stderr)} }

// action makes a command's RunE. The engine starts at the client's first request.
func (a *app) action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := a.connect(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// runAction is action for a command whose first argument is a run.
func (a *app) runAction(run func(ctx context.Context, id api.RunID) error) func(*cobra.Command, []string) error {
	return a.action(func(ctx context.Context, args []string) error {
		id, err := api.ParseRunID(args[0])
		if err != nil {
			return err
		}
		return run(ctx, id)
	})
}

func (a *app) connect() (err error) {
	if a.home, err = config.FindHome(); err != nil {
		return err
	}
	binary, err := proc.OwnPath()
	a.client = connect.Client(a.home, binary)
	a.client.Notify = func(reason string) { a.note("%s", reason) }
	return err
}

// caller describes this process to the engine.
func caller() (api.Caller, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return api.Caller{}, fmt.Errorf("cannot tell which folder this is (%w); cd to one that exists", err)
	}
	umask := syscall.Umask(0o077)
	syscall.Umask(umask)
	return api.Caller{Dir: dir, Env: os.Environ(), Umask: &umask}, nil
}

// note tells the user something on stderr, quietly.
func (a *app) note(format string, args ...any) {
	a.err.Printf("%s\n", term.Dim.Of(fmt.Sprintf(format, args...)))
}

// withJSON gives a reading command its --json flag.
func (a *app) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

func (a *app) printJSON(value any) error {
	if raw, ok := value.(json.RawMessage); ok && !a.out.IsTerminal {
		_, err := a.out.Raw.Write(raw)
		return err
	}
	if !a.out.IsTerminal {
		encoder := json.NewEncoder(a.out.Raw)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	// JSON leaves some control characters unescaped.
	text, err := json.MarshalIndent(value, "", "  ")
	a.out.Printf("%s\n", string(text))
	return err
}

// completeRuns offers recent runs to the shell, in the given states or in any.
func (a *app) completeRuns(states ...api.State) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		if a.connect() == nil {
			runs, _ := a.client.Runs(cmd.Context(), api.RunFilter{States: states, Limit: recentRuns})
			for _, run := range runs {
				ids = append(ids, cobra.CompletionWithDesc(run.ID.String(), term.OneLine(run.Title)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func (a *app) completeProviders(cmd *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if a.connect() == nil {
		status, _ := a.client.Status(cmd.Context(), api.Caller{Env: os.Environ()})
		for _, provider := range status.Providers {
			names = append(names, term.OneLine(provider.Name))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// providerFlag adds --to.
func (a *app) providerFlag(cmd *cobra.Command, to *string) {
	cmd.Flags().StringVar(to, "to", "", "use this `provider`, as eki status names it")
	_ = cmd.RegisterFlagCompletionFunc("to", a.completeProviders) // fails only for an unknown flag
}
