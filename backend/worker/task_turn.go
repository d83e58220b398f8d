package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"eki/agentkit"
	"eki/assets"
	"eki/backend/api"
	"eki/backend/store"
	"eki/backend/task"
)

const (
	// A smaller share of a batch's budget would be spent on being cut off.
	leastShareUSD = 1
	shareWait     = 5 * time.Second
)

// reserve sets aside what the turn may spend, so that tasks running together cannot pass the batch's budget.
// It returns an ending if the run has to wait.
func (j *taskJob) reserve(ctx context.Context) (wait ending, err error) {
	budget := j.setup.config.Budget
	err = j.update(ctx, func(ctx context.Context, tx *store.Tx, _ *store.Run) error {
		spent, err := tx.Spending(ctx, j.job)
		taskLeft, batchLeft := budget.Task-spent.Task, budget.Batch-spent.Batch
		share := max(leastShareUSD, batchLeft/float64(max(1, min(spent.Live, j.setup.config.Parallel))))
		j.allowance = min(taskLeft, share, batchLeft-spent.Promised)
		switch {
		case err != nil:
			return err
		case taskLeft <= 0:
			return j.outOfMoney()
		case batchLeft <= 0 && j.task.OneOff:
			return failed("", "it has spent its $%g (batch under [budget] allows more)", budget.Batch)
		case batchLeft <= 0:
			wait = park(api.Wait{Kind: api.BudgetHold, USD: budget.Batch}, 0)
		case j.allowance <= 0:
			wait = park(api.Wait{Kind: api.BudgetWait}, shareWait)
		}
		j.job.Ceiling, j.job.Work.V.Shared = spent.Job+max(0, j.allowance), j.allowance < taskLeft
		return tx.SaveJob(ctx, j.job)
	})
	return wait, err
}

// park queues the run again for later, or with no delay for when the user releases it.
func park(wait api.Wait, delay time.Duration) ending {
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Turn.V = nil
		run.Requeue()
		if delay == 0 {
			run.Hold(wait)
		} else {
			run.Park(wait, time.Now().Add(delay))
		}
		return nil
	}
}

func (j *taskJob) outOfMoney() error {
	return failed("", "it has spent its $%g (task under [budget] allows more)", j.setup.config.Budget.Task)
}

func (j *taskJob) haveAgentWork(ctx context.Context) (ending, error) {
	result, err := j.timedTurn(ctx)
	if _, sealErr := j.tree.Open(context.WithoutCancel(ctx)); err != nil || sealErr != nil {
		return nil, cmp.Or(err, sealErr)
	}
	switch result.End {
	case agentkit.Done:
		return j.finish(ctx, result.Answer)
	case agentkit.OverBudget:
		if j.job.Work.V.Shared {
			j.note("it has spent its share of the batch's budget")
			return park(api.Wait{Kind: api.NextShareWait}, time.Millisecond), nil
		}
		return nil, j.outOfMoney()
	case agentkit.Failed, agentkit.TooLong:
		return nil, failed("", "%s", result.Reason).retried(true)
	}
	return j.conclude(result), nil
}

// timedTurn counts the agent's time on the monotonic clock, which stops while the machine sleeps.
func (j *taskJob) timedTurn(ctx context.Context) (agentkit.Result, error) {
	if j.run.Turn.V != nil {
		return *j.run.Turn.V, nil
	}
	limit := minutes(j.setup.config.Budget.Minutes)
	outOfTime := failed("", "it ran out of its %s (minutes under [budget] allows more)", limit)
	if j.job.Worked >= limit {
		return agentkit.Result{}, outOfTime
	}
	req, err := j.agentRequest(ctx)
	if err != nil {
		return agentkit.Result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, limit-j.job.Worked)
	defer cancel()
	stop := j.countTime(min(30*time.Second, limit/20))
	result, err := j.takeTurn(limited, agentSetup{j.setup.config, j.shell.Env()}, req)
	if err := errors.Join(err, stop()); err != nil {
		return result, err
	}
	if result.End == agentkit.Interrupted && limited.Err() != nil && ctx.Err() == nil {
		return result, outOfTime
	}
	return result, nil
}

