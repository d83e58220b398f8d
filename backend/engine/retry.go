package engine

import (
	"cmp"
	"context"
	"errors"
	"os"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
)

// Retry queues a run again under its own id, with the caller's environment as it is now.
// A run that is done stays so: its request is queued as a new run.
func (e *Engine) Retry(ctx context.Context, id api.RunID, retry api.Retry) (api.Receipt, error) {
	run, err := e.Store.Latest(ctx, id)
	if err != nil {
		return api.Receipt{}, err
	}
	if run.Type == api.TaskRun {
		return e.retryTaskRun(ctx, run, retry)
	}
	// The engine may have died between the commit and the reply, and the run have ended since.
	if sent, err := e.Store.RunWithToken(ctx, retry.Token); sent != 0 || err != nil {
		return api.Receipt{ID: sent}, err
	}
	if run.State == api.Running {
		return api.Receipt{}, api.Refuse("run %s is running; `eki cancel %[1]s` stops it", run.ID)
	}
	p, err := e.settings()
	if err != nil {
		return api.Receipt{}, err
	}
	d, err := e.redraft(ctx, p, run, retry)
	if err != nil {
		return api.Receipt{}, err
	}
	if run.State == api.Done {
		return e.enqueue(ctx, p, d)
	}
	err = e.withSecrets(d.secrets, func(name string) (bool, error) {
		_, err := e.changeLatest(ctx, run.ID, func(tx *store.Tx, now *store.Run) error {
			if now.LastSeq != run.LastSeq {
				return api.Refuse("run %s has just moved on; `eki show %[1]s` says where to", run.ID)
			}
			if now.State == api.Queued && now.Type == api.AskRun {
				if err := tx.ForgetLimits(ctx); err != nil {
					return err
				}
			}
			now.Secrets, now.Demand, now.Branch, now.Strikes = name, d.run.Demand, d.run.Branch, 0
			now.Answer = ""
			now.Requeue()
			return errors.Join(tx.SaveRequest(ctx, now.ID, d.request), tx.SaveToken(ctx, now.ID, retry.Token))
		})
		return true, err
	})
	proc.KillPoint("retried")
	if err == nil && run.Secrets != "" {
		os.Remove(e.Home.SecretsFile(run.Secrets))
	}
	return api.Receipt{ID: run.ID, Withheld: d.request.Withheld}, err
}

func (e *Engine) redraft(ctx context.Context, p *pass, run store.Run, retry api.Retry) (d draft, err error) {
	d = draft{run: run.Successor()}
	d.run.Token = retry.Token
	if d.request, err = e.Store.Request(ctx, run.ID); err != nil {
		return d, err
	}
	if err := d.takeEnv(retry.Env); err != nil {
		return d, err
	}
	if run.Type == api.CommandRun {
		if retry.To != "" {
			return d, api.Refuse("run %s is a plain command, which has no provider; leave out --to", run.ID)
		}
		d.run.Why = run.Why
		return d, nil
	}
	if run.State == api.Done {
		// Asked afresh: the first answer is not part of the new run's conversation.
		d.request.Earlier, d.request.Replaces = nil, append(d.request.Replaces, run.ID)
	}
	// It will be sent the whole conversation, which may have become local since.
	last, err := e.lastInThread(ctx, api.Submission{Thread: run.Thread})
	if err != nil {
		return d, err
	}
	demand := &d.run.Demand.V
	demand.Local = demand.Local || last.Demand.V.Local
	demand.To, demand.Local = cmp.Or(retry.To, demand.To), demand.Local && !e.liftsLocal(p, d.request.Env, retry.To)
	demand.TooSmall, demand.Failed, demand.Avoid = nil, nil, nil
	_, d.run.Branch = e.workplace(ctx, run.Dir, retry.Env)
	return d, e.admit(ctx, p, &d)
}
