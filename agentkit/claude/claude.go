// Package claude runs Claude Code.
package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

const name = "Claude Code"

type object = map[string]any

type agent struct {
	program.Driver
	settings agentkit.Settings
}

// New returns the Claude Code at settings.Command.
func New(settings agentkit.Settings) agentkit.Program {
	defaults := []string{"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=3"}
	settings.Env = slices.Concat(defaults, settings.Env)
	if settings.Key != "" {
		settings.Env = append(settings.Env, "ANTHROPIC_API_KEY="+settings.Key)
	}
	return agent{program.Driver{Dialect: dialect{settings}}, settings}
}

func (a agent) Probe(ctx context.Context) (agentkit.Profile, error) {
	cmd, done := program.Query(ctx, a.settings, "auth", "status")
	defer done()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, runErr := cmd.Output() // exits 1 when logged out
	var status struct {
		LoggedIn                 bool
		AuthMethod, APIKeySource string
	}
	if err := json.Unmarshal(out, &status); err != nil {
		return agentkit.Profile{}, fmt.Errorf("`%s auth status` failed: %w %.300s", a.settings.Command, cmp.Or(runErr, err), strings.TrimSpace(stderr.String()))
	}
	profile := agentkit.Profile{Login: agentkit.APIKeyLogin, Model: a.settings.Model, Vision: true, Remote: true}
	switch {
	case !status.LoggedIn:
		profile.Login = agentkit.LoggedOutLogin
	case status.APIKeySource == "" && (status.AuthMethod == "claude.ai" || status.AuthMethod == "oauth_token"):
		profile.Login = agentkit.SubscriptionLogin
	}
	return profile, nil
}

const usageRequest = `{"type":"control_request","request_id":"usage","request":{"subtype":"get_usage","skip_behaviors":true}}` + "\n"

func (a agent) Windows(ctx context.Context) ([]agentkit.Window, error) {
	cmd, done := program.Query(ctx, a.settings, "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--no-session-persistence", "--safe-mode", "--strict-mcp-config", "--tools", "")
	defer done()
	var reply struct {
		Type     string
		Response struct {
			Error    string
			Response struct {
				RateLimits map[string]json.RawMessage `json:"rate_limits"`
			}
		}
	}
	err := program.Converse(cmd, usageRequest, func(line []byte) bool {
		return json.Unmarshal(line, &reply) == nil && reply.Type == "control_response"
	})
	if err == nil && reply.Response.Error != "" {
		err = fmt.Errorf("%.300s", reply.Response.Error)
	}
	if err != nil {
		return nil, fmt.Errorf("ask %s for its usage: %w", name, err)
	}
	return planWindows(reply.Response.Response.RateLimits), nil
}

// planWindows leaves out the windows of single models, which may not be the one in use.
func planWindows(limits map[string]json.RawMessage) []agentkit.Window {
	var windows []agentkit.Window
	for _, key := range []string{"five_hour", "seven_day"} {
		var limit struct {
			Utilization *float64
			ResetsAt    time.Time `json:"resets_at"`
		}
		if json.Unmarshal(limits[key], &limit) == nil && limit.Utilization != nil && !limit.ResetsAt.IsZero() {
			windows = append(windows, agentkit.Window{Name: key, Used: min(*limit.Utilization/100, 1), ResetsAt: limit.ResetsAt})
		}
	}
	return windows
}

func (a agent) Interactive(session, dir string) *exec.Cmd {
	return program.Interactive(a.settings, dir, "--resume", session)
}