// countTime stores the time worked at each interval, so that a crash forgets little of it.
func (j *taskJob) countTime(interval time.Duration) (stop func() error) {
	began, before := time.Now(), j.job.Worked
	save := func() error {
		j.job.Worked = before + time.Since(began)
		return j.update(context.Background(), func(ctx context.Context, tx *store.Tx, _ *store.Run) error { return tx.SaveJob(ctx, j.job) })
	}
	stopping := make(chan chan error)
	go func() {
		for {
			select {
			case reply := <-stopping:
				reply <- save()
				return
			case <-time.After(interval):
				_ = save() // the last save reports a lasting fault
			}
		}
	}()
	return func() error {
		reply := make(chan error)
		stopping <- reply
		return <-reply
	}
}

func (j *taskJob) agentRequest(ctx context.Context) (agentkit.Request, error) {
	req := agentkit.Request{
		System: assets.TaskSystem, Schema: assets.TaskSchema, Pictures: j.request.Pictures,
		Dir: j.tree.Dir, Access: agentkit.WriteAccess, Web: j.run.Demand.V.Intent.Has(api.NeedsWeb),
		Sandbox: cmp.Or(j.shell.Sandbox, &agentkit.Sandbox{}), Trust: j.setup.config.Trusts(j.task.Repo, j.setup.env), BudgetUSD: j.allowance, OnlyMCP: true,
	}
	brief, err := j.brief(ctx)
	req.Prompt = brief
	if work := j.job.Work.V; work.Kind == task.AnswerWork && err == nil {
		req.Prompt = "The answer to your question:\n\n" + work.Comment + "\n\nGo on with the task."
		req.History = []agentkit.Message{{FromUser: true, Text: brief}, {Text: work.Question}}
		var asked store.Run
		if asked, err = j.store.Run(ctx, work.Asked); asked.Provider == j.run.Provider {
			req.Session = agentkit.Session{ID: asked.Session, Counted: asked.Counted.V}
		}
	}
	return req, err
}

// brief is task.md, followed by everything else that a new session has to know.
func (j *taskJob) brief(ctx context.Context) (string, error) {
	text, readErr := os.ReadFile(j.file("task.md"))
	background, planErr := j.store.PlanContext(ctx, j.task.Plan)
	jobs, jobsErr := j.store.Jobs(ctx, j.task.ID)
	work, brief := j.job.Work.V, strings.TrimSpace(string(text))
	add := func(title, body string) {
		if body = strings.TrimSpace(body); body != "" {
			brief += "\n\n## " + title + "\n\n" + body
		}
	}
	add("Background", background)
	if j.task.Check == j.batch.Check {
		add("The repository's check", j.task.Check)
	}
	for _, earlier := range jobs {
		if said := earlier.Work.V; said.Failed == 0 && said.Comment != work.Comment {
			add("The user said earlier", said.Question+"\n"+said.Comment)
		}
	}
	switch work.Kind {
	case task.ContinueWork:
		add("Your earlier work has been sent back", fmt.Sprintf("It is in the worktree: see `git diff %.12s`. "+
			"Your result replaces the earlier one, so let it describe all the work. Keep what is there, and do this:\n\n%s", j.task.Base, work.Comment))
	case task.FreshWork:
		add("The user said", work.Question+"\n"+work.Comment)
	}
	failure, err := j.lastFailure(ctx)
	add("The last attempt failed", failure)
	return prompt(store.Request{Text: brief, Files: j.request.Files}), errors.Join(readErr, planErr, jobsErr, err)
}

// lastFailure is the tail of the log of the run that this one retries.
func (j *taskJob) lastFailure(ctx context.Context) (string, error) {
	if j.job.Work.V.Failed == 0 {
		return "", nil
	}
	run, err := j.store.Run(ctx, j.job.Work.V.Failed)
	if err != nil || run.State != api.Failed {
		return "", err
	}
	job, jobErr := j.store.Job(ctx, run.Thread)
	log, err := j.activity(ctx, []api.RunID{run.ID})
	reason := cmp.Or(job.Outcome.V.Reason.Text, run.Reason)
	if !j.job.Work.V.Keeps() {
		reason += ". None of its work is in this worktree"
	}
	return fmt.Sprintf("Why: %s.\n\n<log>\n%s\n%s\n</log>", reason, log, job.Outcome.V.Output), errors.Join(jobErr, err)
}
