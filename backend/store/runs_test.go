package store

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"eki/backend/api"
	"eki/backend/config"
)

func emptyStore(t *testing.T) *Store {
	s, err := Prepare(t.Context(), config.Home(t.TempDir()), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestOnlyTheLiveAttemptWritesAndDoneIsFinal(t *testing.T) {
	s, ctx := emptyStore(t), t.Context()
	steps := map[string]func(*Run){
		"claim": (*Run).Claim, "requeue": (*Run).Requeue,
		"interrupt": func(r *Run) { r.End(api.Interrupted, "") },
		"finish":    func(r *Run) { r.End(api.Done, "") },
		"fail":      func(r *Run) { r.End(api.Failed, "") },
	}
	rapid.Check(t, func(t *rapid.T) {
		run := Run{Type: api.AskRun, Lane: AskLane}
		if err := s.WriteLightly(ctx, func(tx *Tx) error { return tx.Enqueue(ctx, &run, Request{}) }); err != nil {
			t.Fatal(err)
		}
		for _, step := range rapid.SliceOfN(rapid.SampledFrom([]string{"claim", "requeue", "interrupt", "finish", "fail"}), 1, 8).Draw(t, "steps") {
			before := run
			// An illegal step is refused, which the checks below then see as no change.
			_ = s.WriteLightly(ctx, func(tx *Tx) error {
				_, err := tx.Update(ctx, run.ID, func(r *Run) error { steps[step](r); return nil })
				return err
			})
			run, _ = s.Run(ctx, run.ID)
			if before.State == api.Done && run.State != api.Done || run.State == api.Done && before.State == api.Queued {
				t.Fatalf("%s took the run from %s to %s", step, before.State, run.State)
			}
			number := rapid.IntRange(0, run.Attempt+1).Draw(t, "attempt")
			err := s.WriteLightly(ctx, func(tx *Tx) error {
				return tx.Record(ctx, Attempt{run.ID, number}, Batch{Events: []api.Event{{Kind: api.TextEvent}}})
			})
			if live := run.State == api.Running && number == run.Attempt; live != (err == nil) || !live && !errors.Is(err, ErrStale) {
				t.Fatalf("attempt %d of a run %s in attempt %d got %v", number, run.State, run.Attempt, err)
			}
		}
		run, _ = s.Run(ctx, run.ID)
		if events, _ := s.Events(ctx, run.ID, 0, -1); int64(len(events)) != run.LastSeq || events[len(events)-1].Seq != run.LastSeq {
			t.Fatalf("%d events up to number %d", len(events), run.LastSeq)
		}
	})
}

func TestNothingIsWrittenAfterSQLiteHasRolledBack(t *testing.T) {
	s, ctx := emptyStore(t), t.Context()
	err := s.Write(ctx, func(tx *Tx) error {
		return errors.Join(tx.exec(ctx, `UPDATE OR ROLLBACK queue SET paused = NULL`), tx.SetPaused(ctx, true))
	})
	if queue, _ := s.Queue(ctx); err == nil || queue.Paused {
		t.Errorf("the write gave %v, and left %+v", err, queue)
	}
}
