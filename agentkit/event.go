package agentkit

import "time"

// EventKind names what happened in a turn.
type EventKind string

// The comment on each kind names the fields it sets.
const (
	SessionEvent  EventKind = "session"  // Session
	TextEvent     EventKind = "text"     // Text: the next piece of the reply
	DiscardEvent  EventKind = "discard"  // the unfinished reply so far is superseded
	ThinkingEvent EventKind = "thinking" // Text
	ToolEvent     EventKind = "tool"     // Text: one line, such as "Bash: go test ./..."
	UsageEvent    EventKind = "usage"    // Usage: spent since the last such event
	WindowsEvent  EventKind = "windows"  // Windows
	NoteEvent     EventKind = "note"     // Text: a retry, a denied tool, a fresh session
)

// Event is one thing that happened in a turn.
type Event struct {
	Kind    EventKind
	Text    string
	Session Session
	Usage   Usage
	Windows []Window
}

// Session identifies a conversation that a program keeps.
type Session struct {
	ID string `json:"id"`
	// Counted is the program's own running total, which it carries across resumes.
	Counted Usage `json:"counted"`
}

// Usage counts tokens and, where the agent reports them, dollars.
type Usage struct {
	InputTokens  int64   `json:"input_tokens"`
	OutputTokens int64   `json:"output_tokens"`
	USD          float64 `json:"usd"`
}

// Window is a reading of one subscription limit.
type Window struct {
	Name     string    `json:"name"` // five_hour, seven_day, ...
	Used     float64   `json:"used"` // 0 to 1
	ResetsAt time.Time `json:"resets_at"`
	Overage  bool      `json:"overage,omitempty"` // work past the limit is being billed
}

// End says how a turn ended.
type End string

// Limited, Offline and LoggedOut are the provider's condition, not the request's fault.
const (
	Done        End = "done"
	Failed      End = "failed"
	Interrupted End = "interrupted" // killed or cut off before a result
	OverBudget  End = "over_budget"
	TooLong     End = "too_long" // the input does not fit the model's context
	Limited     End = "limited"
	Offline     End = "offline"
	LoggedOut   End = "logged_out"
)

// Result is the outcome of a turn.
type Result struct {
	End      End       `json:"end"`
	Answer   string    `json:"answer,omitempty"`
	Reason   string    `json:"reason,omitempty"`   // unless Done: the cause and the next step
	ResetsAt time.Time `json:"resets_at,omitzero"` // Limited: zero when unknown
}
