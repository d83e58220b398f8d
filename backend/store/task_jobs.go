package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"eki/backend/api"
)

// WorkKind says where a task's run starts from.
type WorkKind string

const (
	// FreshWork starts from the parents, or the origin. Whatever was on the branch is kept under a ref.
	FreshWork WorkKind = "fresh"
	// ContinueWork starts from the branch and worktree as they are, with a comment.
	ContinueWork WorkKind = "continue"
	// AnswerWork goes on in the session that stopped with a question.
	AnswerWork WorkKind = "answer"
	// CheckWork runs only the check.
	CheckWork WorkKind = "check"
)

// Work is what a task's run is to do.
type Work struct {
	Kind    WorkKind `json:"kind"`
	Comment string   `json:"comment,omitempty"`
	To      string   `json:"to,omitempty"`  // a provider
	Now     bool     `json:"now,omitempty"` // skip the gate
	Token   string   `json:"-"`             // of the request, so that sending it twice queues one run

	Failed   api.RunID     `json:"failed,omitzero"` // the run whose failure this one retries
	Last     bool          `json:"last,omitempty"`  // no retry follows by itself
	Asked    api.RunID     `json:"asked,omitzero"`  // the run that stopped with Question, which Comment answers
	Question string        `json:"question,omitempty"`
	Reworks  bool          `json:"reworks,omitempty"` // that run was ContinueWork
	Counted  bool          `json:"counted,omitempty"` // it is in the task's Attempts
	Shared   bool          `json:"shared,omitempty"`  // the batch's budget, not the task's, limits its turn
	Was      api.TaskState `json:"was,omitempty"`     // the task's state when the user asked for this
}

// Keeps reports whether the work builds on what is on the branch, which a retry from scratch would set aside.
func (w Work) Keeps() bool { return w.Kind == ContinueWork || w.Kind == CheckWork || w.Reworks }

// Outcome is how a worker says that a job ended. It takes effect with the run's last state.
type Outcome struct {
	State api.TaskState `json:"state"`
	Retry bool          `json:"retry,omitempty"`
	// Failure is equal for failures that have the same cause.
	Failure string `json:"failure,omitempty"`
	Output  string `json:"output,omitempty"` // the last lines of the command that failed
}

// Job is one attempt at a task: a run, and the runs that it is handed off to.
type Job struct {
	Thread  api.RunID     `json:"thread"`
	Task    string        `json:"task"`
	Batch   int64         `json:"batch"`
	Worked  time.Duration `json:"worked"`  // the agent's awake time
	Ceiling float64       `json:"ceiling"` // the dollars that the job's runs may reach in the turn under way
	Work    JSON[Work]    `json:"work"`
	Outcome JSON[Outcome] `json:"outcome"`
}

// Job returns the job of a task run's thread.
func (r Reader) Job(ctx context.Context, thread api.RunID) (Job, error) {
	return get[Job](ctx, r, `SELECT * FROM jobs WHERE thread = ?`, thread)
}

// Jobs returns the jobs of a task's present version, oldest first.
func (r Reader) Jobs(ctx context.Context, task string) ([]Job, error) {
	return list[Job](ctx, r, `SELECT jobs.* FROM jobs JOIN tasks ON id = task WHERE task = ? AND thread > since ORDER BY thread`, task)
}

// LastWork is what a task's latest run was to do; zero if it has had none.
func (r Reader) LastWork(ctx context.Context, task string) (Work, error) {
	work, err := get[JSON[Work]](ctx, r, `SELECT (SELECT work FROM jobs WHERE task = ? ORDER BY thread DESC LIMIT 1)`, task)
	return work.V, err
}

// SaveJob stores what a worker has changed in its job.
func (tx *Tx) SaveJob(ctx context.Context, job Job) error {
	tx.changes = append(tx.changes, Change{Run: job.Thread, Minor: true})
	return tx.exec(ctx, `UPDATE jobs SET worked = ?, ceiling = ?, work = ?, outcome = ? WHERE thread = ?`,
		job.Worked, job.Ceiling, job.Work, job.Outcome, job.Thread)
}

// QueueTask gives a task that has been tackled a new run, in its batch.
func (tx *Tx) QueueTask(ctx context.Context, id string, work Work) (api.Task, error) {
	t, err := tx.task(ctx, id)
	switch {
	case err != nil:
		return t, err
	case t.State.Live():
		return t, api.Refuse("%s is %s already; `eki cancel %[1]s` stops it", id, t.State)
	case work.Kind != FreshWork && t.Base == "":
		return t, api.Refuse("%s has no work to go on from; `eki show %[1]s` says what can be done", id)
	}
	work.Was = t.State
	return tx.queueTask(ctx, t, work)
}

func (tx *Tx) queueTask(ctx context.Context, t api.Task, work Work) (api.Task, error) {
	batch, err := tx.BatchOf(ctx, t.ID)
	if err != nil {
		return t, err
	}
	run := batch.Run(t, work)
	if work.Kind == AnswerWork || work.Kind == CheckWork {
		run.Provider = t.Provider // has the session, or says whether to confine the check
	}
	request := batch.Attached.V
	request.Env, request.Text = batch.Env.V, cmp.Or(work.Comment, t.Title)
	if err := tx.Enqueue(ctx, &run, request); err != nil {
		return t, err
	}
	if err := tx.exec(ctx, `INSERT INTO jobs (thread, task, batch, work) VALUES (?, ?, ?, ?)`, run.ID, t.ID, batch.ID, JSON[Work]{work}); err != nil {
		return t, err
	}
	if batch.Held != "" && work.Was == "" && work.Failed == 0 {
		if err := tx.holdBatch(ctx, batch); err != nil {
			return t, err
		}
	}
	return tx.ChangeTask(ctx, t.ID, func(t *api.Task) error {
		t.State, t.Run = api.TaskQueued, run.ID
		return nil
	})
}

