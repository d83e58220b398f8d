package submit

import (
	"cmp"
	"context"
	"os"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
)

// Retry queues an ask or a command again under its own id, with the caller's environment as it is now.
// A run that is done stays so: its request is queued as a new run.
func (s *Submitter) Retry(ctx context.Context, run store.Run, retry api.Retry) (api.Receipt, error) {
	// The engine may have died between the commit and the reply, and the run have ended since.
	if sent, err := s.Store.RunWithToken(ctx, retry.Token); sent != 0 || err != nil {
		return api.Receipt{ID: sent}, err
	}
	if run.State == api.Running {
		return api.Receipt{}, api.Refuse("run %s is running; `eki cancel %[1]s` stops it", run.ID)
	}
	d, err := s.redraft(ctx, run, retry)
	if err != nil {
		return api.Receipt{}, err
	}
	// Before the run is queued, because a retry that is sent again stops at its token.
	if err := s.remember(ctx, run.ID, d.Request, retry.To); err != nil {
		return api.Receipt{}, err
	}
	if run.State == api.Done {
		return s.Enqueue(ctx, d)
	}
	err = s.withSecrets(d.Secrets, func(name string) (bool, error) {
		d.Run.Secrets = name
		_, err := s.Store.UpdateLatest(ctx, run.ID, func(tx *store.Tx, now *store.Run) error {
			if now.LastSeq != run.LastSeq {
				return api.Refuse("run %s has just moved on; `eki show %[1]s` says where to", run.ID)
			}
			return d.requeue(ctx, tx, now)
		})
		return true, err
	})
	proc.KillPoint("retried")
	if err == nil && run.Secrets != "" {
		os.Remove(s.Home.SecretsFile(run.Secrets))
	}
	return api.Receipt{ID: run.ID, Withheld: d.Request.Withheld}, err
}

func (d *Draft) requeue(ctx context.Context, tx *store.Tx, run *store.Run) error {
	if run.State == api.Queued && run.Type == api.AskRun {
		if err := tx.ForgetLimits(ctx); err != nil {
			return err
		}
	}
	run.Secrets, run.Demand, run.Branch, run.Strikes, run.Answer = d.Run.Secrets, d.Run.Demand, d.Run.Branch, 0, ""
	run.Requeue()
	if err := tx.SaveRequest(ctx, run.ID, d.Request); err != nil {
		return err
	}
	return tx.SaveToken(ctx, run.ID, d.Run.Token)
}

func (s *Submitter) redraft(ctx context.Context, run store.Run, retry api.Retry) (*Draft, error) {
	request, err := s.Store.Request(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	d, err := s.NewDraft(run.Successor(), request, retry.Env)
	if err != nil {
		return nil, err
	}
	d.Run.Token = retry.Token
	if run.Type == api.CommandRun {
		if retry.To != "" {
			return nil, api.Refuse("run %s is a plain command, which has no provider; leave out --to", run.ID)
		}
		d.Run.Why = run.Why
		return d, nil
	}
	if run.State == api.Done {
		// Asked afresh: the first answer is not part of the new run's conversation.
		d.Request.Earlier, d.Request.Replaces = nil, append(d.Request.Replaces, run.ID)
	}
	// It will be sent the whole conversation, which may have become local since.
	last, err := s.lastInThread(ctx, api.Submission{Thread: run.Thread})
	if err != nil {
		return nil, err
	}
	demand := &d.Run.Demand.V
	demand.To, demand.Local = cmp.Or(retry.To, demand.To), (demand.Local || last.Demand.V.Local) && !d.liftsLocal(retry.To)
	if demand.Remembered.Provider != "" { // it may have been forgotten since
		if demand.Remembered, err = s.memory.recall(ctx, s.Store, request.Text); err != nil {
			return nil, err
		}
	}
	demand.TooSmall, demand.Failed, demand.Avoid = nil, nil, nil
	_, d.Run.Branch = s.workplace(ctx, run.Dir, retry.Env)
	return d, s.Admit(ctx, d)
}
