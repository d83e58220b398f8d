package worker

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
)

const (
	// A line is committed at once; only a flood is batched, down to one commit each interval.
	commitInterval = 50 * time.Millisecond
	commitBurst    = 200

	maxMergedText = 16 << 10
	maxLine       = 2 << 10 // of a tool's or a note's text
	// Past this an attempt's events leave out streamed text. The answer is still stored whole.
	maxStreamedText = 8 << 20
)

// recorder stores an attempt's events in batches, so that a busy database never holds up the work.
type recorder struct {
	// Close returns once everything is stored.
	Close func() error

	mu       sync.Mutex
	batch    store.Batch
	streamed int

	wake    chan struct{}
	closing chan struct{}
}

// startRecorder calls failed if events can no longer be stored.
func startRecorder(db *store.Store, id store.Attempt, failed func()) *recorder {
	r := &recorder{wake: make(chan struct{}, 1), closing: make(chan struct{})}
	result := make(chan error, 1)
	r.Close = sync.OnceValue(func() error {
		close(r.closing)
		return <-result
	})
	go func() {
		err := r.commitUntilClosed(db, id)
		if err != nil {
			failed()
		}
		result <- err
	}()
	return r
}

func (r *recorder) commitUntilClosed(db *store.Store, id store.Attempt) error {
	var paidUntil time.Time
	for {
		select {
		case <-r.closing:
			return r.commit(db, id)
		case <-r.wake:
		}
		if err := r.commit(db, id); err != nil {
			return err
		}
		paidUntil = time.Now().Add(max(0, time.Until(paidUntil)) + commitInterval)
		select {
		case <-r.closing:
		case <-time.After(time.Until(paidUntil) - commitBurst*commitInterval):
		}
	}
}

func (r *recorder) commit(db *store.Store, id store.Attempt) error {
	r.mu.Lock()
	batch := r.batch
	r.batch = store.Batch{}
	r.mu.Unlock()
	if len(batch.Events) == 0 && batch.Recorded == 0 {
		return nil
	}
	ctx := context.Background()
	err := persist(func() error {
		return db.WriteLightly(ctx, func(tx *store.Tx) error { return tx.Record(ctx, id, batch) })
	})
	if batch.Session != nil {
		proc.KillPoint("after-session")
	}
	return err
}

func (r *recorder) change(change func()) {
	r.mu.Lock()
	change()
	r.mu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Add records one of eki's own events.
func (r *recorder) Add(event api.Event) { r.change(func() { r.append(event) }) }

// AddFromAgent records an agent's event, and counts it so that a replay can skip it.
func (r *recorder) AddFromAgent(event agentkit.Event) {
	if event.Kind == agentkit.SessionEvent {
		proc.KillPoint("before-session")
	}
	r.change(func() {
		r.batch.Recorded++
		switch event.Kind {
		case agentkit.SessionEvent:
			r.batch.Session = &event.Session
		case agentkit.WindowsEvent:
			r.batch.Windows = append(r.batch.Windows, event.Windows...)
		case agentkit.UsageEvent:
			r.addUsage(event.Usage)
		case agentkit.TextEvent, agentkit.ThinkingEvent:
			r.addText(api.EventKind(event.Kind), event.Text)
		default:
			r.append(api.Event{Kind: api.EventKind(event.Kind), Text: clip(event.Text, maxLine)})
		}
	})
}

func (r *recorder) addUsage(usage agentkit.Usage) {
	r.batch.Usage = r.batch.Usage.Plus(usage)
	r.append(api.Event{Kind: api.UsageEvent, Text: fmt.Sprintf("%d in, %d out, $%.4f", usage.InputTokens, usage.OutputTokens, usage.USD)})
}

func (r *recorder) addText(kind api.EventKind, text string) {
	before := r.streamed
	r.streamed += len(text)
	switch {
	case text == "":
	case r.streamed <= maxStreamedText:
		r.append(api.Event{Kind: kind, Text: text})
	case before <= maxStreamedText:
		r.append(api.Event{Kind: api.NoteEvent, Text: "too much text to stream; the answer will come whole at the end"})
	}
}

// append merges an event into the one before it where that changes nothing for a follower.
func (r *recorder) append(event api.Event) {
	if n := len(r.batch.Events); n > 0 && r.batch.Events[n-1].Kind == event.Kind {
		last := &r.batch.Events[n-1]
		streams := event.Kind == api.TextEvent || event.Kind == api.ThinkingEvent
		if event.Size > 0 || streams && len(last.Text) < maxMergedText {
			last.Size += event.Size
			last.Text += event.Text
			return
		}
	}
	r.batch.Events = append(r.batch.Events, event)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