// queueFree queues the blocked tasks, among those that match, whose parents have all finished.
func (tx *Tx) queueFree(ctx context.Context, where string, args ...any) error {
	free, err := list[string](ctx, tx.Reader, `SELECT id FROM tasks t WHERE +state = 'blocked' AND `+where+` AND NOT EXISTS (
		SELECT 1 FROM edges JOIN tasks p ON p.id = parent
		WHERE task = t.id AND (p.state NOT IN ('ready', 'accepted', 'promoted', 'merged') OR p.stale != '')) ORDER BY position`, args...)
	if err != nil {
		return err
	}
	for _, id := range free {
		t, err := tx.task(ctx, id)
		if err == nil {
			_, err = tx.queueTask(ctx, t, Work{Kind: FreshWork})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// QueueFree starts a plan's blocked tasks that no longer wait for anything, after its edges have changed.
func (tx *Tx) QueueFree(ctx context.Context, plan string) error {
	return tx.queueFree(ctx, `plan = ?`, plan)
}

// followRun moves a task along with its run, in the same transaction.
func (tx *Tx) followRun(ctx context.Context, run Run) error {
	job, err := tx.Job(ctx, run.Thread)
	if err != nil {
		return err
	}
	t, err := tx.task(ctx, job.Task)
	if err != nil || t.Run != run.ID || !t.State.Live() {
		return err
	}
	outcome, work := job.Outcome.V, job.Work.V
	if run.State == api.Done || run.State == api.Failed {
		if err := tx.countFailure(ctx, t.ID, outcome); err != nil {
			return err
		}
	}
	if run.State == api.Failed && outcome.Retry && !work.Last {
		again := work.Again(run.ID)
		again.Last = true
		_, err := tx.queueTask(ctx, t, again)
		return err
	}
	_, err = tx.ChangeTask(ctx, t.ID, func(t *api.Task) error {
		t.Run = cmp.Or(run.Next, run.ID)
		t.State, t.Reason = stateAfter(run, job, *t)
		if t.State == api.TaskDraft && tx.IsOneOff(ctx, t.Plan) { // `eki tackle` would not start it
			t.State, t.Reason = api.TaskFailed, "cancelled"+waysOut(*t)
		}
		return nil
	})
	if err != nil || !run.State.Ended() {
		return err
	}
	return tx.forgetSecrets(ctx, job.Batch)
}

// Again is the work that follows a failure.
func (w Work) Again(failed api.RunID) Work {
	again := Work{Kind: w.Kind, Comment: w.Comment, Question: w.Question, To: w.To, Now: w.Now, Failed: failed}
	switch {
	case w.Reworks:
		again.Kind = ContinueWork
	case w.Kind == AnswerWork:
		again.Kind = FreshWork
	}
	return again
}

// MovedByEki reports whether a branch is another task's, which is at work or has commit as its head.
func (r Reader) MovedByEki(ctx context.Context, repo, branch, commit string) bool {
	moved, _ := get[bool](ctx, r, `SELECT EXISTS (SELECT 1 FROM tasks t JOIN plans p ON p.id = plan
		WHERE repo = ? AND branch = ? AND (head = ? OR state IN ('queued', 'running')))`, repo, branch, commit)
	return moved
}

// WrittenByAgent reports whether a commit is the head of a task that the user has not accepted. In doubt it is.
func (r Reader) WrittenByAgent(ctx context.Context, commit string) bool {
	users, _ := get[bool](ctx, r, `SELECT NOT EXISTS (SELECT 1 FROM tasks WHERE head = ?1 AND base != ?1 AND accepted != ?1)`, commit)
	return !users
}

func stateAfter(run Run, job Job, t api.Task) (api.TaskState, string) {
	switch work := job.Work.V; {
	case run.State == api.Running:
		return api.TaskRunning, ""
	case run.State == api.Queued, run.State == api.HandedOff:
		return api.TaskQueued, ""
	case run.State == api.Cancelled && job.Outcome.V.State != api.TaskBlocked:
		if t.Attempts == 0 {
			return api.TaskDraft, ""
		}
		if work.Was.Finished() && (work.Kind == CheckWork || run.StartedAt == nil) {
			return work.Was, ""
		}
		return api.TaskFailed, "cancelled" + waysOut(t)
	case job.Outcome.V.State == api.TaskQuestion && t.Result != nil:
		return api.TaskQuestion, fmt.Sprintf("%s (reply with `eki answer %s TEXT`)", t.Result.Question, t.ID)
	case job.Outcome.V.State == "": // not ended by its worker, and what a run's reason advises is not true of a task
		cause, _, _ := strings.Cut(run.Reason, "; `eki retry")
		return api.TaskFailed, cause + waysOut(t)
	}
	return job.Outcome.V.State, run.Reason
}

func waysOut(t api.Task) string {
	if t.Base == "" {
		return fmt.Sprintf("; `eki retry %s` starts it again", t.ID)
	}
	return fmt.Sprintf("; `eki retry %[1]s` starts it again, `eki rework %[1]s TEXT` goes on from its work", t.ID)
}
