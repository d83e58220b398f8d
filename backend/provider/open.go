// Package provider finds the agents and model servers that a caller can use, and opens them.
package provider

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"eki/agentkit"
	"eki/agentkit/claude"
	"eki/agentkit/codex"
	"eki/agentkit/ollama"
	"eki/agentkit/openai"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/store"
)

// Long enough for a password manager to ask for a fingerprint.
const keyCommandTimeout = time.Minute

// Open returns the adapter for a target. settings is its table in the config, if it has one.
func Open(ctx context.Context, target store.Target, settings config.Provider, env []string) (agentkit.Agent, error) {
	key, err := readKey(ctx, settings.KeyArgs(), env)
	if err != nil {
		return nil, err
	}
	return adapter(target.Type, agentkit.Settings{
		Command: target.Command, URL: target.URL, Model: target.Model,
		Env: settings.Environ(env), Key: key, Context: settings.Context,
	}), nil
}

// Remains returns the adapter that can read and tidy what a turn left, if that was a program's.
func Remains(target store.Target) (agentkit.Program, bool) {
	program, ok := adapter(target.Type, agentkit.Settings{}).(agentkit.Program)
	return program, ok
}

func adapter(kind api.ProviderType, settings agentkit.Settings) agentkit.Agent {
	switch kind {
	case api.Claude:
		return claude.New(settings)
	case api.Codex:
		return codex.New(settings)
	case api.Ollama:
		return ollama.New(settings)
	}
	return openai.New(settings)
}

func readKey(ctx context.Context, args, env []string) (string, error) {
	if args == nil {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, keyCommandTimeout)
	defer cancel()
	path, err := environ.LookPath(env, "", args[0])
	if err != nil {
		return "", fmt.Errorf("key_command: %w; correct it in config.toml", err)
	}
	cmd := exec.CommandContext(ctx, path, args[1:]...)
	cmd.Env, cmd.WaitDelay = env, time.Second
	// Neither its output nor its words go into the error: either may hold the key.
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("key_command failed (%w); run it yourself to see why", err)
	}
	key, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if key == "" {
		return "", fmt.Errorf("key_command printed no key; run it yourself to see why")
	}
	return strings.TrimSpace(key), nil
}
