package attempt

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/store"
)

// checkMerge checks what a merge would land. The run's end is the whole answer: the task is left as it is.
func (a *attempt) checkMerge(ctx context.Context, merge api.Merge) (Ending, error) {
	problem := a.ownCheckOn(ctx, merge)
	if problem == nil {
		problem = a.sharedCheckOn(ctx, merge)
	}
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		if run.ExitCode = new(0); problem == nil {
			run.End(api.Done, "")
		} else {
			run.ExitCode = new(1)
			run.End(api.Failed, problem.Error())
		}
		return nil
	}, ctx.Err()
}

func (a *attempt) ownCheckOn(ctx context.Context, merge api.Merge) error {
	if merge.Commit == a.task.Head { // the user has accepted that result
		return nil
	}
	c := a.checker(ctx, merge.Tip, merge.Tip)
	result, _, err := a.twice(c, func() (check.Result, error) { return c.Run(ctx, merge.Commit) })
	switch {
	case err != nil:
		return err
	case result.Commit != merge.Commit:
		return errors.New("the check `" + a.task.Check + "` changes tracked files")
	case result.Passed():
		return nil
	case !result.InSetup && a.task.Verdict() == "failed" && failsAsShown(result, *a.task.Checked):
		a.note("the check fails just as it did when the task was accepted anyway")
		return nil
	}
	return a.checkFailed(c, result, "")
}

// sharedCheckOn keeps a task with a check of its own from breaking the repository's, if that passes on the target.
func (a *attempt) sharedCheckOn(ctx context.Context, merge api.Merge) error {
	c := a.checker(ctx, merge.Tip, merge.Tip)
	if c.Command = a.batch.Check; c.Command == "" || c.Command == a.task.Check {
		return nil
	}
	a.Log(api.Event{Kind: api.ToolEvent, Text: "check: " + c.Command})
	merged, err := c.Run(ctx, merge.Commit)
	if err != nil || merged.Passed() {
		return err
	}
	for range 2 { // one flake there must not excuse it
		if target, err := c.RunOnBase(ctx); err != nil {
			return err
		} else if target.Passed() {
			return a.checkFailed(c, merged, "")
		}
	}
	return nil
}

// failsAsShown reports whether a check printed the same lines as before, but for timings and the number of its checkout.
// Output that was cut could hide another failure.
func failsAsShown(now check.Result, shown api.CheckResult) bool {
	incidental := regexp.MustCompile(`\d+\.\d+( ?[mµ]?s\b)?|\d+ ?[mµ]?s\b|\(cached\)|/\d+/tree/`)
	lines := func(output string) []string {
		return slices.Sorted(strings.SplitSeq(incidental.ReplaceAllString(output, ""), "\n"))
	}
	return !now.TimedOut && !now.Cut && now.ExitCode == shown.ExitCode && slices.Equal(lines(now.Tail), lines(shown.Output))
}
