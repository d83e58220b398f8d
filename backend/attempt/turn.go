package attempt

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
func (a *attempt) reserve(ctx context.Context) (wait Ending, err error) {
	budget := a.Config.Budget
	err = a.Update(ctx, func(ctx context.Context, tx *store.Tx, _ *store.Run) error {
		spent, err := tx.Spending(ctx, a.job)
		taskLeft, batchLeft := budget.Task-spent.Task, budget.Batch-spent.Batch
		share := max(leastShareUSD, batchLeft/float64(max(1, min(spent.Live, a.Config.Parallel))))
		a.allowance = min(taskLeft, share, batchLeft-spent.Promised)
		switch {
		case err != nil:
			return err
		case taskLeft <= 0:
			return a.outOfMoney()
		case batchLeft <= 0 && a.task.OneOff:
			return failed("", "it has spent its $%g (batch under [budget] allows more)", budget.Batch)
		case batchLeft <= 0:
			wait = park(api.Wait{Kind: api.BudgetHold, USD: budget.Batch}, 0)
		case a.allowance <= 0:
			wait = park(api.Wait{Kind: api.BudgetWait}, shareWait)
		}
		a.job.Ceiling, a.job.Work.V.Shared = spent.Job+max(0, a.allowance), a.allowance < taskLeft
		return tx.SaveJob(ctx, a.job)
	})
	return wait, err
}

