package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"eki/backend/api"
	"eki/backend/engine"
)

const (
	eventPage = 256
	// How often sensors are read while a client watches.
	senseInterval = 10 * time.Second
)

// serveChanges sends a newline now, and after each change.
func serveChanges(e *engine.Engine) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := decode[api.Empty](w, r); err != nil {
			reply(w, nil, err)
			return
		}
		sub := e.Subscribe(r.Context(), 0)
		sense := time.NewTicker(senseInterval)
		defer sense.Stop()
		for changed := true; ; {
			if changed {
				_, _ = io.WriteString(w, "\n") // a client that has left ends the context
				_ = http.NewResponseController(w).Flush()
			}
			select {
			case <-r.Context().Done():
				return
			case <-sub.C:
				changed = true
			case <-sense.C:
				changed = false
				e.Scheduler.Sense()
			}
		}
	}
}

// serveEvents sends a run's events after the client's cursor, until the run ends.
func serveEvents(e *engine.Engine) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		stream := &eventStream{engine: e, w: w}
		var err error
		if stream.id, err = runID(r); err == nil {
			stream.cursor, err = decode[api.Cursor](w, r)
		}
		if err == nil {
			err = stream.follow(r.Context())
		}
		// Once the stream has begun, the client meets the error when it reconnects.
		if err != nil && !stream.begun {
			reply(w, nil, err)
		}
	}
}

type eventStream struct {
	engine  *engine.Engine
	w       http.ResponseWriter
	id      api.RunID
	cursor  api.Cursor
	waiting string // as last sent
	begun   bool
}

func (s *eventStream) follow(ctx context.Context) error {
	sub := s.engine.Subscribe(ctx, s.id)
	for {
		// The run is read before its events, so that an end is never sent ahead of one.
		run, err := s.engine.Store.Run(ctx, s.id)
		if err != nil {
			return err
		}
		sub.Everything.Store(run.State == api.Queued)
		explained, err := s.engine.Scheduler.Explain(ctx, run)
		if err != nil {
			return err
		}
		if err := s.catchUp(ctx, explained[0], run.LastSeq); err != nil || run.State.Ended() {
			return err
		}
		s.begun = true
		if err := http.NewResponseController(s.w).Flush(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-sub.C:
		}
	}
}

func (s *eventStream) catchUp(ctx context.Context, run api.Run, last int64) error {
	for !s.cursor.Quiet && s.cursor.After < last {
		events, err := s.engine.Store.Events(ctx, s.id, s.cursor.After, int(min(eventPage, last-s.cursor.After)))
		if err != nil {
			return err
		}
		if len(events) == 0 {
			break
		}
		for _, event := range events {
			if err := s.send(event); err != nil {
				return err
			}
			s.cursor.After = event.Seq
		}
	}
	sent := s.waiting
	s.waiting = run.Waiting
	switch {
	case run.State.Ended():
		return s.send(api.Event{Run: s.id, Kind: api.EndEvent, At: time.Now(), Ended: &run})
	case run.Waiting != sent && run.Waiting != "":
		return s.send(api.Event{Run: s.id, Kind: api.WaitingEvent, At: time.Now(), Text: run.Waiting})
	}
	return nil
}

func (s *eventStream) send(event api.Event) error {
	s.begun = true
	if event.Size == 0 {
		return json.NewEncoder(s.w).Encode(event)
	}
	path := s.engine.Home.OutputFile(s.id, event.Kind)
	if info, err := os.Stat(path); err != nil || info.Size() < event.Start+event.Size {
		event.Text = fmt.Sprintf("%d bytes of %s are no longer on disk", event.Size, event.Kind)
		event.Kind, event.Start, event.Size = api.NoteEvent, 0, 0
		return s.send(event)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.NewEncoder(s.w).Encode(event); err != nil {
		return err
	}
	_, err = io.Copy(s.w, io.NewSectionReader(file, event.Start, event.Size))
	return err
}
