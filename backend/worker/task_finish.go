package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/task"
	"eki/backend/worktree"
)

// report is an agent's structured result.
type report struct {
	api.TaskResult
	CommitMessage string `json:"commit_message"`
}

// readReport takes an answer in plain words for the summary: the work is judged by git and the check.
func readReport(answer string) report {
	var r report
	if json.Unmarshal([]byte(answer), &r) != nil {
		r = report{Summary: answer}
	}
	r.Question = strings.TrimSpace(r.Question)
	if slices.Contains([]string{"none", "n/a", "null", "no", "-"}, strings.ToLower(strings.Trim(r.Question, ".()"))) {
		r.Question = ""
	}
	return r
}

// finish turns the agent's work into a checked commit. It can be cut off anywhere and repeated.
func (j *taskJob) finish(ctx context.Context, answer string) (ending, error) {
	r := readReport(answer)
	if err := j.found(ctx, task.Reported(r.TaskResult)); err != nil {
		return nil, err
	}
	if r.Question != "" {
		return j.succeed(task.Reason{Kind: task.Asked, Text: r.Question}, r.Question), nil
	}
	if j.done.Committed == "" {
		if err := j.commit(ctx, r); err != nil {
			return nil, err
		}
	}
	if err := j.check(ctx); err != nil {
		return nil, err
	}
	return j.succeed(task.Reason{}, r.Summary), nil
}

func (j *taskJob) commit(ctx context.Context, r report) error {
	if astray := j.tree.Astray(ctx); astray != "" {
		return failed("", "%s", astray).retried(true)
	}
	if marked := j.tree.Unresolved(j.task.Conflicts); len(marked) > 0 {
		return failed("", "conflict markers are left in %s", strings.Join(marked, ", "))
	}
	if err := j.tree.ClearLocks(); err != nil {
		return err
	}
	flattened, err := j.tree.Flatten(ctx, j.task.Base)
	if err := errors.Join(err, j.warn(ctx, flattened...)); err != nil {
		return err
	}
	message := cmp.Or(strings.TrimSpace(r.CommitMessage), strings.TrimSpace(j.task.Title+"\n\n"+r.Summary))
	head, err := j.shell.Commit(ctx, message+"\n")
	if rejected, ok := errors.AsType[*worktree.HookError](err); ok {
		return j.commandFailed("the commit was rejected: the "+rejected.Hook+" hook", rejected.Ran)
	}
	if err != nil {
		return err
	}
	proc.KillPoint("task-committed")
	if err := j.adopt(ctx, head); err != nil {
		return err
	}
	j.done.Committed = head
	return j.saveMilestones()
}

// adopt makes a commit the task's head, if it holds work that builds on the task's base.
func (j *taskJob) adopt(ctx context.Context, head string) error {
	switch builds, err := j.tree.Repo().IsAncestor(ctx, j.task.Base, head); {
	case err != nil:
		return err
	case !builds:
		return failed("", "the agent rewrote history from before its task").retried(true)
	}
	changed, warnings, err := j.shell.Inspect(ctx, j.task.Base, head)
	if changed && head == j.task.Head && j.job.Work.V.Keeps() {
		j.note("the agent changed nothing this time")
	}
	if err := errors.Join(err, j.warn(ctx, warnings...)); err != nil {
		return err
	}
	if err := j.tree.Pin(ctx, j.task.Base, head); err != nil {
		return err
	}
	if err := j.found(ctx, task.Committed(head)); err != nil || changed {
		return err
	}
	return failed("", "no change: the agent changed nothing")
}

func (j *taskJob) commandFailed(name string, ran worktree.Ran) error {
	reason := name + " " + ran.Problem()
	if ran.Tail != "" {
		j.note("%s:\n%s", reason, ran.Tail)
		reason += fmt.Sprintf(" (%s)", clip(strings.TrimSpace(ran.Tail[strings.LastIndexByte(ran.Tail, '\n')+1:]), 160))
	}
	if ran.Hint != "" {
		reason += ": " + ran.Hint
	}
	return failed(ran.Tail, "%s", reason).retried(!ran.TimedOut)
}
