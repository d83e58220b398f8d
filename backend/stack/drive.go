package stack

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"eki/backend/api"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// How long the end of a restack is kept for a client that was watching. One that comes later has it worked out again.
const reportLife = 10 * time.Minute

// Stacks sees restacks to their end, whether or not anybody watches.
type Stacks struct {
	*taskflow.Flow
	restacks sync.Map // a request's token to its *restack
}

// restack is how far one request has got. What it needs to go on after a restart is in the store.
type restack struct {
	sync.Mutex
	progress     api.Progress // Did is what the client has yet to be told
	err          error
	stored, over bool
}

func (s *Stacks) lock(token string, wait api.RunID) *restack {
	found, _ := s.restacks.LoadOrStore(token, &restack{progress: api.Progress{Wait: wait}})
	r := found.(*restack)
	r.Lock()
	return r
}

// Refresh starts to bring tasks of one repository up to date. Sent again, it says how far that has got.
func (s *Stacks) Refresh(ctx context.Context, how api.Refresh) (api.Progress, error) {
	if len(how.Tasks) == 0 || how.Token == "" {
		return api.Progress{}, api.Refuse("a refresh needs a task and a token")
	}
	r := s.lock(how.Token, 0)
	defer r.Unlock()
	err := s.advance(context.WithoutCancel(ctx), r, how)
	progress := r.progress
	r.progress.Did = nil
	return progress, errors.Join(r.err, err)
}

// Drive takes the next step of each restack whose check has ended. The engine calls it after every change.
func (s *Stacks) Drive(ctx context.Context) error {
	pending, err := s.Store.Restacks(ctx)
	for _, stored := range pending {
		r := s.lock(stored.Request.V.Token, stored.Wait)
		r.stored = true
		err = errors.Join(err, s.advance(ctx, r, stored.Request.V)) // one that fails holds up no other
		r.Unlock()
	}
	return err
}

func (s *Stacks) advance(ctx context.Context, r *restack, how api.Refresh) error {
	if !r.over && r.progress.Wait != 0 {
		check, err := s.Store.Run(ctx, r.progress.Wait)
		if err != nil || !check.State.Ended() {
			return err
		}
		// By now the user may have left, and be in the middle of an edit.
		r.over, how.Edits = check.State == api.Cancelled, false
	}
	if !r.over {
		did := r.progress.Did
		var rest []task.Task
		r.progress, rest, r.err = s.climb(ctx, how)
		r.progress.Did = append(did, r.progress.Did...)
		if r.over = r.err != nil || r.progress.Wait == 0; !r.over {
			r.stored, r.progress.Did = true, append(r.progress.Did, fmt.Sprintf("running the check again (run %s)", r.progress.Wait))
			return s.save(ctx, how, r.progress.Wait, rest)
		}
	}
	if time.AfterFunc(reportLife, func() { s.restacks.Delete(how.Token) }); !r.stored {
		return nil
	}
	r.stored = false
	return s.Write(ctx, func(tx *taskflow.Tx) error { return tx.EndRestack(ctx, how.Token) })
}

// save stores the request, and sees to it that the checks still to come will have their secret variables.
func (s *Stacks) save(ctx context.Context, how api.Refresh, wait api.RunID, rest []task.Task) error {
	return s.Write(ctx, func(tx *taskflow.Tx) error {
		for _, t := range rest {
			if !t.Editable() {
				continue
			}
			batch, err := tx.Batch(ctx, t.Batch)
			if err == nil {
				_, err = s.Offer(batch, how.Env)
			}
			if err == nil {
				_, err = tx.Supply(ctx, t.Batch)
			}
			if err != nil {
				return err
			}
		}
		return tx.SaveRestack(ctx, how, wait)
	})
}
