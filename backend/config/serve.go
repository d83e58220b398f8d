package config

import (
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"eki/backend/environ"
)

const usualIdle = 10 * time.Minute

// ServeArgs is the command that starts the provider's server, for a caller with this environment.
func (p Provider) ServeArgs(env []string) []string { return expandWords(env, p.Serve) }

func expandWords(env, words []string) []string {
	expanded := make([]string, len(words))
	for i, word := range words {
		expanded[i] = environ.ExpandHome(env, word)
	}
	return expanded
}

// IdleTime is how long a server that eki started is kept after its last use.
func (p Provider) IdleTime() time.Duration {
	if p.IdleMinutes == nil {
		return usualIdle
	}
	return time.Duration(min(*p.IdleMinutes, 1e6) * float64(time.Minute))
}

// Environ is a caller's environment with the provider's own variables added.
func (p Provider) Environ(env []string) []string {
	env = slices.Clone(env)
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		env = append(env, name+"="+environ.Expand(env, name, p.Env[name]))
	}
	return env
}

func (p Provider) validateServer() error {
	if p.Serve != nil && (len(p.Serve) == 0 || p.Serve[0] == "") {
		return errors.New(`serve must list a program and its arguments, such as ["llama-server", "-m", "/models/my.gguf"]`)
	}
	least := min(p.MemoryGB, float64(p.Context))
	if p.IdleMinutes != nil {
		least = min(least, *p.IdleMinutes)
	}
	if least < 0 || math.IsNaN(least) {
		return errors.New("context, memory_gb and idle_minutes must be 0 or more")
	}
	return nil
}
