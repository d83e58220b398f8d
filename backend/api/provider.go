package api

import (
	"time"

	"eki/agentkit"
)

// Cost says how a provider's work is paid for.
type Cost string

// Cheapest first.
const (
	LocalCost        Cost = "local"
	SubscriptionCost Cost = "subscription"
	MeteredCost      Cost = "metered"
)

// Provider is what is known of one agent or model server.
type Provider struct {
	Name string        `json:"name"`
	Type agentkit.Type `json:"type"`
	Cost Cost          `json:"cost"`
	agentkit.Profile
	OnDemand bool `json:"on_demand,omitempty"` // its server is stopped, and starts when a run needs it

	// Problem says why it takes no work, and what to do; empty if it is available.
	Problem    string    `json:"problem"`
	CoolsUntil time.Time `json:"cools_until,omitzero"` // when the Problem is expected to pass
	Windows    []Window  `json:"windows"`
	SpentToday float64   `json:"spent_today"`        // dollars, while it was metered
	DailyCap   float64   `json:"daily_cap,omitzero"` // dollars; 0 unless it is metered
}

// Can says what the provider can do.
func (p Provider) Can() agentkit.Capabilities { return p.Type.Can() }

// Window is a usage reading with its age.
type Window struct {
	agentkit.Window
	ReadAt time.Time `json:"read_at"`
}
