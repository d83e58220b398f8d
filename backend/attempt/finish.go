package attempt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/check"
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
func (a *attempt) finish(ctx context.Context, answer string) (Ending, error) {
	r := readReport(answer)
	if err := a.found(ctx, task.Reported(r.TaskResult)); err != nil {
		return nil, err
	}
	if r.Question != "" {
		return a.succeed(task.Reason{Kind: task.Asked, Text: r.Question}, r.Question), nil
	}
	if a.done.Committed == "" {
		if err := a.commit(ctx, r); err != nil {
			return nil, err
		}
	}
	if err := a.check(ctx); err != nil {
		return nil, err
	}
	return a.succeed(task.Reason{}, r.Summary), nil
}

func (a *attempt) commit(ctx context.Context, r report) error {
	if problem := a.tree.GitProblem(ctx); problem != "" {
		return failed("", "%s", problem).retried(true)
	}
	if marked := a.tree.Unresolved(a.task.Conflicts); len(marked) > 0 {
		return failed("", "conflict markers are left in %s", strings.Join(marked, ", "))
	}
	if err := a.tree.ClearLocks(); err != nil {
		return err
	}
	flattened, err := a.tree.Flatten(ctx, a.task.Base)
	if err := errors.Join(err, a.warn(ctx, flattened...)); err != nil {
		return err
	}
	message := cmp.Or(strings.TrimSpace(r.CommitMessage), strings.TrimSpace(a.task.Title+"\n\n"+r.Summary))
	head, err := a.shell.Commit(ctx, message+"\n")
	if rejected, ok := errors.AsType[*worktree.HookError](err); ok {
		return a.commandFailed("the commit was rejected: the "+rejected.Hook+" hook", rejected.Ran, check.Read(rejected.Ran))
	}
	if err != nil {
		return err
	}
	proc.KillPoint("task-committed")
	if err := a.adopt(ctx, head); err != nil {
		return err
	}
	a.done.Committed = head
	return a.saveMilestones()
}

// adopt makes a commit the task's head, if it holds work that builds on the task's base.
func (a *attempt) adopt(ctx context.Context, head string) error {
	switch builds, err := a.tree.Repo().IsAncestor(ctx, a.task.Base, head); {
	case err != nil:
		return err
	case !builds:
		return failed("", "the agent rewrote history from before its task").retried(true)
	}
	changed, warnings, err := a.shell.Inspect(ctx, a.task.Base, head)
	if changed && head == a.task.Head && a.job.Work.V.Keeps() {
		a.note("the agent changed nothing this time")
	}
	if err := errors.Join(err, a.warn(ctx, warnings...)); err != nil {
		return err
	}
	if err := a.tree.Pin(ctx, a.task.Base, head); err != nil {
		return err
	}
	if err := a.found(ctx, task.Committed(head)); err != nil || changed {
		return err
	}
	return failed("", "no change: the agent changed nothing")
}

func (a *attempt) commandFailed(name string, ran worktree.Ran, said check.Failure) *failure {
	if ran.Tail != "" {
		a.note("%s %s:\n%s", name, ran.Problem(), ran.Tail)
	}
	return failed(ran.Tail, "%s", account(name, ran, said)).retried(!ran.TimedOut)
}

// account says in one line how a command failed.
func account(name string, ran worktree.Ran, said check.Failure) string {
	reason := name + " " + ran.Problem()
	if said.Line != "" {
		reason += " (" + said.Line + ")"
	}
	if ran.Hint != "" {
		reason += ": " + ran.Hint
	}
	return reason
}
