package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"eki/backend/api"
)

// ErrStale refuses a write from an attempt that is no longer the run's live one.
var ErrStale = errors.New("the attempt has been superseded")

const (
	// What api.Run holds, less the answer.
	listedColumns = `id, type, state, title, dir, thread, background, provider, why, session, next,
		attempt, interruptions, worker_pid, exit_code, input_tokens, output_tokens, usd, created_at, started_at, ended_at, reason`
	// What says why a run waits, besides.
	waitColumns = `lane, not_before, wait, checkout, writes, ` + listedColumns
	// Left out of updates, so that their indexes are not written again.
	fixedColumns    = `id, token, type, title, dir, thread, place, rerun, created_at`
	changingColumns = `state, lane, not_before, checkout, writes, branch, background, secrets, provider, why, wait, session, next,
		attempt, interruptions, strikes, worker, worker_pid, cancelling, last_seq, recorded, exit_code,
		input_tokens, output_tokens, usd, started_at, ended_at, reason, demand, target, counted, checkpoint, turn, answer`
)

// placeholders turns a list of columns into one of named parameters.
func placeholders(columns string) string { return ":" + strings.Join(strings.Fields(columns), " :") }

// Enqueue adds a queued run, and fills in its id.
func (tx *Tx) Enqueue(ctx context.Context, run *Run, request Request) (err error) {
	if run.ID, err = tx.nextRunID(ctx); err != nil {
		return err
	}
	run.Thread, run.Place = cmp.Or(run.Thread, run.ID), cmp.Or(run.Place, run.ID)
	if run.Token == "" {
		run.Token = "run-" + run.ID.String()
	}
	run.CreatedAt = time.Now()
	run.enter(api.Queued)
	const columns = fixedColumns + ", " + changingColumns
	if err := tx.put(ctx, run, `INSERT INTO runs (`+columns+`) VALUES (`+placeholders(columns)+`)`); err != nil {
		return err
	}
	return tx.SaveRequest(ctx, run.ID, request)
}

// nextRunID passes over ids whose folders an earlier database left: they hold another run's files.
func (tx *Tx) nextRunID(ctx context.Context) (api.RunID, error) {
	id, err := get[api.RunID](ctx, tx.Reader, `SELECT coalesce(max(id), 0) + 1 FROM runs`)
	for ; err == nil; id++ {
		if _, missing := os.Lstat(tx.home.RunDir(id)); missing != nil {
			break
		}
	}
	return id, err
}

// Update loads a run, lets change alter it, and stores it if its change of state is legal.
func (tx *Tx) Update(ctx context.Context, id api.RunID, change func(*Run) error) (Run, error) {
	run, err := tx.Run(ctx, id)
	if err != nil {
		return Run{}, err
	}
	from := run.State
	if err := change(&run); err != nil {
		return Run{}, err
	}
	if run.State != from && !legal(from, run.State) {
		return Run{}, fmt.Errorf("run %s cannot go from %s to %s", id, from, run.State)
	}
	if run.State.Ended() && run.Secrets != "" && run.Type != api.TaskRun {
		tx.discard = append(tx.discard, run.Secrets)
		run.Secrets = ""
	}
	err = tx.put(ctx, &run, `UPDATE runs SET (`+changingColumns+`) = (`+placeholders(changingColumns)+`) WHERE id = :id`)
	if err == nil && run.Type == api.TaskRun && run.State != from {
		err = tx.store.OnTaskRun(ctx, tx, run)
	}
	return run, err
}

func (tx *Tx) put(ctx context.Context, run *Run, statement string) error {
	events, after := run.events, run.LastSeq
	run.events, run.LastSeq = nil, after+int64(len(events))
	if err := tx.execNamed(ctx, statement, run); err != nil {
		return err
	}
	tx.changes = append(tx.changes, Change{Run: run.ID})
	return tx.addEvents(ctx, Attempt{run.ID, run.Attempt}, after, events)
}

// Update is Tx.Update in a durable transaction of its own.
func (s *Store) Update(ctx context.Context, id api.RunID, change func(*Run) error) (run Run, err error) {
	err = s.Write(ctx, func(tx *Tx) error {
		run, err = tx.Update(ctx, id, change)
		return err
	})
	return run, err
}

// UpdateLatest alters a run or, if it was handed off, the run that has its request now.
func (s *Store) UpdateLatest(ctx context.Context, id api.RunID, change func(*Tx, *Run) error) (run Run, err error) {
	err = s.Write(ctx, func(tx *Tx) error {
		if run, err = tx.Latest(ctx, id); err != nil {
			return err
		}
		run, err = tx.Update(ctx, run.ID, func(run *Run) error { return change(tx, run) })
		return err
	})
	return run, err
}

// Attempt names one try at a run.
type Attempt struct {
	Run    api.RunID `json:"run"`
	Number int       `json:"number"`
}

// UpdateAttempt is Update for a worker: it returns ErrStale unless the attempt is the live one.
func (tx *Tx) UpdateAttempt(ctx context.Context, attempt Attempt, change func(*Run) error) (Run, error) {
	return tx.Update(ctx, attempt.Run, func(run *Run) error {
		if run.State != api.Running || run.Attempt != attempt.Number {
			return ErrStale
		}
		return change(run)
	})
}

// Successor is a new run of the same request, in the same thread.
func (r *Run) Successor() Run {
	return Run{
		Type: r.Type, Title: r.Title, Dir: r.Dir, Thread: r.Thread, Background: r.Background,
		Lane: r.Lane, Rerun: r.Rerun, Checkout: r.Checkout, Branch: r.Branch, Demand: r.Demand,
	}
}
