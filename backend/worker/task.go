package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/worktree"
)

// taskJob is an attempt at a task's run.
type taskJob struct {
	*attempt
	setup agentSetup
	job   store.Job
	task  task.Task
	batch store.TaskBatch
	tree  *worktree.Tree
	shell *worktree.Shell
	done  milestones

	allowance float64 // the dollars that this turn may spend
}

// milestones are the steps of a job that a later attempt must not repeat.
type milestones struct {
	Prepared  bool            `json:"prepared"`
	Audit     *worktree.Audit `json:"audit"`
	Committed string          `json:"committed"`
	Checked   *check.Result   `json:"checked"`
}

// taskFailure ends a job with the task failed, or in another state that needs the user.
type taskFailure struct{ task.Outcome }

func (f *taskFailure) Error() string { return f.Reason.Text }

func stopped(reason task.Reason) *taskFailure { return &taskFailure{task.Outcome{Reason: reason}} }

// failed is a failure that would only happen again. output is what the failing command printed.
func failed(output, format string, args ...any) *taskFailure {
	return &taskFailure{task.Outcome{Reason: task.Reason{Kind: task.Failed, Text: fmt.Sprintf(format, args...)}, Output: output}}
}

func (f *taskFailure) retried(retry bool) *taskFailure {
	f.Retry = retry
	return f
}

func (a *attempt) runTask(ctx context.Context) ending {
	j := &taskJob{attempt: a}
	if err := j.load(ctx); err != nil {
		return failure(err)
	}
	lock, err := j.tree.Lock()
	if err != nil {
		return failure(err)
	}
	defer lock.Close()
	end, err := j.work(ctx)
	j.endAudit(context.WithoutCancel(ctx))
	switch {
	case err == nil:
		return end
	case ctx.Err() != nil:
		return interruption("its worker was told to stop")
	}
	return j.fail(ctx, err)
}

func (j *taskJob) load(ctx context.Context) (err error) {
	if j.setup, err = j.setUpAgent(); err != nil {
		return err
	}
	if j.job, err = j.store.Job(ctx, j.run.Thread); err != nil {
		return err
	}
	j.job.Outcome.V = task.Outcome{} // of an attempt that a full disk undid
	if j.task, err = j.store.Task(ctx, j.job.Task); err != nil {
		return err
	}
	if j.batch, err = j.store.Batch(ctx, j.task.Batch); err != nil {
		return err
	}
	if data, err := os.ReadFile(j.file("milestones.json")); err == nil {
		if err := json.Unmarshal(data, &j.done); err != nil {
			return err
		}
	}
	j.tree, err = worktree.TreeOf(j.home, j.task.Task, j.setup.env)
	return errors.Join(err, os.MkdirAll(j.file(""), 0o700))
}

func (j *taskJob) work(ctx context.Context) (ending, error) {
	onlyCheck := j.job.Work.V.Kind == task.CheckWork
	if !onlyCheck && j.run.Turn.V == nil {
		if wait, err := j.reserve(ctx); wait != nil || err != nil {
			return wait, err
		}
	}
	if err := j.prepare(ctx); err != nil {
		return nil, err
	}
	defer j.shell.Close()
	if onlyCheck {
		return j.checkAgain(ctx)
	}
	return j.haveAgentWork(ctx)
}

// file names a file that the job's runs share.
func (j *taskJob) file(name string) string { return filepath.Join(j.home.RunDir(j.run.Thread), name) }

func (j *taskJob) saveMilestones() error {
	data, err := json.Marshal(j.done)
	if err != nil {
		return err
	}
	return renameio.WriteFile(j.file("milestones.json"), data, 0o600)
}

// found stores the job and a fact about the task, unless the task has moved on without this run.
func (j *taskJob) found(ctx context.Context, fact task.Fact) error {
	event := task.Found{Run: j.run.ID, Fact: fact}
	j.task, _, _ = task.Apply(j.task, event) // a fact is never refused
	return j.update(ctx, func(ctx context.Context, tx *store.Tx, _ *store.Run) error {
		if err := j.flow.ApplyIn(ctx, tx, j.task.ID, event); err != nil {
			return err
		}
		return tx.SaveJob(ctx, j.job)
	})
}

func (j *taskJob) warn(ctx context.Context, warnings ...string) error {
	if len(warnings) == 0 {
		return nil
	}
	for _, warning := range warnings {
		j.note("%s", warning)
	}
	return j.found(ctx, task.Warned(warnings))
}

// succeed ends the run as done. The work is handed in, unless there is a reason why not.
func (j *taskJob) succeed(reason task.Reason, answer string) ending {
	j.job.Outcome.V = task.Outcome{Reason: reason}
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		run.Answer, run.ExitCode = answer, new(0)
		run.End(api.Done, "")
		return tx.SaveJob(ctx, j.job)
	}
}

// fail puts the work under a ref.
func (j *taskJob) fail(ctx context.Context, err error) ending {
	f, ok := errors.AsType[*taskFailure](err)
	if !ok {
		f = failed("", "%v", err)
	}
	state := api.Failed
	if f.Reason.Kind == task.WaitsForParent {
		state = api.Cancelled
	} else if f.Reason.Kind == task.Failed && j.task.Branch != "" {
		if kept, err := j.tree.Keep(ctx, j.task.Base); err != nil {
			j.note("%v", err)
		} else {
			f.Reason.Ref = kept
		}
	}
	j.job.Outcome.V = f.Outcome
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		if run.ExitCode = new(1); j.task.Result != nil {
			run.Answer = j.task.Result.Summary
		}
		run.End(state, j.task.Sentence(f.Reason))
		return tx.SaveJob(ctx, j.job)
	}
}

func (j *taskJob) startAudit(ctx context.Context) error {
	if j.done.Audit != nil {
		return nil
	}
	audit, err := j.tree.StartAudit(ctx, filepath.Join(j.scratch(), "before"))
	if err == nil { // against half an audit, every ref would look new
		j.done.Audit = &audit
	}
	return err
}

func (j *taskJob) endAudit(ctx context.Context) {
	if j.done.Audit == nil {
		return
	}
	// The user goes on committing meanwhile. Only an agent with no sandbox could have done that in their checkout.
	confined := j.setup.config.Provider[j.run.Provider].Sandboxed()
	usersOwn := sync.OnceValue(func() []string { return j.tree.UsersCommits(ctx) })
	found, err := j.tree.EndAudit(ctx, *j.done.Audit, func(ref, id string) bool {
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		return j.store.MovedByEki(ctx, j.task.Repo, branch, id) || isBranch && confined && slices.Contains(usersOwn(), id)
	})
	for i := range found {
		found[i] = "while it ran, " + found[i]
	}
	j.done.Audit = nil
	if err := errors.Join(err, j.warn(ctx, found...), j.saveMilestones()); err != nil {
		j.note("could not tell what else changed in the repository: %v", err)
	}
}
