package attempt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/proc"
	"eki/backend/task"
	"eki/backend/worktree"
)

// check runs the task's check on its head, and takes in the commit of whatever that repaired.
func (a *attempt) check(ctx context.Context) error {
	if a.task.Check == "" {
		a.note("unchecked: the task has no check")
		return nil
	}
	c := a.checker(ctx, cmp.Or(a.task.Origin, a.task.Base), a.task.Base)
	result, flaky, err := a.twice(c, func() (check.Result, error) {
		if first := a.done.Checked; first != nil {
			return c.Run(ctx, first.Commit)
		}
		return c.Run(ctx, a.task.Head)
	})
	if err != nil {
		return err
	}
	if err := a.takeRepair(ctx, result.Commit); err != nil {
		return err
	}
	if err := a.warn(ctx, result.Warnings...); err != nil {
		return err
	}
	checked := task.Checked{
		Commit: result.Commit, Passed: result.Passed(), Flaky: flaky, ExitCode: result.ExitCode, Seconds: result.Took.Seconds(), Output: result.Tail,
	}
	if err := a.found(ctx, checked); err != nil || result.Passed() {
		return err
	}
	return a.blame(ctx, c, result)
}

// twice runs a check once more if it fails, which costs far less than an agent. A pass then is flaky.
func (a *attempt) twice(c check.Check, run func() (check.Result, error)) (result check.Result, flaky bool, err error) {
	first, err := a.once(&a.done.Checked, "check: "+cmp.Or(c.Command, c.Setup), run)
	if err != nil || first.Passed() || first.TimedOut {
		return first, false, err
	}
	proc.KillPoint("task-check-failed")
	if a.done.Rechecked == nil {
		a.note("%s %s, so it runs once more", commandOf(c, first), first.Problem())
	}
	second, err := a.once(&a.done.Rechecked, "check again: "+cmp.Or(c.Command, c.Setup), run)
	if err != nil || !second.Passed() {
		return second, false, err
	}
	a.note("the first time, it printed:\n%s", first.Tail)
	second.Warnings = append(second.Warnings, fmt.Sprintf("flaky on %.10s: %s, and then passed", first.Commit, account(commandOf(c, first), first.Ran, first.Failure)))
	return second, true, nil
}

// once keeps the result of a check in one of the milestones.
func (a *attempt) once(kept **check.Result, label string, run func() (check.Result, error)) (check.Result, error) {
	if *kept != nil {
		return **kept, nil
	}
	a.Log(api.Event{Kind: api.ToolEvent, Text: label})
	result, err := run()
	if err != nil {
		return result, err
	}
	*kept = &result
	return result, a.saveMilestones()
}

// blame sends a failed check back to the agent, unless it is the repository's and the base fails it in the very same way.
// The base is tried now, because a database that was up when the batch began may be down.
func (a *attempt) blame(ctx context.Context, c check.Check, result check.Result) error {
	if a.done.SharedCheck && !result.TimedOut {
		base, err := a.once(&a.done.OnBase, "check on the base: "+c.Command, func() (check.Result, error) { return c.RunOnBase(ctx) })
		if err != nil {
			return err
		}
		if base.InSetup == result.InSetup && base.Likeness == result.Likeness {
			f := a.checkFailed(c, result, cmp.Or(c.Lacks(ctx, base), a.leftBehind(ctx)))
			f.Reason.Kind, f.Retry = task.FailsAsBase, false
			return f
		}
	}
	f := a.checkFailed(c, result, a.leftBehind(ctx))
	f.Mend = f.Retry
	return f
}

// checkFailed gives the hint unless the sandbox has a better one.
func (a *attempt) checkFailed(c check.Check, result check.Result, hint string) *failure {
	if result.InSetup {
		result.Hint = a.setupHint(result.Hint)
	}
	result.Hint = cmp.Or(result.Hint, hint)
	return a.commandFailed(commandOf(c, result), result.Ran, result.Failure)
}

func commandOf(c check.Check, result check.Result) string {
	if result.InSetup {
		return "the setup `" + c.Setup + "`"
	}
	return "the check `" + c.Command + "`"
}

func (a *attempt) checker(ctx context.Context, origin, base string) check.Check {
	return check.Check{
		Home: a.Home, Task: a.tree, Setup: a.batch.Setup, Command: a.task.Check, Origin: origin, Base: base,
		Env: a.Env, Trusted: a.trustsSetup(ctx, origin), Shell: a.shellIn, Sweep: a.Sweep,
	}
}

func (a *attempt) takeRepair(ctx context.Context, commit string) error {
	if commit == a.task.Head {
		return nil
	}
	if err := a.tree.Advance(ctx, a.task.Head, commit); errors.Is(err, worktree.ErrMoved) {
		return failed("", "its branch moved while the check ran; `eki review %s` takes that in", a.task.ID)
	} else if err != nil {
		return err
	}
	proc.KillPoint("task-repaired")
	if err := a.tree.Pin(ctx, a.task.Base, commit); err != nil {
		return err
	}
	a.note("the check changed tracked files; they are in commit %.10s, which was checked again", commit)
	return a.found(ctx, task.Repaired(commit))
}

// leftBehind names the worktree's ignored files, whose absence is the usual reason for a check to pass there and fail here.
func (a *attempt) leftBehind(ctx context.Context) string {
	const most = 3
	loose, _ := a.tree.LooseFiles(ctx, nil) // only a hint
	if len(loose) == 0 {
		return ""
	}
	return "it ran in a clean checkout of the commit, without the worktree's " + strings.Join(loose[:min(len(loose), most)], ", ")
}

func (a *attempt) checkAgain(ctx context.Context) (Ending, error) {
	tip, err := a.tree.Repo().Resolve(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	if tip != a.task.Head && a.done.Checked == nil {
		return nil, failed("", "its branch moved before the check could run; `eki review %s` takes that in", a.task.ID)
	}
	if err := a.check(ctx); err != nil {
		return nil, err
	}
	return a.succeed(task.Reason{}, ""), nil
}
