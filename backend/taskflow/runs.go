package taskflow

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/store"
	"eki/backend/task"
)

// failuresToHold is how many tasks in a row must fail in the same way to hold their batch.
const failuresToHold = 3

// NewRun is the run that does some work on a task of the batch.
func NewRun(batch store.TaskBatch, t task.Task, work task.Work) store.Run {
	run := store.Run{
		Type: api.TaskRun, Title: t.ID + " " + t.Title, Dir: t.Repo, Background: batch.Background,
		Token: work.Token, Lane: batch.Lane, Secrets: batch.Secrets, Demand: batch.Demand,
	}
	if work.Kind == task.CheckWork {
		run.Lane, run.Demand.V = store.AskLane, store.Demand{}
	} else if work.Now {
		run.Lane = store.NowLane
	}
	if work.Kind == task.AnswerWork || work.Kind == task.MendWork || work.Kind == task.CheckWork {
		run.Provider = t.Provider // has the session, or says whether to confine the check
	}
	run.Demand.V.To = cmp.Or(work.To, run.Demand.V.To)
	return run
}

// feedRun gives a task the run, and its batch the secrets, that its next state needs.
func (tx *Tx) feedRun(ctx context.Context, t *task.Task, effects task.Effects) error {
	if t.State == api.TaskMerged || t.State == api.TaskDiscarded {
		tx.closed = append(tx.closed, t.Batch)
	}
	if !effects.Start && !effects.Release && t.State != api.TaskBlocked {
		return nil
	}
	batch, err := tx.Supply(ctx, t.Batch)
	switch {
	case err != nil:
		return err
	case effects.Start:
		return tx.start(ctx, batch, t)
	case effects.Release:
		return tx.release(ctx, batch, t.Run, effects.To)
	}
	return nil
}

func (tx *Tx) start(ctx context.Context, batch store.TaskBatch, t *task.Task) error {
	run, request := NewRun(batch, *t, t.Work), batch.Attached.V
	request.Env, request.Text = batch.Env.V, cmp.Or(t.Work.Comment, t.Title)
	if err := tx.Enqueue(ctx, &run, request); err != nil {
		return err
	}
	job := store.Job{Thread: run.ID, Task: t.ID, Batch: batch.ID}
	t.Run, job.Work.V = run.ID, t.Work
	if err := tx.SaveJob(ctx, job); err != nil || holdOn(batch).Kind == "" {
		return err
	}
	return tx.holdOrFree(ctx, batch, job)
}

// release lets a queued run go on, as its batch now is. to names another provider, or is "".
func (tx *Tx) release(ctx context.Context, batch store.TaskBatch, id api.RunID, to string) error {
	run, err := tx.Update(ctx, id, func(run *store.Run) error {
		run.Unpark()
		run.Secrets, run.Demand.V.To = batch.Secrets, cmp.Or(to, batch.Demand.V.To, run.Demand.V.To)
		if run.Lane == store.BackgroundLane {
			run.Lane = batch.Lane
		}
		return nil
	})
	if err != nil {
		return err
	}
	return tx.MoveJob(ctx, run, batch)
}

func (tx *Tx) stop(ctx context.Context, id api.RunID) error {
	_, err := tx.Update(ctx, id, func(run *store.Run) error {
		if run.Cancelling = run.State == api.Running; run.State == api.Queued {
			run.End(api.Cancelled, "")
		}
		return nil
	})
	return err
}

// follow moves a task along with its run.
func (f *Flow) follow(ctx context.Context, inner *store.Tx, run store.Run) error {
	job, err := inner.Job(ctx, run.Thread)
	if errors.Is(err, store.ErrNoJob) {
		return (&Tx{flow: f}).within(ctx, inner, func(tx *Tx) error { return tx.followBase(ctx, run) })
	} else if err != nil {
		return err
	}
	t, err := inner.Task(ctx, job.Task)
	if err != nil || !t.Follows(run.ID) {
		return err
	}
	return (&Tx{flow: f}).within(ctx, inner, func(tx *Tx) error {
		if run.State == api.Done || run.State == api.Failed {
			if err := tx.countFailure(ctx, t, run.State == api.Done, job.Outcome.V); err != nil {
				return err
			}
		}
		return tx.Apply(ctx, t.ID, task.RunMoved{Run: run.Run, Outcome: job.Outcome.V})
	})
}

func isHeld(batch store.TaskBatch) bool { return len(batch.Failed.V) >= failuresToHold }

// countFailure holds a batch whose tasks keep failing for one reason. Their retries still run,
// and one that succeeds shows that the cause was not common to all.
func (tx *Tx) countFailure(ctx context.Context, t task.Task, done bool, outcome task.Outcome) error {
	batch, err := tx.Batch(ctx, t.Batch)
	known, held := slices.Contains(batch.Failed.V, t.ID), isHeld(batch)
	counts := outcome.Reason.Kind == task.Failed || outcome.Reason.Kind == task.FailsAsBase && !batch.BaseCheck.V.Regardless
	switch {
	case err != nil:
		return err
	case done && outcome.Reason.Kind == "" && batch.Failure != "" && (known || !held):
		batch.Failure, batch.Failed.V = "", nil
	case !counts || t.Work.Keeps() || held || known:
		return nil
	case signature(t, outcome) == batch.Failure:
		batch.Failed.V = append(batch.Failed.V, t.ID)
	default:
		batch.Failure, batch.Failed.V = signature(t, outcome), []string{t.ID}
	}
	if err := tx.SaveBatch(ctx, &batch); err != nil || held == isHeld(batch) {
		return err
	}
	return tx.HoldOrFree(ctx, batch)
}

// holdOn is what keeps a batch's tasks from their first start.
func holdOn(batch store.TaskBatch) api.Wait {
	if isHeld(batch) {
		return api.Wait{Kind: api.FailuresHold, Tasks: batch.Failed.V}
	}
	return batch.BaseCheck.V.Wait
}

// HoldOrFree has a batch's queued tasks wait, or not, as the batch now is.
func (tx *Tx) HoldOrFree(ctx context.Context, batch store.TaskBatch) error {
	jobs, err := tx.QueuedJobs(ctx, batch.ID)
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = tx.holdOrFree(ctx, batch, jobs[i])
	}
	return err
}

// signature is the same for failures that differ only in the task and in numbers, such as timings.
func signature(t task.Task, outcome task.Outcome) string {
	return regexp.MustCompile(`\d`).ReplaceAllString(strings.ReplaceAll(outcome.Reason.Text+"\n"+outcome.Output, t.ID, ""), "")
}

func (tx *Tx) holdOrFree(ctx context.Context, batch store.TaskBatch, job store.Job) error {
	_, err := tx.Update(ctx, job.Thread, func(run *store.Run) error {
		if hold := holdOn(batch); hold.Kind != "" && run.Attempt == 0 && job.Work.V.First() {
			run.Hold(hold)
		} else if slices.Contains([]api.WaitKind{api.FailuresHold, api.BaseWait, api.BaseHold}, run.Wait.V.Kind) {
			run.Unpark()
		}
		return nil
	})
	return err
}
