package doctor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/environ"
)

const (
	// The first git whose merge-tree can try many merges at once, without a checkout.
	leastGitMajor, leastGitMinor = 2, 39
	patience                     = 20 * time.Second
)

// settings also finds what a config may say without an error, and yet to no effect.
func (s Subject) settings(context.Context) []api.Finding {
	if s.ConfigErr != nil {
		return api.Diagnose("config", s.ConfigErr.Error(), "correct "+s.Home.ConfigFile())
	}
	findings := healthy("config", s.Home.ConfigFile())
	if _, err := os.Stat(s.Home.ConfigFile()); err != nil {
		findings = healthy("config", "the defaults, as there is no "+s.Home.ConfigFile())
	}
	for _, name := range slices.Sorted(maps.Keys(s.Config.MCP)) {
		if _, err := environ.LookPath(s.Env, s.Dir, s.Config.MCP[name].Command); err != nil {
			findings = append(findings, fault("mcp "+name, err.Error(), fmt.Sprintf("install it, or correct command in [mcp.%s]", name))...)
		}
	}
	for _, listed := range s.Config.Trust {
		if _, err := os.Stat(environ.ExpandHome(s.Env, listed)); err != nil {
			findings = append(findings, warning("trust", err.Error(), "correct or remove that entry of trust in config.toml")...)
		}
	}
	return findings
}

func (s Subject) git(ctx context.Context) []api.Finding {
	fix := fmt.Sprintf("install git %d.%d or later (on a Mac: xcode-select --install)", leastGitMajor, leastGitMinor)
	path, err := environ.LookPath(s.Env, "", "git")
	if err != nil {
		return fault("git", err.Error(), fix)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "version")
	cmd.Env, cmd.WaitDelay = s.Env, time.Second
	output, _ := cmd.CombinedOutput() // a failure gives no version
	said := strings.TrimSpace(string(output))
	var major, minor int
	if _, err := fmt.Sscanf(said, "git version %d.%d", &major, &minor); err != nil {
		return fault("git", fmt.Sprintf("%s does not work: %.200s", path, said), fix)
	}
	if slices.Compare([]int{major, minor}, []int{leastGitMajor, leastGitMinor}) < 0 {
		return fault("git", said+" is too old for tasks", fix)
	}
	return healthy("git", said)
}
