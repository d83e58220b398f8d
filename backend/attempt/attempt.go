// Package attempt is one attempt at a task: prepare the worktree, have the agent work, commit, and check.
package attempt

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

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/config"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/taskflow"
	"eki/backend/worktree"
)

// Ending is a last word on a run: the change to make to it.
type Ending = func(context.Context, *store.Tx, *store.Run) error

// Worker is what an attempt needs of the process that it runs in.
type Worker struct {
	*taskflow.Flow
	Run     *store.Run
	Request store.Request
	Config  config.Config
	Env     []string
	Scratch string

	Update   func(context.Context, Ending) error // durably, unless the attempt has been superseded
	Log      func(api.Event)
	Started  func(pid int)
	Sweep    func() error // ends whatever the attempt has started
	TakeTurn func(ctx context.Context, env []string, req agentkit.Request) (agentkit.Result, error)
	Conclude func(agentkit.Result) Ending                       // for a turn whose end has nothing to do with the task
	Activity func(context.Context, []api.RunID) (string, error) // what the agent said and did in earlier runs
	Prompt   func(store.Request) string
}

type attempt struct {
	Worker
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
	Rechecked *check.Result   `json:"rechecked"`
	OnBase    *check.Result   `json:"on_base"`

	SharedCheck bool `json:"shared_check"` // task.md named no check of its own
}

// failure ends a job with the task failed, or in another state that needs the user.
type failure struct{ task.Outcome }

func (f *failure) Error() string { return f.Reason.Text }

func stopped(reason task.Reason) *failure { return &failure{task.Outcome{Reason: reason}} }

// failed is a failure that would only happen again. output is what the failing command printed.
func failed(output, format string, args ...any) *failure {
	return &failure{task.Outcome{Reason: task.Reason{Kind: task.Failed, Text: fmt.Sprintf(format, args...)}, Output: output}}
}

func (f *failure) retried(retry bool) *failure {
	f.Retry = retry
	return f
}

// Make makes an attempt. An error is one that left the task untouched, or the end of ctx.
func Make(ctx context.Context, w Worker) (Ending, error) {
	a := &attempt{Worker: w}
	if err := a.load(ctx); errors.Is(err, store.ErrNoJob) && a.job.Task == "" {
		return a.checkBase(ctx)
	} else if err != nil {
		return nil, err
	}
	lock, err := a.tree.Lock()
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	end, err := a.work(ctx)
	if a.endAudit(context.WithoutCancel(ctx)); err == nil || ctx.Err() != nil {
		return end, err
	}
	return a.fail(ctx, err), nil
}

func (a *attempt) note(format string, args ...any) {
	a.Log(api.Event{Kind: api.NoteEvent, Text: fmt.Sprintf(format, args...)})
}

func (a *attempt) load(ctx context.Context) (err error) {
	if a.job, err = a.Store.Job(ctx, a.Run.Thread); err != nil {
		return err
	}
	a.job.Outcome.V = task.Outcome{}                                           // of an attempt that a full disk undid
	if work := a.job.Work.V; work.Kind == task.MendWork && a.job.Worked == 0 { // the attempt goes on, and so does its time
		before, err := a.jobOf(ctx, work.Failed)
		if err != nil {
			return err
		}
		a.job.Worked = before.Worked
	}
	return a.loadTask(ctx, a.job.Task)
}

func (a *attempt) jobOf(ctx context.Context, id api.RunID) (store.Job, error) {
	run, err := a.Store.Run(ctx, id)
	if err != nil {
		return store.Job{}, err
	}
	return a.Store.Job(ctx, run.Thread)
}

func (a *attempt) loadTask(ctx context.Context, id string) (err error) {
	if a.task, err = a.Store.Task(ctx, id); err != nil {
		return err
	}
	if a.batch, err = a.Store.Batch(ctx, a.task.Batch); err != nil {
		return err
	}
	if data, err := os.ReadFile(a.file("milestones.json")); err == nil {
		if err := json.Unmarshal(data, &a.done); err != nil {
			return err
		}
	}
	a.tree, err = worktree.TreeOf(a.Home, a.task.Task, a.Env)
	return errors.Join(err, os.MkdirAll(a.file(""), 0o700))
}

