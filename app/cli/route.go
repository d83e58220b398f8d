package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) routeCommand() *cobra.Command {
	var flags askFlags
	var verbose, forget bool
	var scored string
	cmd := a.withJSON(&cobra.Command{
		Use:   "route [TEXT]",
		Short: "Say where a request would go and why, and run nothing",
		Long: `Takes what eki ask takes, and prints the kind of request, the provider and the reason.
With --forget it drops what eki retry --to has taught: all of it, or for requests like TEXT.
With --score it classifies a file of labelled requests, one JSON object a line:
{"text": "…", "kind": "chat"}.`,
		Example: `  eki route "fix the failing test"
  eki route -v --local -f notes.md "summarise this"
  eki route --forget
  eki route --score requests.jsonl`,
		RunE: a.action(func(ctx context.Context, args []string) error {
			if forget {
				return a.forgetRoutes(ctx, args)
			}
			if scored == "" {
				return a.route(ctx, flags, args, verbose)
			}
			if len(args) > 0 {
				return errors.New("--score reads its requests from the file; leave out the text")
			}
			return a.score(scored, verbose)
		}),
	})
	a.addAskFlags(cmd, &flags)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show each layer; with --score, each miss")
	cmd.Flags().StringVar(&scored, "score", "", "score the rules and the embedded model on this JSONL `file`")
	cmd.Flags().BoolVar(&forget, "forget", false, "drop the routes remembered from eki retry --to")
	cmd.MarkFlagsMutuallyExclusive("forget", "score")
	return cmd
}

func (a *app) forgetRoutes(ctx context.Context, words []string) error {
	text := strings.Join(words, " ")
	if len(words) > 0 && strings.TrimSpace(text) == "" {
		return errors.New("the request is empty; leave it out to forget every route")
	}
	forgotten, err := a.client.ForgetRoutes(ctx, text)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(forgotten)
	}
	a.out.Printf("forgot %s\n", count(forgotten.Routes, "remembered route"))
	return nil
}

func (a *app) route(ctx context.Context, flags askFlags, words []string, verbose bool) error {
	sub, err := a.submission(flags, words)
	if err != nil {
		return err
	}
	choice, err := a.client.Route(ctx, sub)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(choice)
	}
	a.printRoute(choice, verbose)
	return nil
}

func (a *app) printRoute(choice api.Route, verbose bool) {
	a.out.Printf("%s\n", choice.Why)
	if choice.Waiting != "" {
		a.out.Printf("%s\n", term.Yellow.Of(choice.Waiting))
	}
	if choice.Refusal != "" {
		a.out.Printf("%s\n", term.Red.Of(choice.Refusal))
	}
	if !verbose {
		return
	}
	a.out.Printf("\n")
	for _, line := range choice.Layers {
		layer, text, _ := strings.Cut(line, ": ")
		if strings.HasPrefix(line, " ") {
			layer, text = "", line
		}
		a.out.Printf("%s%s%s\n", term.Dim.Of(layer), strings.Repeat(" ", max(1, len("constraints  ")-len(layer))), text)
	}
}
