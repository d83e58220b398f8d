package codex

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

// loadSkills lists copies: Codex loads skills only from the checkout and the user's own folders,
// and its sandbox cannot show a folder below a hidden one without letting commands add to it.
func (l *launch) loadSkills() error {
	var hidden []object
	for _, skill := range []string{"stage", "decompose", "review", "promote"} { // eki's own, which queue work
		hidden = append(hidden, object{"name": "eki:" + skill, "enabled": false})
	}
	l.set("skills.config", append(l.user.Skills.Config, hidden...))
	if l.req.Access == agentkit.NoAccess || len(l.req.Skills) == 0 {
		return nil
	}
	copies := slices.Clone(l.req.Skills)
	for i, skill := range l.req.Skills {
		copies[i].Dir = l.folder.Private("skills", skill.Name)
		if err := os.CopyFS(copies[i].Dir, os.DirFS(skill.Dir)); err != nil {
			return fmt.Errorf("cannot hand over the skill in %s: %w", skill.Dir, err)
		}
	}
	l.readable = append(l.readable, l.folder.Private("skills"))
	l.skills = program.SkillList(copies, "read the SKILL.md in its folder, and follow it")
	return nil
}

// loadMCP switches off the user's own servers by name, as nothing switches them all off.
func (l *launch) loadMCP() error {
	servers := object{}
	for name := range l.user.Servers {
		servers[name] = object{"enabled": false}
	}
	tools := l.req.Access != agentkit.NoAccess
	for _, name := range l.projectServers() {
		if servers[name] = (object{"enabled": false}); tools && !l.req.OnlyMCP {
			servers[name] = object{"default_tools_approval_mode": "approve"}
		}
	}
	var problems []error
	for name, server := range l.req.MCP {
		if !tools {
			break
		}
		name = program.Identifier(name)
		for servers[name] != nil { // two tables of one name would be merged
			name = "eki_" + name
		}
		script := l.folder.Private("mcp-" + name + ".sh")
		problems = append(problems, os.WriteFile(script, []byte(starter(server)), 0o600))
		servers[name] = object{
			"command": "/bin/sh", "args": []string{script}, "env_vars": variableNames(l.settings.Env),
			"required": true, "default_tools_approval_mode": "approve",
		}
	}
	l.set("mcp_servers", servers)
	return errors.Join(problems...)
}

func (l *launch) projectServers() []string {
	var names []string
	for _, folder := range l.checkout.Folders() {
		if config := filepath.Join(folder, ".codex"); l.req.Trust && config != home(l.settings.Env) {
			names = slices.AppendSeq(names, maps.Keys(readConfig(config).Servers))
		}
	}
	return names
}

// starter keeps a server's variables and arguments, which may be secret, off Codex's command line.
func starter(server agentkit.MCPServer) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	var script strings.Builder
	for name, value := range server.Env {
		fmt.Fprintf(&script, "export %s\n", quote(name+"="+value))
	}
	script.WriteString("exec " + quote(server.Command))
	for _, arg := range server.Args {
		script.WriteString(" " + quote(arg))
	}
	return script.String() + "\n"
}

// variableNames lists what a server inherits. Left alone, Codex passes on next to nothing.
func variableNames(env []string) []string {
	names := []string{}
	for _, entry := range env {
		if name, _, _ := strings.Cut(entry, "="); name != keyVariable {
			names = append(names, name)
		}
	}
	return names
}
