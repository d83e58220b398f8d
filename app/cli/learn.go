package cli

import (
	"context"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

func (a *app) learnCommand() *cobra.Command {
	var request api.Learn
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Turn your fixes and rework comments into rules for the agents",
		Long: `Queues a task that proposes rules for this repository's AGENTS.md or CLAUDE.md, each with the hand fix
or rework comment that prompted it. You review it like any other task.`,
		Example: "  eki learn --now && eki wait && eki review",
		Args:    cobra.NoArgs,
		RunE: a.action(func(ctx context.Context, _ []string) (err error) {
			if request.Caller, err = caller(); err != nil {
				return err
			}
			learning, err := a.client.Learn(ctx, request)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(learning)
			}
			a.showLearning(learning)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&request.Now, "now", false, "start even if the machine is busy or on battery")
	a.providerFlag(cmd, &request.To)
	return a.withJSON(cmd)
}

func (a *app) showLearning(learning api.Learning) {
	if learning.Task == "" {
		a.out.Printf("Nothing new to learn from here. A task that you fix by hand or send back with `eki rework` gives something.\n")
		return
	}
	a.out.Printf("%s will propose rules for %s from:\n", term.Bold.Of(learning.Task), learning.File)
	var rows [][]any
	for _, c := range learning.Corrections {
		rows = append(rows, []any{"", c.Task, string(c.Kind), c.Comment})
	}
	a.out.Table(rows)
	a.printNotes(api.Receipt{Notes: learning.Notes})
	if learning.Left > 0 {
		a.note("%s did not fit, and will go to the next `eki learn`", count(learning.Left, "correction"))
	}
}

// hintAtLearning says which repositories have corrections that no rule has come from.
func (a *app) hintAtLearning(ctx context.Context) error {
	unlearned, err := a.client.Unlearned(ctx)
	for _, u := range unlearned {
		a.out.Printf("\n%s to learn from in %s: `eki learn` proposes rules\n", english.Plural(u.Count, "fix", "fixes"), u.Repo)
	}
	return err
}
