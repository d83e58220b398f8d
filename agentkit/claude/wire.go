package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"eki/agentkit"
)

// line holds the fields of every kind of output line that matters here.
type line struct {
	Type, Subtype string
	SessionID     string          `json:"session_id"`
	Parent        string          `json:"parent_tool_use_id"` // set on a subagent's lines
	Message       json.RawMessage // an object, or the text of a denial
	Error         string          // the kind of an API error

	SandboxEnabled bool                            `json:"sandbox_enabled"`
	MCPServers     []struct{ Name, Status string } `json:"mcp_servers"`
	Attempt        int
	ToolName       string `json:"tool_name"`

	Event struct {
		Type    string
		Message message
		Delta   struct{ Text, Thinking string }
		Usage   tokens
	}
	RateLimit rateLimit `json:"rate_limit_info"`

	IsError        bool `json:"is_error"`
	Result         string
	Errors         []string
	TerminalReason string          `json:"terminal_reason"`
	StartupFailure string          `json:"startup_failure_reason"`
	Status         int             `json:"api_error_status"`
	Structured     json.RawMessage `json:"structured_output"`
	TotalCostUSD   float64         `json:"total_cost_usd"`
	ModelUsage     byModel
}

type message struct {
	ID, Model string
	Usage     tokens
	Content   []struct {
		Type, Text, Name string
		Input            toolInput
	}
}

// toolInput holds the arguments that say most about a call.
type toolInput struct {
	Command, Pattern, URL, Query, Skill, Description string
	FilePath                                         string `json:"file_path"`
}

func (i toolInput) summary() string {
	return cmp.Or(i.Command, i.FilePath, i.Pattern, i.URL, i.Query, i.Skill, i.Description)
}

type rateLimit struct {
	limitWindow
	RateLimitType  string
	IsUsingOverage bool
	UnifiedWindows map[string]limitWindow
}

type limitWindow struct {
	Status      string
	Utilization *float64
	ResetsAt    int64
}

func (r rateLimit) windows() []agentkit.Window {
	all := map[string]limitWindow{r.RateLimitType: r.limitWindow}
	maps.Copy(all, r.UnifiedWindows)
	var windows []agentkit.Window
	for _, name := range slices.Sorted(maps.Keys(all)) {
		w := all[name]
		if w.Status == "rejected" {
			w.Utilization = new(1.0)
		}
		if name != "" && w.Utilization != nil && w.ResetsAt > 0 {
			used := min(max(*w.Utilization, 0), 1)
			windows = append(windows, agentkit.Window{Name: name, Used: used, ResetsAt: time.Unix(w.ResetsAt, 0), Overage: r.IsUsingOverage})
		}
	}
	return windows
}
