// Package codex runs the Codex CLI.
package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

const (
	name        = "Codex"
	keyVariable = "CODEX_API_KEY"
)

type object = map[string]any

type agent struct {
	program.Driver
	settings agentkit.Settings
}

// New returns the Codex at settings.Command.
func New(settings agentkit.Settings) agentkit.Program {
	if settings.Key != "" {
		settings.Env = append(slices.Clone(settings.Env), keyVariable+"="+settings.Key)
	}
	return agent{program.Driver{Dialect: dialect{settings}}, settings}
}

func home(env []string) string {
	return cmp.Or(program.Getenv(env, "CODEX_HOME"), filepath.Join(program.Getenv(env, "HOME"), ".codex"))
}

// config is the little that is read of a config.toml.
type config struct {
	Provider  string `toml:"model_provider"`
	Providers map[string]struct {
		NeedsLogin bool   `toml:"requires_openai_auth"`
		Key        string `toml:"env_key"`
	} `toml:"model_providers"`
	Servers      map[string]struct{}        `toml:"mcp_servers"`
	Instructions string                     `toml:"developer_instructions"`
	Environment  struct{ Exclude []string } `toml:"shell_environment_policy"`
	Skills       struct{ Config []object }
}

// secrets names the variables that commands do not get.
func (c config) secrets() []string {
	names := append([]string{keyVariable, "OPENAI_API_KEY"}, c.Environment.Exclude...)
	if key := c.Providers[c.Provider].Key; key != "" {
		names = append(names, key)
	}
	return names
}

// readConfig leaves a broken file for Codex to report.
func readConfig(folder string) config {
	var c config
	if data, err := os.ReadFile(filepath.Join(folder, "config.toml")); err == nil {
		_ = toml.Unmarshal(data, &c)
	}
	return c
}

func (a agent) Probe(ctx context.Context) (agentkit.Profile, error) {
	cmd, done := program.Query(ctx, a.settings, "login", "status")
	defer done()
	out, err := cmd.CombinedOutput() // may show part of a key
	loggedOut := strings.Contains(string(out), "Not logged in")
	if err != nil && !loggedOut {
		return agentkit.Profile{}, fmt.Errorf("`%s login status` failed: %w %.300s", a.settings.Command, err, strings.TrimSpace(string(out)))
	}
	profile := agentkit.Profile{Login: agentkit.APIKeyLogin, Model: a.settings.Model, Vision: true, Remote: true}
	user := readConfig(home(a.settings.Env))
	ownProvider := user.Provider != "" && user.Provider != "openai" && !user.Providers[user.Provider].NeedsLogin
	switch {
	case ownProvider || program.Getenv(a.settings.Env, keyVariable) != "":
	case loggedOut:
		profile.Login = agentkit.LoggedOutLogin
	case strings.Contains(string(out), "using ChatGPT"):
		profile.Login = agentkit.SubscriptionLogin
	}
	return profile, nil
}

const (
	limitsRequest = `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"eki","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"account/rateLimits/read","params":{"excludeResetCreditDetails":true}}
`
	limitsID       = 2
	noSubscription = -32600
)

func (a agent) Windows(ctx context.Context) ([]agentkit.Window, error) {
	cmd, done := program.Query(ctx, a.settings, "app-server")
	defer done()
	type window struct {
		UsedPercent                  float64
		WindowDurationMins, ResetsAt int64
	}
	var reply struct {
		ID     int
		Result struct {
			RateLimits struct{ Primary, Secondary window }
		}
		Error struct {
			Code    int
			Message string
		}
	}
	err := program.Converse(cmd, limitsRequest, func(line []byte) bool {
		return json.Unmarshal(line, &reply) == nil && reply.ID == limitsID
	})
	if code := reply.Error.Code; err == nil && code != 0 && code != noSubscription {
		err = fmt.Errorf("%.300s", reply.Error.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("ask %s for its usage: %w", name, err)
	}
	read := reply.Result.RateLimits
	return limits{Primary: limitWindow(read.Primary), Secondary: limitWindow(read.Secondary)}.windows(), nil
}

// Interactive does without Codex's background server, which would hold on to the thread after the user has left.
// It names Codex's usual sandbox, because the thread remembers a profile that only eki's command line defines.
func (a agent) Interactive(session, dir string) *exec.Cmd {
	return program.Interactive(a.settings, dir, "resume", "--no-daemon",
		"--sandbox", "workspace-write", "--ask-for-approval", "on-request", "-C", dir, session)
}
