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

// checkMerge runs the task's check on what a merge would land. The run's end is the whole answer: the task is left as it is.
func (a *attempt) checkMerge(ctx context.Context, merge api.Merge) (Ending, error) {
	c := a.checker(ctx, merge.Tip, merge.Tip)
	result, _, err := a.twice(c, func() (check.Result, error) { return c.Run(ctx, merge.Commit) })
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
	case result.Commit != merge.Commit:
		err = errors.New("the check `" + a.task.Check + "` changes tracked files")
	case result.InSetup:
		err = a.checkFailed(c, result, "")
	case result.Passed():
	case a.task.Verdict() == "failed" && failsAsShown(result, *a.task.Checked):
		a.note("the check fails just as it did when the task was accepted anyway")
	default:
		err = a.checkFailed(c, result, "")
	}
	return func(_ context.Context, _ *store.Tx, run *store.Run) error { //nolint:nilerr // the run ends with it
		if run.ExitCode = new(0); err == nil {
			run.End(api.Done, "")
		} else {
			run.ExitCode = new(1)
			run.End(api.Failed, err.Error())
		}
		return nil
	}, nil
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
