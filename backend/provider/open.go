// Package provider finds the agents and model servers that a caller can use, and opens them.
package provider

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"eki/agentkit"
	"eki/agentkit/claude"
	"eki/agentkit/codex"
	"eki/agentkit/ollama"
	"eki/agentkit/openai"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/store"
)

// Long enough for a password manager to ask for a fingerprint.
const keyCommandTimeout = time.Minute

// Open returns the adapter for a target. settings is its table in the config, if it has one.
func Open(ctx context.Context, target store.Target, settings config.Provider, env []string) (agentkit.Agent, error) {
	env = settings.Environ(env)
	key, err := readKey(ctx, settings.KeyArgs(), env)
	if err != nil {
		return nil, err
	}
	return adapter(target.Type, agentkit.Settings{
		Command: target.Command, URL: target.URL, Model: target.Model,
		Env: env, Key: key, Context: settings.Context, Probed: target.Probed,
	}), nil
}

// Remains returns the adapter that can read and tidy what a turn left, if that was a program's.
func Remains(target store.Target) (agentkit.Program, bool) {
	program, ok := adapter(target.Type, agentkit.Settings{}).(agentkit.Program)
	return program, ok
}

func adapter(kind agentkit.Type, settings agentkit.Settings) agentkit.Agent {
	switch kind {
	case agentkit.Claude:
		return claude.New(settings)
	case agentkit.Codex:
		return codex.New(settings)
	case agentkit.Ollama:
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
	cmd := exec.CommandContext(ctx, path)
	for _, arg := range args[1:] {
		cmd.Args = append(cmd.Args, environ.ExpandHome(env, arg))
	}
	// A daemon that it starts, such as gpg-agent, is the user's and outlives the run.
	cmd.Env, cmd.WaitDelay = append(slices.Clone(env), environ.RunMarker+"="), time.Second
	// Neither its output nor its words go into the error: either may hold the key.
	output, err := cmd.Output()
	const advice = "check it in config.toml: it runs with no terminal, and with only an agent's variables and the provider's env"
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("key_command failed (%w); %s", err, advice)
	}
	key, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if key == "" {
		return "", errors.New("key_command printed no key; " + advice)
	}
	return strings.TrimSpace(key), nil
}
