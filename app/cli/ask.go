package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"eki/backend/api"
)

// askFlags are the flags that say what a request is and where it may go.
type askFlags struct {
	sub    api.Submission
	files  []string
	thread string
}

func (a *app) addAskFlags(cmd *cobra.Command, f *askFlags) {
	flags := cmd.Flags()
	flags.BoolVarP(&f.sub.Background, "background", "b", false, "wait while the machine is busy or on battery")
	flags.BoolVarP(&f.sub.Continue, "continue", "c", false, "continue this folder's last thread")
	flags.StringVar(&f.thread, "thread", "", "continue the thread of this `run`")
	flags.BoolVar(&f.sub.Local, "local", false, "never use a hosted provider")
	flags.StringArrayVarP(&f.files, "file", "f", nil, "attach a text `file` or a picture; - is standard input")
	a.providerFlag(cmd, &f.sub.To)
	cmd.MarkFlagsMutuallyExclusive("continue", "thread")
}

// submission gathers the typed words, the attachments and any piped text.
func (a *app) submission(f askFlags, words []string) (sub api.Submission, err error) {
	sub = f.sub
	if sub.Text != "" && len(words) > 0 {
		sub.Text += "\n\n"
	}
	sub.Text += strings.Join(words, " ")
	if f.thread != "" {
		if sub.Thread, err = api.ParseRunID(f.thread); err != nil {
			return sub, err
		}
	}
	if sub.Caller, err = caller(); err != nil {
		return sub, err
	}
	return sub, a.attach(&sub, f.files)
}

func (a *app) askCommand() *cobra.Command {
	var flags askFlags
	var issue issueFlags
	var detach, branch bool
	cmd := &cobra.Command{
		Use:   "ask [TEXT]",
		Short: "Ask a model or a coding agent",
		Long: `Queues a request, says where it goes and why, and prints the answer.
A code request works in this folder; the folder is saved first, for eki undo.
Ctrl-C cancels the run. Closing the terminal leaves it going.`,
		Example: `  eki ask "fix the failing test"
  eki ask -c "now add a test for the empty case"
  git diff | eki ask "review this"
  eki ask --issue 12
  eki ask --local -f notes.md "summarise this"
  id=$(eki ask -d "upgrade the linter") && eki wait $id`,
		RunE: a.action(func(ctx context.Context, args []string) error {
			if err := a.addIssue(ctx, issue, &flags.sub); err != nil {
				return err
			}
			sub, err := a.submission(flags, args)
			if err != nil {
				return err
			}
			run, err := a.submit(ctx, sub, detach)
			if err == nil && a.json && !detach {
				err = a.showRun(ctx, run.ID)
			}
			if err != nil || detach {
				return err
			}
			return statusOf(run)
		}),
	}
	a.addAskFlags(cmd, &flags)
	issue.addTo(cmd)
	cmd.Flags().BoolVarP(&detach, "detach", "d", false, "print only the run's id, and leave it going")
	cmd.Flags().BoolVar(&branch, "branch", false, "work on a branch of its own, as a task; the default for -b on code")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		if cmd.Flags().Changed("branch") {
			flags.sub.Branch = &branch
		}
	}
	return a.withJSON(cmd)
}
