package api

import "time"

// Kind is the sort of work that a request is.
type Kind string

// A request that is code and more is CodeKind.
const (
	ChatKind   Kind = "chat"
	CodeKind   Kind = "code"
	WebKind    Kind = "web"
	VisionKind Kind = "vision"
)

// Need is an ability that a request needs of its provider.
type Need string

// Every request needs text.
const (
	NeedsText   Need = "text"
	NeedsTools  Need = "tools"
	NeedsWeb    Need = "web"
	NeedsVision Need = "vision"
)

// Intent is what a request asks for. It is read once, when the request is queued.
type Intent struct {
	Kind      Kind   `json:"kind"`
	Needs     []Need `json:"needs"`
	DecidedBy string `json:"decided_by"` // rule, model or default
	Reason    string `json:"reason"`     // such as "names a path"
}

// Route is where a request goes now. Exactly one of Provider, Waiting and Refusal is set.
type Route struct {
	Intent
	Provider string    `json:"provider"`
	Why      string    `json:"why"`
	Waiting  string    `json:"waiting,omitempty"`
	Until    time.Time `json:"until,omitzero"`    // when a waiting request is worth routing again
	Refusal  string    `json:"refusal,omitempty"` // nothing could ever take it: the cause and the next step
	Layers   []string  `json:"layers,omitempty"`  // each layer's reasoning, a line each
}
