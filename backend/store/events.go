package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"eki/agentkit"
	"eki/backend/api"
)

// Batch is what a worker has to report since its last commit.
type Batch struct {
	Events   []api.Event
	Recorded int // how many agent events it stands for
	Session  *agentkit.Session
	Usage    agentkit.Usage
	Windows  []agentkit.Window
}

// Record stores a batch, or returns ErrStale if its attempt is not the live one.
func (tx *Tx) Record(ctx context.Context, attempt Attempt, batch Batch) error {
	run, err := get[struct {
		LastSeq  int64        `json:"last_seq"`
		Provider string       `json:"provider"`
		Target   JSON[Target] `json:"target"`
	}](ctx, tx.Reader, `UPDATE runs SET last_seq = last_seq + ?, recorded = recorded + ?,
		input_tokens = input_tokens + ?, output_tokens = output_tokens + ?, usd = usd + ?
		WHERE id = ? AND attempt = ? AND state = 'running' RETURNING last_seq, provider, target`,
		len(batch.Events), batch.Recorded, batch.Usage.InputTokens, batch.Usage.OutputTokens, batch.Usage.USD, attempt.Run, attempt.Number)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrStale
	}
	if err == nil && batch.Session != nil {
		err = tx.exec(ctx, `UPDATE runs SET session = ?, counted = ? WHERE id = ?`,
			batch.Session.ID, JSON[agentkit.Usage]{batch.Session.Counted}, attempt.Run)
	}
	if err == nil && run.Target.V.Cost == api.MeteredCost {
		err = tx.spend(ctx, run.Provider, batch.Usage.USD)
	}
	if err == nil {
		err = tx.SaveWindows(ctx, run.Provider, batch.Windows)
	}
	if err != nil {
		return err
	}
	tx.changes = append(tx.changes, Change{Run: attempt.Run, Minor: len(batch.Windows) == 0})
	return tx.addEvents(ctx, attempt, run.LastSeq-int64(len(batch.Events)), batch.Events)
}

func (tx *Tx) addEvents(ctx context.Context, attempt Attempt, after int64, events []api.Event) error {
	now := time.Now()
	for i, event := range events {
		err := tx.exec(ctx, `INSERT INTO events (run, seq, attempt, at, kind, start, size, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			attempt.Run, after+int64(i)+1, attempt.Number, now, event.Kind, event.Start, event.Size, event.Text)
		if err != nil {
			return err
		}
	}
	return nil
}

// Events returns up to limit of a run's events after the given one.
func (r Reader) Events(ctx context.Context, id api.RunID, after int64, limit int) ([]api.Event, error) {
	return list[api.Event](ctx, r, `SELECT * FROM events WHERE run = ? AND seq > ? ORDER BY seq LIMIT ?`, id, after, limit)
}

// Activity returns the last of what an agent said and did in a run, oldest first.
func (r Reader) Activity(ctx context.Context, id api.RunID, limit int) ([]api.Event, error) {
	events, err := list[api.Event](ctx, r, `SELECT * FROM events WHERE run = ? AND kind IN ('text', 'tool') ORDER BY seq DESC LIMIT ?`, id, limit)
	slices.Reverse(events)
	return events, err
}

// HasNote reports whether a run has already said this.
func (r Reader) HasNote(ctx context.Context, id api.RunID, text string) (bool, error) {
	return get[bool](ctx, r, `SELECT EXISTS (SELECT 1 FROM events WHERE run = ? AND kind = 'note' AND text = ?)`, id, text)
}

// OutputRecorded returns how much of a run's stdout or stderr its events cover.
func (r Reader) OutputRecorded(ctx context.Context, id api.RunID, stream api.EventKind) (int64, error) {
	return get[int64](ctx, r, `SELECT coalesce(max(start + size), 0) FROM events WHERE run = ? AND kind = ?`, id, stream)
}

// ForgetOutput deletes the events that point into a command's output files.
func (tx *Tx) ForgetOutput(ctx context.Context, id api.RunID) error {
	return tx.exec(ctx, `DELETE FROM events WHERE run = ? AND kind IN (?, ?)`, id, api.StdoutEvent, api.StderrEvent)
}
