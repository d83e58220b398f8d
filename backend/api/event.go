package api

import "time"

// EventKind names what an event says.
type EventKind string

// Text holds the content of all but stdout, stderr and end.
const (
	StateEvent    EventKind = "state" // the new state
	RouteEvent    EventKind = "route" // the chain that chose the provider
	WaitingEvent  EventKind = "waiting"
	TextEvent     EventKind = "text"    // the next piece of the reply
	DiscardEvent  EventKind = "discard" // the unfinished reply so far is superseded
	ThinkingEvent EventKind = "thinking"
	ToolEvent     EventKind = "tool"
	UsageEvent    EventKind = "usage"
	NoteEvent     EventKind = "note"
	StdoutEvent   EventKind = "stdout"
	StderrEvent   EventKind = "stderr"
	EndEvent      EventKind = "end" // closes a stream, and is not stored
)

// Event is one thing that happened in a run. On the socket it is a line of JSON,
// followed by Size raw bytes.
type Event struct {
	Run     RunID     `json:"run"`
	Seq     int64     `json:"seq"` // counts from 1 in each run; 0 if it is not stored
	Attempt int       `json:"attempt"`
	At      time.Time `json:"at"`
	Kind    EventKind `json:"kind"`
	Text    string    `json:"text,omitempty"`

	// Output stays in the run's stdout or stderr file; these say where.
	Start int64 `json:"start,omitempty"`
	Size  int64 `json:"size,omitempty"`
	// Data is one piece of that output, valid until the follower's callback returns.
	Data []byte `json:"-"`

	Ended *Run `json:"ended,omitempty"` // set on an end event
}
