package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/publish"
)

// issueFlags make an ask out of a GitHub issue.
type issueFlags struct {
	number string
	anyone bool
}

func (f *issueFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.number, "issue", "", "make a task of the GitHub issue with this `number`")
	cmd.Flags().BoolVar(&f.anyone, "anyone", false, "with --issue: also take the words of people outside the repository")
}

// addIssue makes the submission a task that resolves the issue, if one was named.
func (a *app) addIssue(ctx context.Context, f issueFlags, sub *api.Submission) error {
	if f == (issueFlags{}) {
		return nil
	}
	number, err := strconv.Atoi(strings.TrimPrefix(f.number, "#"))
	checkout, inRepo := git.Locate(".")
	switch {
	case err != nil || number < 1:
		return errors.New("give the issue's number, as in: eki ask --issue 12")
	case !inRepo:
		return errors.New("--issue needs a git repository; run it in the one that the issue belongs to")
	case sub.Branch != nil && !*sub.Branch:
		return errors.New("--issue makes a task on a branch of its own; leave out --branch=false")
	}
	settings, err := config.Load(a.home)
	if err != nil {
		return err
	}
	here := publish.Stack{Repo: checkout.Root, Onto: checkout.Branch(ctx), Env: os.Environ(), Settings: settings.Promote}
	issue, words, err := here.Issue(ctx, number, f.anyone)
	if err != nil {
		return err
	}
	sub.Text, sub.Issue, sub.Branch = fmt.Sprintf("Resolve issue #%d: %s", number, issue.Title), issue, new(true)
	a.addWords(sub, words, "The issue and its comments are attached. "+onlyAboutTheWork)
	return nil
}
