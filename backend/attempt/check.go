package attempt

import (
	"cmp"
	"context"
	"errors"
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
	if a.done.Checked == nil {
		a.Log(api.Event{Kind: api.ToolEvent, Text: "check: " + a.task.Check})
		result, err := a.checker(ctx, cmp.Or(a.task.Origin, a.task.Base), a.task.Base).Run(ctx, a.task.Head)
		if err != nil {
			return err
		}
		a.done.Checked = &result
		if err := a.saveMilestones(); err != nil {
			return err
		}
	}
	result := *a.done.Checked
	if err := a.takeRepair(ctx, result.Commit); err != nil {
		return err
	}
	if err := a.warn(ctx, result.Warnings...); err != nil {
		return err
	}
	checked := task.Checked{Commit: result.Commit, Passed: result.Passed(), ExitCode: result.ExitCode, Seconds: result.Took.Seconds(), Output: result.Tail}
	if err := a.found(ctx, checked); err != nil || result.Passed() {
		return err
	}
	if result.InSetup {
		return a.setupFailed(result.Ran)
	}
	if result.Hint == "" {
		result.Hint = a.leftBehind(ctx)
	}
	return a.commandFailed("the check `"+a.task.Check+"`", result.Ran)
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
