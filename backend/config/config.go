package config

import (
	"eki/agentkit"
	"eki/backend/api"
)

// Config is config.toml, with defaults for whatever it leaves out.
type Config struct {
	Discover bool     `toml:"discover"`
	Parallel int      `toml:"parallel"` // slots for commands, tasks and background runs
	Trust    []string `toml:"trust"`    // repositories whose own agent settings are loaded, and whose setup is not confined
	Notify   bool     `toml:"notify"`   // the menu announces answers, and tasks that need the user
	Hotkey   string   `toml:"hotkey"`   // opens the quick-ask panel on a Mac; empty is none

	Provider map[string]Provider `toml:"provider"`
	Route    Route               `toml:"route"`
	Gate     Gate                `toml:"gate"`
	Budget   Budget              `toml:"budget"`
	Sandbox  Sandbox             `toml:"sandbox"`
	Undo     Undo                `toml:"undo"`
	MCP      map[string]MCP      `toml:"mcp"`
	Promote  Promote             `toml:"promote"`

	version int
}

// Version grows whenever a Source finds that the file has changed.
func (c Config) Version() int { return c.version }

// Provider is one [provider.NAME] table.
type Provider struct {
	Type  agentkit.Type `toml:"type"`
	Cost  api.Cost      `toml:"cost"` // empty: from the login or the address
	Model string        `toml:"model"`

	Command string            `toml:"command"` // empty: found on the caller's PATH
	Env     map[string]string `toml:"env"`
	Sandbox *bool             `toml:"sandbox"` // nil is true

	URL         string   `toml:"url"`
	Context     int      `toml:"context"` // tokens; 0 asks the server
	Serve       []string `toml:"serve"`
	MemoryGB    float64  `toml:"memory_gb"`
	Vision      bool     `toml:"vision"`       // for a server that does not say, or is not running
	IdleMinutes *float64 `toml:"idle_minutes"` // see IdleTime

	KeyCommand any     `toml:"key_command"` // a shell line or a list of words: see KeyArgs
	PriceIn    float64 `toml:"price_in"`    // dollars per million tokens
	PriceOut   float64 `toml:"price_out"`
}

// Sandboxed reports whether the provider's commands are confined.
func (p Provider) Sandboxed() bool { return p.Sandbox == nil || *p.Sandbox }

// KeyArgs is the command that prints the provider's API key; nil if there is none.
func (p Provider) KeyArgs() []string {
	switch command := p.KeyCommand.(type) {
	case string:
		return []string{"/bin/sh", "-c", command}
	case []any:
		var args []string
		for _, word := range command {
			text, ok := word.(string)
			if !ok {
				return nil
			}
			args = append(args, text)
		}
		return args
	}
	return nil
}

// Route is the user's order of providers for each kind, and their own rules.
type Route struct {
	Chat   []string `toml:"chat"`
	Code   []string `toml:"code"`
	Web    []string `toml:"web"`
	Vision []string `toml:"vision"`
	Rule   []Rule   `toml:"rule"`

	NearLimitPercent float64 `toml:"near_limit_percent"` // a provider this far into a window goes last
	ReservePercent   float64 `toml:"reserve_percent"`    // of each window, left alone by background work
}

// Rule gives requests that match a regular expression their kind.
type Rule struct {
	Match string   `toml:"match"`
	Kind  api.Kind `toml:"kind"`
}

// Gate holds the thresholds past which background work waits.
type Gate struct {
	Enabled        bool    `toml:"enabled"`
	OnBattery      bool    `toml:"on_battery"`      // start background work on battery too
	LoadPerCore    float64 `toml:"load_per_core"`   // 0 ignores load
	MemoryPressure string  `toml:"memory_pressure"` // the level that holds: high or critical
	FreeMemoryGB   float64 `toml:"free_memory_gb"`
	FreeDiskGB     float64 `toml:"free_disk_gb"`
}

// Budget caps spending, in dollars, and time.
type Budget struct {
	Task  float64 `toml:"task"`
	Batch float64 `toml:"batch"`
	Daily float64 `toml:"daily"` // for each metered provider

	Minutes      float64 `toml:"minutes"`       // of awake time, for an attempt at a task
	CheckMinutes float64 `toml:"check_minutes"` // for a check, a setup or a hook
}

// Sandbox says what confined commands may reach.
type Sandbox struct {
	Allow    []string `toml:"allow"`    // hosts
	Writable []string `toml:"writable"` // folders, besides the usual build caches
	Readable []string `toml:"readable"` // hidden places that are opened again
	Ports    []int    `toml:"ports"`    // of servers on this machine's loopback
}

// MCP is one [mcp.NAME] table.
type MCP struct {
	Command string            `toml:"command"`
	Args    []string          `toml:"args"`
	Env     map[string]string `toml:"env"`
	Tasks   bool              `toml:"tasks"` // tasks get it too
}

// Default is the configuration of a user who has written none.
func Default() Config {
	return Config{
		Discover: true,
		Parallel: 4,
		Hotkey:   "ctrl+cmd+e",
		Route:    Route{NearLimitPercent: 80, ReservePercent: 20},
		Gate:     Gate{Enabled: true, LoadPerCore: 1.5, MemoryPressure: "high", FreeMemoryGB: 0.5, FreeDiskGB: 5},
		Budget:   Budget{Task: 10, Batch: 50, Daily: 5, Minutes: 90, CheckMinutes: 30},
		Sandbox:  Sandbox{Allow: packageRegistries()},
		Undo:     Undo{SaveGB: 2, SaveFiles: 200_000, SaveSeconds: 60, KeepDays: 30, KeepGB: 10},
		Promote:  Promote{Branch: "{id}-{title}"},
	}
}

func packageRegistries() []string {
	return []string{
		"proxy.golang.org", "sum.golang.org",
		"registry.npmjs.org", "registry.yarnpkg.com",
		"pypi.org", "files.pythonhosted.org",
		"index.crates.io", "static.crates.io",
		"rubygems.org", "index.rubygems.org",
		"repo.maven.apache.org", "repo1.maven.org",
	}
}
