package claude

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

func (l *launch) sandboxed() bool {
	return l.req.Sandbox != nil && l.req.Access == agentkit.WriteAccess
}

// confine sets up the sandbox, which holds commands, and the rules that hold the file tools.
func (l *launch) confine(ctx context.Context) error {
	sandbox := l.req.Sandbox
	l.protectMemory()
	if sandbox != nil {
		l.hideFromTools()
	}
	if !l.sandboxed() {
		l.settings["sandbox"] = object{"enabled": false}
		return nil
	}
	l.before = append(l.before, func() error {
		_, err := program.CheckSandbox(ctx, l.env) // Claude Code itself names what is not installed
		return err
	})
	if runtime.GOOS == "linux" {
		if err := l.expectPlaceholders(ctx); err != nil {
			return err
		}
	}
	ports, err := l.openPorts()
	if err != nil {
		return err
	}
	writable := program.WritableFolders(sandbox)
	for _, cache := range writable { // they hold the source of dependencies
		l.allow = append(l.allow, rule("Read", cache))
	}
	l.also = program.WiderWorkspace(l.req)
	for _, path := range sandbox.ReadOnly {
		l.deny = append(l.deny, rule("Edit", path))
	}
	var sealed []string
	for _, hidden := range sandbox.Hidden {
		if !program.Within(hidden, l.req.Dir) {
			sealed = append(sealed, hidden)
		}
	}
	if repository := l.outerRepository(); repository != "" {
		writable = append(writable, repository)
		sealed = append(sealed, filepath.Join(repository, "config"), filepath.Join(repository, "hooks"))
	}
	l.settings["sandbox"] = object{
		"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false,
		"network": object{
			"allowedDomains": list(sandbox.Hosts, ports), "strictAllowlist": true, "allowLocalBinding": true, "allowAllUnixSockets": false,
		},
		"filesystem": object{
			"disabled": false, "allowWrite": list(writable, l.also), "denyWrite": list(sealed, sandbox.ReadOnly),
			"denyRead": list(sandbox.Hidden), "allowRead": list(l.openPaths(), sandbox.Readable, sandbox.Opened),
		},
		"credentials": object{"envVars": []object{
			{"name": "ANTHROPIC_API_KEY", "mode": "deny"}, {"name": "ANTHROPIC_AUTH_TOKEN", "mode": "deny"},
		}},
	}
	return nil
}

// outerRepository is the git directory of a workspace that is a submodule or a linked worktree, without which it could
// not commit. Claude Code itself opens it only from the top of a linked worktree.
func (l *launch) outerRepository() string {
	if l.req.Sandbox.Workspace != l.checkout.Root || program.Within(l.checkout.Root, l.checkout.CommonDir) {
		return ""
	}
	return l.checkout.CommonDir
}

// protectMemory keeps a run's notes from reaching the user's own sessions. Switching memory off only drops the invitation.
func (l *launch) protectMemory() {
	l.env = append(l.env, "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	for _, name := range []string{"projects", "agent-memory"} {
		l.deny = append(l.deny, rule("Edit", filepath.Join(configDir(l.env), name)))
	}
}

// list never gives null: one invalid value makes Claude Code drop all the settings.
func list(parts ...[]string) []string { return append([]string{}, slices.Concat(parts...)...) }

// openPaths lists what the turn needs below hidden folders.
func (l *launch) openPaths() []string {
	return slices.DeleteFunc(slices.Concat([]string{l.req.Dir}, program.WiderWorkspace(l.req), l.readable), func(path string) bool {
		return !slices.ContainsFunc(l.req.Sandbox.Hidden, func(hidden string) bool { return program.Within(hidden, path) })
	})
}

