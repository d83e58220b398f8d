package cli

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

func (a *app) runCommand() *cobra.Command {
	var sub api.Submission
	var detach bool
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND...",
		Short: "Queue a plain command",
		Long: `Runs a command in this folder when a slot is free, relays its output byte for byte,
and exits with its status. It reads what you pipe to eki, except with -d or --rerun,
and gets your environment except whatever looks like a secret.`,
		Example: `  eki run -- make test
  eki run -b -d --rerun -- ./render.sh
  eki run --env NPM_TOKEN -- npm ci
  eki run -- sh -c 'sort <big.txt >sorted.txt'`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			for _, arg := range args {
				if !utf8.ValidString(arg) {
					return fmt.Errorf("the argument %q is not UTF-8; put the command in a script and run that", arg)
				}
			}
			sub.Command = args
			if sub.Caller, err = caller(); err != nil {
				return err
			}
			done, err := a.lendStdin(&sub, detach)
			if err != nil {
				return err
			}
			defer done()
			run, err := a.submit(ctx, sub, detach)
			switch {
			case err != nil || detach:
				return err
			case run.State == api.Failed && run.ExitCode != nil:
				return exitStatus(*run.ExitCode)
			}
			return statusOf(run)
		}),
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.BoolVarP(&sub.Background, "background", "b", false, "wait while the machine is busy or on battery")
	flags.BoolVarP(&detach, "detach", "d", false, "print only the run's id, and leave it going")
	flags.BoolVar(&sub.Rerun, "rerun", false, "run it again by itself if it is interrupted")
	flags.StringArrayVar(&sub.PassEnv, "env", nil, "pass this variable although its `NAME` looks secret")
	return cmd
}
