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
	"eki/backend/worktree"
)

// taskJob is an attempt at a task's run.
type taskJob struct {
	*attempt
	setup agentSetup
	job   store.Job
	task  api.Task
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
type taskFailure struct {
	reason string
	store.Outcome
}

func (f *taskFailure) Error() string { return f.reason }

// failed is a failure that would only happen again. output is what the failing command printed.
func failed(output, format string, args ...any) *taskFailure {
	return &taskFailure{fmt.Sprintf(format, args...), store.Outcome{State: api.TaskFailed, Output: output}}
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
	if j.task, err = j.store.Task(ctx, j.job.Task); err != nil {
		return err
	}
	if j.batch, err = j.store.BatchOf(ctx, j.task.ID); err != nil {
		return err
	}
	if data, err := os.ReadFile(j.file("milestones.json")); err == nil {
		if err := json.Unmarshal(data, &j.done); err != nil {
			return err
		}
	}
	j.tree, err = worktree.TreeOf(j.home, j.task, j.setup.env)
	return errors.Join(err, os.MkdirAll(j.file(""), 0o700))
}

func (j *taskJob) work(ctx context.Context) (ending, error) {
	onlyCheck := j.job.Work.V.Kind == store.CheckWork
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

// change stores the job and a change to the task, unless the task has moved on without this run.
func (j *taskJob) change(ctx context.Context, change func(*api.Task)) error {
	return j.update(ctx, func(ctx context.Context, tx *store.Tx, _ *store.Run) error { return j.changeIn(ctx, tx, change) })
}

func (j *taskJob) changeIn(ctx context.Context, tx *store.Tx, change func(*api.Task)) error {
	_, err := tx.ChangeTask(ctx, j.task.ID, func(t *api.Task) error {
		if t.Run == j.run.ID && t.State.Live() {
			change(t)
			j.task = *t
		}
		return nil
	})
	return errors.Join(err, tx.SaveJob(ctx, j.job))
}

func (j *taskJob) warn(ctx context.Context, warnings ...string) error {
	if len(warnings) == 0 {
		return nil
	}
	for _, warning := range warnings {
		j.note("%s", warning)
	}
	return j.change(ctx, func(t *api.Task) {
		for _, warning := range warnings {
			if !slices.Contains(t.Warnings, warning) {
				t.Warnings = append(t.Warnings, warning)
			}
		}
	})
}

// succeed ends the run as done, and the task in the given state.
func (j *taskJob) succeed(state api.TaskState, answer string) ending {
	j.job.Outcome.V = store.Outcome{State: state}
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		run.Answer, run.ExitCode = answer, new(0)
		run.End(api.Done, "")
		return tx.SaveJob(ctx, j.job)
	}
}

func (j *taskJob) fail(ctx context.Context, err error) ending {
	f, ok := errors.AsType[*taskFailure](err)
	if !ok {
		f = failed("", "%v", err)
	}
	state, reason := api.Failed, f.reason
	switch f.State {
	case api.TaskBlocked:
		state = api.Cancelled
	case api.TaskFailed:
		f.Failure = j.signature(f)
		f.Retry = f.Retry && !j.job.Work.V.Keeps()
		reason += j.wayOut(ctx)
	}
	j.job.Outcome.V = f.Outcome
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		if run.ExitCode = new(1); j.task.Result != nil {
			run.Answer = j.task.Result.Summary
		}
		run.End(state, reason)
		return tx.SaveJob(ctx, j.job)
	}
}

// signature is the same for failures that differ only in the task and in numbers, such as timings.
func (j *taskJob) signature(f *taskFailure) string {
	if j.job.Work.V.Keeps() {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, strings.ReplaceAll(f.reason+"\n"+f.Output, j.task.ID, ""))
}

// wayOut puts the work under a ref, and says what the user can do.
func (j *taskJob) wayOut(ctx context.Context) string {
	retry := fmt.Sprintf("; `eki retry %s` tries again", j.task.ID)
	if j.task.Branch == "" {
		return retry
	}
	switch kept, err := j.tree.Keep(ctx, j.task.Base); {
	case err != nil:
		j.note("%v", err)
	case kept != "":
		return fmt.Sprintf("%s, `eki rework %s TEXT` goes on from its work, which is kept in %s", retry, j.task.ID, kept)
	}
	return retry
}

func (j *taskJob) startAudit(ctx context.Context) error {
	if j.done.Audit != nil {
		return nil
	}
	audit, err := j.tree.StartAudit(ctx, filepath.Join(j.scratch(), "before"))
	j.done.Audit = &audit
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