// park queues the run again for later, or with no delay for when the user releases it.
func park(wait api.Wait, delay time.Duration) Ending {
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

func (a *attempt) outOfMoney() error {
	return failed("", "it has spent its $%g (task under [budget] allows more)", a.Config.Budget.Task)
}

func (a *attempt) haveAgentWork(ctx context.Context) (Ending, error) {
	result, err := a.timedTurn(ctx)
	if _, sealErr := a.tree.Open(context.WithoutCancel(ctx)); err != nil || sealErr != nil {
		return nil, cmp.Or(err, sealErr)
	}
	switch result.End {
	case agentkit.Done:
		return a.finish(ctx, result.Answer)
	case agentkit.OverBudget:
		if a.job.Work.V.Shared {
			a.note("it has spent its share of the batch's budget")
			return park(api.Wait{Kind: api.NextShareWait}, time.Millisecond), nil
		}
		return nil, a.outOfMoney()
	case agentkit.Failed, agentkit.TooLong:
		return nil, failed("", "%s", result.Reason).retried(true)
	}
	return a.Conclude(result), nil
}

// timedTurn counts the agent's time on the monotonic clock, which stops while the machine sleeps.
func (a *attempt) timedTurn(ctx context.Context) (agentkit.Result, error) {
	if a.Run.Turn.V != nil {
		return *a.Run.Turn.V, nil
	}
	limit := minutes(a.Config.Budget.Minutes)
	outOfTime := failed("", "it ran out of its %s (minutes under [budget] allows more)", limit)
	if a.job.Worked >= limit {
		return agentkit.Result{}, outOfTime
	}
	req, err := a.agentRequest(ctx)
	if err != nil {
		return agentkit.Result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, limit-a.job.Worked)
	defer cancel()
	stop := a.countTime(min(30*time.Second, limit/20))
	result, err := a.TakeTurn(limited, a.shell.Env(), req)
	if err := errors.Join(err, stop()); err != nil {
		return result, err
	}
	if result.End == agentkit.Interrupted && limited.Err() != nil && ctx.Err() == nil {
		return result, outOfTime
	}
	return result, nil
}

// countTime stores the time worked at each interval, so that a crash forgets little of it.
func (a *attempt) countTime(interval time.Duration) (stop func() error) {
	began, before := time.Now(), a.job.Worked
	save := func() error {
		a.job.Worked = before + time.Since(began)
		return a.Update(context.Background(), func(ctx context.Context, tx *store.Tx, _ *store.Run) error { return tx.SaveJob(ctx, a.job) })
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

func (a *attempt) agentRequest(ctx context.Context) (agentkit.Request, error) {
	req := agentkit.Request{
		System: assets.TaskSystem, Schema: assets.TaskSchema, Pictures: a.Request.Pictures,
		Dir: a.tree.Dir, Access: agentkit.WriteAccess, Web: a.Run.Demand.V.Intent.Has(api.NeedsWeb),
		Sandbox: cmp.Or(a.shell.Sandbox, &agentkit.Sandbox{}), Trust: a.Config.Trusts(a.task.Repo, a.Env), BudgetUSD: a.allowance, OnlyMCP: true,
	}
	brief, err := a.brief(ctx)
	req.Prompt = brief
	if err != nil {
		return req, err
	}
	switch work := a.job.Work.V; work.Kind {
	case task.AnswerWork:
		req.Prompt = "The answer to your question:\n\n" + work.Comment + "\n\nGo on with the task."
		err = a.resume(ctx, &req, work.Asked, brief)
	case task.MendWork:
		job, err := a.jobOf(ctx, work.Failed)
		req.Prompt = fmt.Sprintf("Your work is committed, but %s. It was run twice. The end of its output:\n\n<log>\n%s\n</log>\n\n"+
			"Fix the cause, and do not weaken the check. Your result replaces the earlier one, so let it describe all the work.",
			job.Outcome.V.Reason.Text, job.Outcome.V.Output)
		return req, errors.Join(err, a.resume(ctx, &req, work.Failed, brief))
	}
	return req, err
}

// resume goes on in the session of an earlier run. Another provider is told how that began and ended.
func (a *attempt) resume(ctx context.Context, req *agentkit.Request, id api.RunID, brief string) error {
	earlier, err := a.Store.Run(ctx, id)
	req.History = []agentkit.Message{{FromUser: true, Text: brief}, {Text: earlier.Answer}}
	if earlier.Provider == a.Run.Provider {
		req.Session = agentkit.Session{ID: earlier.Session, Counted: earlier.Counted.V}
	}
	return err
}

// brief is task.md, followed by everything else that a new session has to know.
func (a *attempt) brief(ctx context.Context) (string, error) {
	text, readErr := os.ReadFile(a.file("task.md"))
	background, planErr := a.Store.PlanContext(ctx, a.task.Plan)
	jobs, jobsErr := a.Store.Jobs(ctx, a.task.ID)
	work, brief := a.job.Work.V, strings.TrimSpace(string(text))
	add := func(title, body string) {
		if body = strings.TrimSpace(body); body != "" {
			brief += "\n\n## " + title + "\n\n" + body
		}
	}
	add("Background", background)
	if a.task.Check == a.batch.Check {
		add("The repository's check", a.task.Check)
	}
	for _, earlier := range jobs {
		if said := earlier.Work.V; said.Failed == 0 && said.Comment != work.Comment {
			add("The user said earlier", said.Question+"\n"+said.Comment)
		}
	}
	switch work.Kind {
	case task.ContinueWork:
		add("Your earlier work has been sent back", fmt.Sprintf("It is in the worktree: see `git diff %.12s`. "+
			"Your result replaces the earlier one, so let it describe all the work. Keep what is there, and do this:\n\n%s", a.task.Base, work.Comment))
	case task.FreshWork, task.MendWork:
		add("The user said", work.Question+"\n"+work.Comment)
	}
	failure, err := a.lastFailure(ctx)
	add("The last attempt failed", failure)
	return a.Prompt(store.Request{Text: brief, Files: a.Request.Files}), errors.Join(readErr, planErr, jobsErr, err)
}

// lastFailure is the tail of the log of the run that this one retries.
func (a *attempt) lastFailure(ctx context.Context) (string, error) {
	if a.job.Work.V.Failed == 0 || a.job.Work.V.Kind == task.MendWork {
		return "", nil
	}
	run, err := a.Store.Run(ctx, a.job.Work.V.Failed)
	if err != nil || run.State != api.Failed {
		return "", err
	}
	job, jobErr := a.Store.Job(ctx, run.Thread)
	runs := []api.RunID{run.ID}
	if job.Work.V.Kind == task.MendWork {
		runs = []api.RunID{job.Work.V.Failed, run.ID}
	}
	log, err := a.Activity(ctx, runs)
	reason := cmp.Or(job.Outcome.V.Reason.Text, run.Reason)
	if !a.job.Work.V.Keeps() {
		reason += ". None of its work is in this worktree"
	}
	return fmt.Sprintf("Why: %s.\n\n<log>\n%s\n%s\n</log>", reason, log, job.Outcome.V.Output), errors.Join(jobErr, err)
}
