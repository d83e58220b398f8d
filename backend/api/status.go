package api

// Version is set when a release is built.
var Version = "dev"

// Status is the queue at a glance.
type Status struct {
	Running   int        `json:"running"`
	Queued    int        `json:"queued"`
	Paused    bool       `json:"paused"`
	EnginePID int        `json:"engine_pid"`
	Version   string     `json:"version"`
	Upgrading bool       `json:"upgrading,omitempty"` // a newer eki takes over when no run is running
	Gate      Gate       `json:"gate"`
	Providers []Provider `json:"providers"`
	Problem   string     `json:"problem,omitempty"` // keeps every run from starting, as a broken config does
}

// Gate says whether the machine has room for background work.
type Gate struct {
	Open    bool   `json:"open"`
	Holding string `json:"holding"` // why not, with the figures
	Power   string `json:"power"`
	Memory  string `json:"memory"`
}
