package api

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// Cursor is a follower's place in a run's events.
type Cursor struct {
	After int64 `json:"after"` // the last event seen whole
	Quiet bool  `json:"quiet"` // send only what the run waits for, and its end
}

// Follow calls handle with each event of a run, once and in order, through engine restarts and
// hand-offs, and returns the last run of the chain when it has ended.
func (c *Client) Follow(ctx context.Context, id RunID, handle func(Event) error) (Run, error) {
	return (&follower{client: c, id: id, handle: handle}).follow(ctx)
}

// Wait is Follow with only the events that say what the run is waiting for.
func (c *Client) Wait(ctx context.Context, id RunID, handle func(Event) error) (Run, error) {
	return (&follower{client: c, id: id, handle: handle, cursor: Cursor{Quiet: true}}).follow(ctx)
}

type follower struct {
	client    *Client
	id        RunID
	handle    func(Event) error
	cursor    Cursor
	delivered int64 // bytes of the next event's output that were handled before a reconnect
	failure   error // from handle
}

func (f *follower) follow(ctx context.Context) (Run, error) {
	for {
		resp, err := f.client.open(ctx, http.MethodGet, "/runs/"+f.id.String()+"/events", f.cursor)
		if err != nil {
			return Run{}, err
		}
		ended := f.read(bufio.NewReaderSize(resp.Body, 64<<10))
		resp.Body.Close()
		switch {
		case f.failure != nil:
			return Run{}, f.failure
		case ended == nil:
			// Keeps a stream that always breaks from spinning.
			time.Sleep(10 * time.Millisecond)
		case ended.State == HandedOff:
			f.id, f.cursor.After = ended.Next, 0
		default:
			return *ended, nil
		}
	}
}

// read handles events until the run ends, or returns nil if the stream breaks first.
func (f *follower) read(stream *bufio.Reader) *Run {
	for f.failure == nil {
		var event Event
		line, err := stream.ReadBytes('\n')
		if err != nil {
			return nil
		}
		if f.failure = json.Unmarshal(line, &event); f.failure != nil || event.Kind == EndEvent {
			return event.Ended
		}
		if event.Size == 0 {
			f.failure = f.handle(event)
		} else if !f.readOutput(stream, event) {
			return nil
		}
		f.cursor.After = max(f.cursor.After, event.Seq)
	}
	return nil
}

func (f *follower) readOutput(stream *bufio.Reader, event Event) (whole bool) {
	if _, err := io.CopyN(io.Discard, stream, f.delivered); err != nil {
		return false
	}
	piece := make([]byte, min(event.Size, 256<<10))
	for f.delivered < event.Size {
		n, err := stream.Read(piece[:min(event.Size-f.delivered, int64(len(piece)))])
		event.Data = piece[:n]
		f.delivered += int64(n)
		if f.failure = f.handle(event); f.failure != nil || err != nil {
			return false
		}
	}
	f.delivered = 0
	return true
}

// Watch calls changed at once, and again whenever a run, a task or the status may have changed.
// Changes that come while it is busy are merged. It returns when the engine goes away or ctx ends.
func (c *Client) Watch(ctx context.Context, changed func()) error {
	resp, err := c.open(ctx, http.MethodGet, "/changes", Empty{})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	signals := make([]byte, 4096)
	for {
		if _, err := resp.Body.Read(signals); err != nil {
			return err
		}
		changed()
	}
}