func (a *attempt) work(ctx context.Context) (Ending, error) {
	if merge := a.job.Work.V.Merge; merge.Commit != "" {
		return a.checkMerge(ctx, merge)
	}
	onlyCheck := a.job.Work.V.Kind == task.CheckWork
	if !onlyCheck && a.Run.Turn.V == nil {
		if wait, err := a.reserve(ctx); wait != nil || err != nil {
			return wait, err
		}
	}
	if err := a.prepare(ctx); err != nil {
		return nil, err
	}
	defer a.shell.Close()
	if onlyCheck {
		return a.checkAgain(ctx)
	}
	return a.haveAgentWork(ctx)
}

// file names a file that the job's runs share.
func (a *attempt) file(name string) string { return filepath.Join(a.Home.RunDir(a.Run.Thread), name) }

func (a *attempt) saveMilestones() error {
	data, err := json.Marshal(a.done)
	if err != nil {
		return err
	}
	return renameio.WriteFile(a.file("milestones.json"), data, 0o600)
}

// found stores the job and a fact about the task, unless the task has moved on without this run.
func (a *attempt) found(ctx context.Context, fact task.Fact) error {
	event := task.Found{Run: a.Run.ID, Fact: fact}
	a.task, _, _ = task.Apply(a.task, event) // a fact is never refused
	return a.Update(ctx, func(ctx context.Context, tx *store.Tx, _ *store.Run) error {
		if err := a.ApplyIn(ctx, tx, a.task.ID, event); err != nil {
			return err
		}
		return tx.SaveJob(ctx, a.job)
	})
}

func (a *attempt) warn(ctx context.Context, warnings ...string) error {
	if len(warnings) == 0 {
		return nil
	}
	for _, warning := range warnings {
		a.note("%s", warning)
	}
	return a.found(ctx, task.Warned(warnings))
}

// succeed ends the run as done. The work is handed in, unless there is a reason why not.
func (a *attempt) succeed(reason task.Reason, answer string) Ending {
	a.job.Outcome.V = task.Outcome{Reason: reason}
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		run.Answer, run.ExitCode = answer, new(0)
		run.End(api.Done, "")
		return tx.SaveJob(ctx, a.job)
	}
}

// fail puts the work under a ref.
func (a *attempt) fail(ctx context.Context, err error) Ending {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		f = failed("", "%v", err)
	}
	state := api.Failed
	if f.Reason.Kind == task.WaitsForParent {
		state = api.Cancelled
	} else if f.Reason.Kind == task.Failed && a.task.Branch != "" {
		if kept, err := a.tree.Keep(ctx, a.task.Base); err != nil {
			a.note("%v", err)
		} else {
			f.Reason.Ref = kept
		}
	}
	a.job.Outcome.V = f.Outcome
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		if run.ExitCode = new(1); a.task.Result != nil {
			run.Answer = a.task.Result.Summary
		}
		run.End(state, a.task.Sentence(f.Reason))
		return tx.SaveJob(ctx, a.job)
	}
}

func (a *attempt) startAudit(ctx context.Context) error {
	if a.done.Audit != nil {
		return nil
	}
	audit, err := a.tree.StartAudit(ctx, filepath.Join(a.Scratch, "before"))
	if err == nil { // against half an audit, every ref would look new
		a.done.Audit = &audit
	}
	return err
}

func (a *attempt) endAudit(ctx context.Context) {
	if a.done.Audit == nil {
		return
	}
	// The user goes on committing meanwhile. Only an agent with no sandbox could have done that in their checkout.
	confined := a.Config.Provider[a.Run.Provider].Sandboxed()
	usersOwn := sync.OnceValue(func() []string { return a.tree.UsersCommits(ctx) })
	found, err := a.tree.EndAudit(ctx, *a.done.Audit, func(ref, id string) bool {
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		return a.Store.MovedByEki(ctx, a.task.Repo, branch, id) || isBranch && confined && slices.Contains(usersOwn(), id)
	})
	for i := range found {
		found[i] = "while it ran, " + found[i]
	}
	a.done.Audit = nil
	if err := errors.Join(err, a.warn(ctx, found...), a.saveMilestones()); err != nil {
		a.note("could not tell what else changed in the repository: %v", err)
	}
}
