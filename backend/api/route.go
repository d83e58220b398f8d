package api

import (
	"slices"
	"time"
)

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

// Decider says what settled a request's kind.
type Decider string

// ByDefault means that nothing was sure: the needs are then preferred, not required.
const (
	ByRule    Decider = "rule"
	ByModel   Decider = "model"
	ByDefault Decider = "default"
)

// Intent is what a request asks for. It is read once, when the request is queued.
type Intent struct {
	Kind      Kind    `json:"kind"`
	Needs     []Need  `json:"needs"`
	DecidedBy Decider `json:"decided_by"`
	Reason    string  `json:"reason"` // such as "names a path"
}

// Has reports whether the request has the given need.
func (i Intent) Has(need Need) bool { return slices.Contains(i.Needs, need) }

// Route is where a request goes now. Exactly one of Provider, Waiting and Refusal is set.
type Route struct {
	Intent
	Provider string    `json:"provider"`
	Why      string    `json:"why"`
	Waiting  string    `json:"waiting,omitempty"`
	Until    time.Time `json:"until,omitzero"`    // when a waiting request is worth routing again
	Refusal  string    `json:"refusal,omitempty"` // nothing could ever take it: the cause and the next step
	Layers   []string  `json:"layers,omitempty"`  // each layer's reasoning, a line each
	Likeness string    `json:"-"`                 // equal for requests that routing cannot tell apart
}

// Remembered is where `eki retry --to` sent a request, and so where close ones go.
type Remembered struct {
	Gist     string `json:"gist,omitempty"` // see route.Gist
	Provider string `json:"provider"`
	Run      RunID  `json:"run"` // the one that was retried
}

// Forgotten counts the remembered routes that were dropped.
type Forgotten struct {
	Routes int `json:"forgotten"`
}
