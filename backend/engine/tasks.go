package engine

import (
	"cmp"
	"context"
	"strings"

	"eki/backend/api"
	"eki/backend/store"
)

// Tasks lists every task, each queued one saying what it waits for.
func (e *Engine) Tasks(ctx context.Context) ([]api.Task, error) {
	tasks, err := e.Store.Tasks(ctx)
	if err != nil {
		return nil, err
	}
	return tasks, e.explainQueued(ctx, tasks)
}

// RecentTasks is Tasks without most of the past: only so many of the latest that are over.
func (e *Engine) RecentTasks(ctx context.Context, latest int) (api.RecentTasks, error) {
	recent, err := e.Store.RecentTasks(ctx, latest)
	if err != nil {
		return recent, err
	}
	return recent, e.explainQueued(ctx, recent.Tasks)
}

// Task returns one task in full.
func (e *Engine) Task(ctx context.Context, id string) (api.Task, error) {
	t, err := e.Store.Task(ctx, id)
	if err != nil || t.State != api.TaskQueued {
		return t, err
	}
	tasks := []api.Task{t}
	err = e.explainQueued(ctx, tasks)
	return tasks[0], err
}

func (e *Engine) explainQueued(ctx context.Context, tasks []api.Task) error {
	waiting, err := e.waiting(ctx, api.RunFilter{Type: api.TaskRun})
	for i, t := range tasks {
		if why := waiting[t.Run]; why != "" && t.State == api.TaskQueued && t.WaitingOn == api.OnAI {
			tasks[i].Reason = "waiting: " + why
		}
	}
	return err
}

// CancelTask takes a task out of the queue, and returns it once nothing of it is left running.
func (e *Engine) CancelTask(ctx context.Context, id string) (api.Task, error) {
	for {
		t, err := e.Store.ChangeTask(ctx, id, func(t *api.Task) error {
			if t.State == api.TaskBlocked {
				t.State = api.TaskDraft
			}
			return nil
		})
		if err != nil || !t.State.Live() {
			return e.taskAfter(ctx, id, err)
		}
		// Again, because a run that fails at this moment is followed by its retry.
		if _, err := e.Cancel(ctx, t.Run); err != nil {
			return t, err
		}
	}
}

func (e *Engine) taskAfter(ctx context.Context, id string, err error) (api.Task, error) {
	if err != nil {
		return api.Task{}, err
	}
	return e.Task(ctx, id)
}

// AnswerTask resumes a task that stopped with a question, in the session that asked it.
func (e *Engine) AnswerTask(ctx context.Context, id string, answer api.Answer) (api.Task, error) {
	if strings.TrimSpace(answer.Text) == "" {
		return api.Task{}, api.Refuse(`the answer is empty; give it as in: eki answer %s "use SQLite"`, id)
	}
	return e.requeueTask(ctx, id, answer.Retry, func(tx *store.Tx, t api.Task, last store.Work) error {
		if t.State != api.TaskQuestion {
			return api.Refuse("%s is %s, and has no question open; `eki rework %[1]s TEXT` sends finished work back", id, t.State)
		}
		_, err := tx.QueueTask(ctx, id, store.Work{
			Kind: store.AnswerWork, Comment: answer.Text, Question: t.Result.Question, Asked: t.Run,
			Reworks: last.Keeps(), To: last.To, Now: last.Now, Token: answer.Token,
		})
		return err
	})
}

// RetryTask gives a task another attempt, or releases it if it is held.
func (e *Engine) RetryTask(ctx context.Context, id string, retry api.Retry) (api.Task, error) {
	return e.requeueTask(ctx, id, retry, func(tx *store.Tx, t api.Task, last store.Work) (err error) {
		work := store.Work{Kind: store.FreshWork}
		switch t.State {
		case api.TaskRunning:
			return api.Refuse("%s is running; `eki cancel %[1]s` stops it", id)
		case api.TaskBlocked:
			return api.Refuse("%s %s", id, t.Reason)
		case api.TaskMerged, api.TaskDiscarded:
			return api.Refuse("%s is %s; `eki show %[1]s` says what can be done", id, t.State)
		case api.TaskQueued:
			return cmp.Or(tx.ForgetLimits(ctx), tx.Release(ctx, t, retry.To))
		case api.TaskFailed:
			work = last.Again(t.Run)
		}
		work.To, work.Token = cmp.Or(retry.To, work.To), retry.Token
		_, err = tx.QueueTask(ctx, id, work)
		return err
	})
}

// requeueTask first brings the task's batch up to date with the caller's environment and .eki.toml, which may be what was wrong.
func (e *Engine) requeueTask(ctx context.Context, id string, retry api.Retry, queue func(*store.Tx, api.Task, store.Work) error) (api.Task, error) {
	s, err := e.refreshedShift(ctx, id, retry)
	if err != nil {
		return api.Task{}, err
	}
	return e.taskAfter(ctx, id, e.Submitter.WithSecrets(s.secrets, func(name string) (used bool, err error) {
		err = e.Store.Write(ctx, func(tx *store.Tx) error {
			if sent, err := tx.RunWithToken(ctx, retry.Token); sent != 0 || err != nil {
				return err
			}
			batch, err := tx.BatchOf(ctx, id)
			if err != nil {
				return err
			}
			used = batch.Secrets == "" // else its queued runs need the file that it has
			batch.Env, batch.Setup, batch.Check, batch.Secrets = s.Env, s.Setup, s.Check, cmp.Or(batch.Secrets, name)
			if err := tx.SaveBatch(ctx, &batch); err != nil {
				return err
			}
			t, err := tx.Task(ctx, id)
			if err != nil {
				return err
			}
			last, err := tx.LastWork(ctx, id)
			return cmp.Or(err, queue(tx, t, last))
		})
		return used, err
	}))
}

func (e *Engine) refreshedShift(ctx context.Context, id string, retry api.Retry) (*shift, error) {
	t, err := e.Store.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	batch, err := e.Store.BatchOf(ctx, id)
	if err != nil {
		return nil, err
	}
	d, err := e.Submitter.NewDraft(batch.Run(t, store.Work{To: retry.To}), store.Request{}, retry.Env)
	if err != nil {
		return nil, err
	}
	s := &shift{repo: t.Repo, secrets: d.Secrets}
	s.Env.V = d.Request.Env
	return s, cmp.Or(e.Submitter.Admit(ctx, d), s.readRepository())
}

// retryTaskRun takes a retry of a task's run for one of the task, because a failed attempt is never resumed.
func (e *Engine) retryTaskRun(ctx context.Context, run store.Run, retry api.Retry) (api.Receipt, error) {
	job, err := e.Store.Job(ctx, run.Thread)
	if err != nil {
		return api.Receipt{}, err
	}
	t, err := e.RetryTask(ctx, job.Task, retry)
	return api.Receipt{ID: t.Run, Task: t.ID}, err
}
