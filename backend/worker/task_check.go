package worker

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
func (j *taskJob) check(ctx context.Context) error {
	if j.task.Check == "" {
		j.note("unchecked: the task has no check")
		return nil
	}
	if j.done.Checked == nil {
		j.events.Add(api.Event{Kind: api.ToolEvent, Text: "check: " + j.task.Check})
		origin := cmp.Or(j.task.Origin, j.task.Base)
		result, err := check.Check{
			Home: j.home, Task: j.tree, Setup: j.batch.Setup, Command: j.task.Check, Origin: origin, Base: j.task.Base,
			Env: j.setup.env, Trusted: j.trustsSetup(ctx, origin), Shell: j.shellIn, Sweep: func() error { return j.family().Sweep() },
		}.Run(ctx, j.task.Head)
		if err != nil {
			return err
		}
		j.done.Checked = &result
		if err := j.saveMilestones(); err != nil {
			return err
		}
	}
	result := *j.done.Checked
	if err := j.takeRepair(ctx, result.Commit); err != nil {
		return err
	}
	if err := j.warn(ctx, result.Warnings...); err != nil {
		return err
	}
	checked := task.Checked{Commit: result.Commit, Passed: result.Passed(), ExitCode: result.ExitCode, Seconds: result.Took.Seconds(), Output: result.Tail}
	if err := j.found(ctx, checked); err != nil || result.Passed() {
		return err
	}
	if result.InSetup {
		return j.setupFailed(result.Ran)
	}
	if result.Hint == "" {
		result.Hint = j.leftBehind(ctx)
	}
	return j.commandFailed("the check `"+j.task.Check+"`", result.Ran)
}

func (j *taskJob) takeRepair(ctx context.Context, commit string) error {
	if commit == j.task.Head {
		return nil
	}
	if err := j.tree.Advance(ctx, j.task.Head, commit); errors.Is(err, worktree.ErrMoved) {
		return failed("", "its branch moved while the check ran; `eki review %s` takes that in", j.task.ID)
	} else if err != nil {
		return err
	}
	proc.KillPoint("task-repaired")
	if err := j.tree.Pin(ctx, j.task.Base, commit); err != nil {
		return err
	}
	j.note("the check changed tracked files; they are in commit %.10s, which was checked again", commit)
	return j.found(ctx, task.Repaired(commit))
}

// leftBehind names the worktree's ignored files, whose absence is the usual reason for a check to pass there and fail here.
func (j *taskJob) leftBehind(ctx context.Context) string {
	const most = 3
	loose, _ := j.tree.LooseFiles(ctx, nil) // only a hint
	if len(loose) == 0 {
		return ""
	}
	return "it ran in a clean checkout of the commit, without the worktree's " + strings.Join(loose[:min(len(loose), most)], ", ")
}

func (j *taskJob) checkAgain(ctx context.Context) (ending, error) {
	tip, err := j.tree.Repo().Resolve(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	if tip != j.task.Head && j.done.Checked == nil {
		return nil, failed("", "its branch moved before the check could run; `eki review %s` takes that in", j.task.ID)
	}
	if err := j.check(ctx); err != nil {
		return nil, err
	}
	return j.succeed(task.Reason{}, ""), nil
}