// hideFromTools holds even if the user's settings allow reading everywhere. No rule can reopen
// part of a denied folder, so where a part is needed, the entries beside it are denied instead.
func (l *launch) hideFromTools() {
	for _, path := range l.req.Sandbox.Opened {
		l.allow = append(l.allow, rule("Read", path))
	}
	open := l.openPaths()
	leadsToOpen := func(folder string) bool {
		return slices.ContainsFunc(open, func(path string) bool { return program.Within(folder, path) })
	}
	for _, hidden := range l.req.Sandbox.Hidden {
		if !program.Within(hidden, l.req.Dir) {
			l.deny = append(l.deny, rule("Edit", hidden))
		}
		if !leadsToOpen(hidden) || program.Within(l.req.Dir, hidden) {
			l.deny = append(l.deny, rule("Read", hidden))
			continue
		}
		entries, _ := os.ReadDir(hidden)
		for _, entry := range entries {
			if path := filepath.Join(hidden, entry.Name()); !leadsToOpen(path) {
				l.deny = append(l.deny, rule("Read", path))
			}
		}
	}
}

// rule covers an absolute path and all below it.
func rule(tool, path string) string { return fmt.Sprintf("%s(/%s)", tool, literal(path)) }

// literal escapes a path for gitignore's syntax, which permission rules share.
func literal(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace(path)
}

// planted names what the Linux sandbox makes in the working folder, to keep commands from making it.
const planted = `.bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc
.claude/agents .claude/commands .claude/hooks .claude/launch.json .claude/loop.md .claude/output-styles .claude/routines
.claude/scheduled_tasks.json .claude/settings.json .claude/settings.local.json .claude/skills .claude/workflows
.claude/.cc-writes .claude`

// expectPlaceholders also has git ignore them, or `git add -A` would fail inside the sandbox.
func (l *launch) expectPlaceholders(ctx context.Context) error {
	// Otherwise they would follow the agent into any folder that it changes to.
	l.env = append(l.env, "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR=1")
	expected := program.Placeholders{Shared: l.sharedPlaceholders()}
	for _, folder := range l.checkout.Folders() {
		for name := range strings.FieldsSeq(planted) {
			expected.Paths = append(expected.Paths, filepath.Join(folder, name))
		}
	}
	absent, err := l.folder.Expect(expected)
	if err != nil {
		return err
	}
	var excludes []string
	for _, path := range absent {
		if relative, _ := filepath.Rel(l.checkout.Root, path); filepath.IsLocal(relative) && filepath.Base(path) != ".claude" {
			excludes = append(excludes, "/"+literal(relative))
		}
	}
	path, env := l.folder.Private("excludes"), l.env
	l.before = append(l.before, func() error {
		lines := append([]string{l.userExcludes(ctx, env)}, excludes...)
		return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
	})
	count, _ := strconv.Atoi(program.Getenv(l.env, "GIT_CONFIG_COUNT"))
	l.env = append(l.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=core.excludesFile", count),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, path), fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+1))
	l.readable = append(l.readable, path)
	return os.WriteFile(path, nil, 0o600)
}

// sharedPlaceholders lists what every turn in a repository makes in its main checkout.
func (l *launch) sharedPlaceholders() map[string][]string {
	if l.checkout.CommonDir == "" {
		return nil
	}
	main, names := l.checkout.MainRoot(), []string{".claude/.cc-writes", ".claude"}
	if entries, err := os.ReadDir(filepath.Join(main, ".claude")); err == nil && len(entries) == 0 {
		names = names[:1] // the user's own
	}
	return map[string][]string{l.checkout.CommonDir: {"config.lock"}, main: names}
}

// userExcludes is the text of the user's own ignore file, since git reads only one.
func (l *launch) userExcludes(ctx context.Context, env []string) string {
	git, done := program.Query(ctx, agentkit.Settings{Command: "/usr/bin/env", Env: env}, "git", "-C", l.req.Dir, "config", "--path", "core.excludesFile")
	defer done()
	named, _ := git.Output() // fails if it is not set
	configHome := cmp.Or(program.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(program.Getenv(env, "HOME"), ".config"))
	path := cmp.Or(strings.TrimSuffix(string(named), "\n"), filepath.Join(configHome, "git", "ignore"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.checkout.Root, path)
	}
	text, _ := os.ReadFile(path)
	return string(text)
}
