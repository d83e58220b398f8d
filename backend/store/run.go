package store

import (
	"math"
	"slices"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/proc"
)

// Lane says what a queued run needs before it starts.
type Lane string

// In the order in which they are served.
const (
	AskLane        Lane = "ask"        // nothing: somebody is waiting for the answer
	NowLane        Lane = "now"        // a slot
	BackgroundLane Lane = "background" // a slot, and room on the machine
)

// held is the NotBefore of a run that only the user can release.
const held = math.MaxInt64

// Run is a run's whole row.
type Run struct {
	api.Run
	Token     string `json:"token"`
	Lane      Lane   `json:"lane"`
	NotBefore int64  `json:"not_before"` // Unix milliseconds; 0 unless parked or held
	Rerun     bool   `json:"rerun"`      // a command that may be repeated
	Secrets   string `json:"secrets"`    // the name of its secrets file, if it has one

	Wait JSON[api.Wait] `json:"wait"` // why it is, or was last, parked or held

	// Place orders a thread. It is the run's id, or that of the first run that its request was handed on from.
	Place api.RunID `json:"place"`

	Checkout string `json:"checkout"` // where an ask may write; empty if it may only read
	Branch   string `json:"branch"`   // what the checkout should have checked out
	Writes   bool   `json:"writes"`   // it needs Checkout to itself

	Demand  JSON[Demand]         `json:"demand"`
	Target  JSON[Target]         `json:"target"`
	Counted JSON[agentkit.Usage] `json:"counted"` // see agentkit.Session

	Worker     proc.Identity `json:"worker"`
	Strikes    int           `json:"strikes"`
	Cancelling bool          `json:"cancelling"`
	LastSeq    int64         `json:"last_seq"`
	Recorded   int           `json:"recorded"` // how many of the attempt's agent events are stored

	Checkpoint JSON[*api.Checkpoint]  `json:"checkpoint"`
	Turn       JSON[*agentkit.Result] `json:"turn"` // a result that is paid for but not yet acted on

	events []api.Event // to be stored with the row
}

// Demand is what routing needs to know of a request.
type Demand struct {
	Intent api.Intent `json:"intent"`
	Bytes  int        `json:"bytes"` // of text, the thread's included
	To     string     `json:"to,omitempty"`
	Local  bool       `json:"local,omitempty"`

	Remembered api.Remembered `json:"remembered,omitzero"`

	// What its turns have shown: see route.Facts.
	TooSmall []string          `json:"too_small,omitempty"`
	Failed   map[string]string `json:"failed,omitempty"`
	Avoid    []string          `json:"avoid,omitempty"`
}

// Target is how the provider of a run's last attempt was reached.
type Target struct {
	Type    agentkit.Type    `json:"type"`
	Cost    api.Cost         `json:"cost"`
	Command string           `json:"command,omitempty"`
	URL     string           `json:"url,omitempty"`
	Model   string           `json:"model,omitempty"`
	Probed  agentkit.Profile `json:"probed,omitzero"`   // a server's own account of its model
	Ceiling float64          `json:"ceiling,omitempty"` // the run's dollars at which a metered turn stops
}

// Can says what the provider can do: nothing, before the first attempt.
func (t Target) Can() agentkit.Capabilities { return t.Type.Can() }

func legal(from, to api.State) bool {
	switch from {
	case api.Queued:
		return slices.Contains([]api.State{api.Running, api.Cancelled, api.Failed, api.HandedOff}, to)
	case api.Running:
		return to != api.HandedOff
	case api.Failed, api.Cancelled, api.Interrupted:
		return to == api.Queued || to == api.Cancelled
	}
	return false
}

// Log adds an event, which is stored with the run.
func (r *Run) Log(kind api.EventKind, text string) {
	r.events = append(r.events, api.Event{Kind: kind, Text: text})
}

func (r *Run) enter(state api.State) {
	r.State = state
	r.Unpark()
	r.Worker, r.WorkerPID = "", 0
	r.Log(api.StateEvent, string(state))
}

// Claim starts a new attempt.
func (r *Run) Claim() {
	r.Attempt++
	r.Recorded = 0
	if r.StartedAt == nil {
		r.StartedAt = new(time.Now())
	}
	r.enter(api.Running)
}

// End gives the run its last state. One that was being cancelled ends cancelled, unless it got done.
func (r *Run) End(state api.State, reason string) {
	if r.Cancelling && state != api.Done {
		state, reason = api.Cancelled, ""
	}
	r.Reason, r.EndedAt = reason, new(time.Now())
	r.Cancelling, r.Turn.V = false, nil
	r.enter(state)
}

// Requeue gives up the attempt at no cost to the run.
func (r *Run) Requeue() {
	if r.Cancelling {
		r.End(api.Cancelled, "")
		return
	}
	r.Reason, r.EndedAt, r.ExitCode = "", nil, nil
	r.enter(api.Queued)
}

// Park leaves a queued run alone until the given time.
func (r *Run) Park(wait api.Wait, until time.Time) {
	if r.State == api.Queued {
		r.Wait.V, r.NotBefore = wait, until.UnixMilli()
	}
}

// Hold leaves a queued run alone until the user retries it.
func (r *Run) Hold(wait api.Wait) { r.Park(wait, time.UnixMilli(held)) }

// Unpark undoes Park and Hold.
func (r *Run) Unpark() { r.Wait.V, r.NotBefore = api.Wait{}, 0 }

// Hurried reports whether it is background work that the user has asked to run now.
func (r *Run) Hurried() bool { return r.Background && r.Lane != BackgroundLane }

// Held reports whether the run waits for the user.
func (r *Run) Held() bool { return r.NotBefore == held }

// OnlyChecks reports whether the run is a task's check, which needs no provider.
func (r *Run) OnlyChecks() bool { return r.Type == api.TaskRun && r.Demand.V.Intent.Kind == "" }
