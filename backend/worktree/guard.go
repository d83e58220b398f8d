package worktree

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"eki/backend/environ"
	"eki/backend/git"
	"eki/backend/sandbox"
)

// deadRemote is where every push is sent. git prints it, so it says why.
const deadRemote = "/eki-does-not-push--the-user-publishes-after-review/"

const pushRefusal = "eki: pushing is switched off on purpose; the user publishes after review"

// Guard returns env changed so that git and gh, started with it in dir, cannot publish. It changes no config file.
// It keeps files in scratch/guard, which a sandbox must leave readable. It stops mistakes, not intent:
// a process that clears its environment is held only by the sandbox.
func Guard(ctx context.Context, dir, scratch string, env []string) ([]string, error) {
	g, err := newGuard(ctx, dir, scratch, "", env)
	return g.env, err
}

type guard struct {
	env   []string
	hooks string // the repository's own hooks
}

// newGuard also refuses to move any ref but branch, unless that is "".
func newGuard(ctx context.Context, dir, scratch, branch string, env []string) (guard, error) {
	folder := filepath.Join(scratch, "guard")
	if err := os.RemoveAll(folder); err != nil {
		return guard{}, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return guard{}, err
	}
	env = git.CleanEnv(env)
	checkout, ok := git.Locate(dir)
	if !ok {
		return guard{env: guardedEnv(env, folder, nil, nil)}, nil
	}
	// With hooks on, eki's own core.hooksPath does not hide the repository's.
	config, err := git.Repo{Dir: dir, Env: env, Hooks: true}.Config(ctx)
	if err != nil {
		return guard{}, err
	}
	g := guard{hooks: hooksFolder(checkout, config, env)}
	includes, err := writeHooks(folder, g.hooks, checkout, branch)
	if err != nil {
		return guard{}, err
	}
	rewrites := remoteRewrites(config)
	g.env = guardedEnv(env, folder, config, append(rewrites, includes...))
	if len(rewrites) > 0 {
		g.env, err = verified(ctx, dir, g.env)
	}
	return g, err
}

type setting struct{ key, value string }

// remoteRewrites catches what a scheme does not: paths, aliases, user@host and pushurl.
func remoteRewrites(config git.Config) []setting {
	var settings []setting
	for _, key := range slices.Sorted(maps.Keys(config)) {
		rewrite := map[string]string{".url": "pushInsteadOf", ".pushurl": "insteadOf"}[filepath.Ext(key)]
		if rewrite == "" || !strings.HasPrefix(key, "remote.") {
			continue
		}
		for _, url := range config[key] {
			if url != "" {
				settings = append(settings, setting{"url." + deadRemote + "." + rewrite, url})
			}
		}
	}
	return settings
}

func guardedEnv(env []string, folder string, config git.Config, settings []setting) []string {
	for _, prefix := range []string{"https://", "http://", "ssh://", "git://", "git@"} {
		settings = append(settings, setting{"url." + deadRemote + ".pushInsteadOf", prefix})
	}
	settings = append(settings, setting{"credential.helper", ""}, setting{"core.askPass", ""},
		setting{"commit.gpgSign", "false"}, setting{"gc.auto", "0"}, setting{"maintenance.auto", "false"})
	for key := range config {
		if strings.HasPrefix(key, "http.") && strings.HasSuffix(key, ".extraheader") {
			settings = append(settings, setting{key, ""})
		}
	}
	ssh := cmp.Or(environ.Get(env, "GIT_SSH_COMMAND"), config.Last("core.sshcommand"), environ.ShellWords(cmp.Or(environ.Get(env, "GIT_SSH"), "ssh")))
	env = environ.Unset(env, credentialVars()...)
	env = environ.Set(env, fmt.Sprintf(
		`GIT_SSH_COMMAND=eki_ssh() { case "$*" in *receive-pack*) echo '%s' >&2; return 1;; esac; %s "$@"; }; eki_ssh`, pushRefusal, ssh))
	// Without a token in the environment, gh and glab would ask the keychain for the real one.
	env = environ.Set(env, "GIT_TERMINAL_PROMPT=0", sandbox.RemoteHosts(config),
		"GH_TOKEN=withheld-by-eki", "GH_ENTERPRISE_TOKEN=withheld-by-eki", "GITLAB_TOKEN=withheld-by-eki",
		"GH_CONFIG_DIR="+filepath.Join(folder, "gh"))
	return withSettings(env, settings)
}

// withSettings adds git config to an environment, after any that it already carries.
func withSettings(env []string, settings []setting) []string {
	count, _ := strconv.Atoi(environ.Get(env, "GIT_CONFIG_COUNT"))
	var pairs []string
	for _, s := range settings {
		pairs = append(pairs, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return environ.Set(env, append(pairs, "GIT_CONFIG_COUNT="+strconv.Itoa(count))...)
}

// verified asks git where each remote would be pushed to. The user's own rewrites can outrank the guard's:
// then every network protocol is switched off, and a remote on disk is refused.
func verified(ctx context.Context, dir string, env []string) ([]string, error) {
	lines, err := git.Repo{Dir: dir, Env: env}.Lines(ctx, "remote", "-v")
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		remote, url, _ := strings.Cut(line, "\t")
		url, isPush := strings.CutSuffix(url, " (push)")
		if !isPush || strings.HasPrefix(url, deadRemote) {
			continue
		}
		if host, _, found := strings.Cut(url, ":"); !found || host == "file" || strings.Contains(host, "/") {
			return nil, fmt.Errorf("cannot keep an agent from pushing to the remote %q: a url.*.insteadOf or pushInsteadOf "+
				"in your git config matches its whole address; shorten that rule, or set remote.%s.pushurl instead", remote, remote)
		}
		env = environ.Set(env, "GIT_ALLOW_PROTOCOL=file")
	}
	return env, nil
}

// UndoesGuard reports whether setting a variable would give back what Guard takes away.
func UndoesGuard(name string) bool {
	return slices.Contains(credentialVars(), name) || name == "GIT_SSH_COMMAND" || name == "GIT_ALLOW_PROTOCOL" ||
		name == "GIT_CONFIG_COUNT" || name == "GIT_CONFIG_PARAMETERS" ||
		strings.HasPrefix(name, "GIT_CONFIG_KEY_") || strings.HasPrefix(name, "GIT_CONFIG_VALUE_")
}

func credentialVars() []string {
	return []string{
		"GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_CONFIG_DIR",
		"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "SSH_AUTH_SOCK", "GIT_ASKPASS", "SSH_ASKPASS",
	}
}
