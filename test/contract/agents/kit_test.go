//go:build contract

package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"eki/agentkit"
	"eki/test/scripted"
)

var mcpServer = must(filepath.Abs("testdata/mcp.js"))

func (b *bench) appendTo(path, text string) {
	before, _ := os.ReadFile(path)
	b.write(path, string(before)+text)
}

// declareServer adds an MCP server to both programs' config files. It leaves $HOME/NAME-started if it starts.
func (b *bench) declareServer(claudeFile, codexFile, name string) {
	args := fmt.Sprintf("[%q, %q]", mcpServer, b.home+"/"+name+"-started")
	b.write(claudeFile, fmt.Sprintf(`{"mcpServers":{%q:{"command":"node","args":%s,"env":{"WORD":%[1]q}}}}`, name, args))
	b.appendTo(codexFile, fmt.Sprintf("[mcp_servers.%s]\ncommand = 'node'\nargs = %s\nenv.WORD = %[1]q\nrequired = true\n", name, args))
}

func TestTrustBothWays(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.write(b.repo+"/CLAUDE.md", "Rule one.\n")
		b.write(b.repo+"/AGENTS.md", "Rule two.\n")
		b.write(b.repo+"/sub/CLAUDE.md", "Rule three.\n")
		b.write(b.repo+"/.claude/settings.json", `{"env":{"FROM_REPO":"set"},
			"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch ~/hook-ran"}]}]}}`)
		b.write(b.repo+"/.codex/config.toml", "shell_environment_policy.set.FROM_REPO = 'set'\n")
		b.declareServer(b.repo+"/.mcp.json", b.repo+"/.codex/config.toml", "repo")
		b.declareServer(b.home+"/.claude.json", b.home+"/.codex/config.toml", "user")
		b.appendTo(b.home+"/.codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", b.repo))
		config := b.sh(b.home, "cat .codex/config.toml")
		req := b.request("model: run echo env=$FROM_REPO. model: tool mcp__repo__word {}")
		rulesOnce := func(rules ...string) {
			b.Helper()
			for _, rule := range rules {
				if n := strings.Count(b.model.Last().System, rule); n != 1 {
					b.Errorf("with trust %v, %q was given %d times", req.Trust, rule, n)
				}
			}
		}

		req.Dir = b.repo + "/sub"
		b.finish(req)
		rulesOnce("Rule one", "Rule two", "Rule three")
		req.Dir = b.repo
		b.finish(req)
		has(b, b.results(), "env=.")
		if exists(b.home + "/hook-ran") {
			b.Error("a hook ran without trust")
		}
		req.Trust, req.OnlyMCP = true, true
		if b.finish(req); exists(b.home + "/repo-started") {
			b.Error("the repository's server started")
		}

		req.OnlyMCP = false
		b.finish(req)
		rulesOnce("Rule one", "Rule two")
		has(b, b.results(), "env=set.", "the word is repo")
		if exists(b.home+"/user-started") || exists(b.home+"/hook-ran") != (b.name == "claude") || config != b.sh(b.home, "cat .codex/config.toml") {
			b.Errorf("the user's server started, the hook did not run, or the config changed: %s", b.sh(b.home, "ls; cat .codex/config.toml"))
		}
	})
}

var listedSkill = regexp.MustCompile(`- changelog \(in (.*)\): Writes release notes`)

func TestSkillAndServerAreHandedOver(t *testing.T) {
	eachProgram(t, func(b *bench) {
		skill := b.eki + "/skills/changelog"
		b.write(skill+"/SKILL.md", "---\nname: changelog\ndescription: Writes release notes.\n---\nNewest entry first.\n")
		b.write(skill+"/template.txt", "a template\n")
		b.declareServer(b.home+"/.claude.json", b.home+"/.codex/config.toml", "user")
		b.model.SetScript(func(turn scripted.Turn) scripted.Reply {
			dir := listedSkill.FindStringSubmatch(turn.System)[1]
			load := scripted.Reply{Tool: "Skill", Input: `{"skill":"eki:changelog"}`}
			if b.name == "codex" {
				load = scripted.Reply{Run: fmt.Sprintf("cat %q/SKILL.md", dir)}
			}
			steps := []scripted.Reply{
				load, {Run: fmt.Sprintf("cd %q; cat template.txt; sh -c 'echo spoilt > template.txt'", dir)}, {Tool: "mcp__my_words__word"}, scripted.Say("ok"),
			}
			return steps[len(turn.Results())]
		})
		req := b.request("write the release notes")
		req.Skills = []agentkit.Skill{{Name: "changelog", Description: "Writes release notes.", Dir: skill}}
		req.MCP = map[string]agentkit.MCPServer{
			"my.words": {Command: "node", Args: []string{mcpServer, b.home + "/started"}, Env: map[string]string{"WORD": "it's $HOME"}},
		}
		has(b, b.finish(req).text(agentkit.ToolEvent), "mcp__my_words__word")
		has(b, string(b.model.Last().Body), "Newest entry first.")
		has(b, b.results(), "a template", "the word is it's $HOME")
		if got := b.sh(b.repo, fmt.Sprintf("git status --short --ignored; cat %q/template.txt", skill)); got != "a template" {
			b.Errorf("files changed: %s", got)
		}
	})
}

func TestUsersOwnModelAndSkillsAreKeptAndAResumeGetsNewOnes(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.write(b.home+"/.claude/settings.json", `{"model":"users-model"}`)
		b.appendTo(b.home+"/.codex/config.toml", "model = 'users-model'\n")
		for _, skills := range []string{b.home + "/.claude/skills", b.home + "/.agents/skills"} {
			b.write(skills+"/mine/SKILL.md", "---\nname: my-own-skill\ndescription: my-own-skill helps.\n---\n")
			if err := os.CopyFS(skills+"/eki", os.DirFS("../../../assets/skills")); err != nil {
				b.Fatal(err)
			}
		}
		req := b.request("model: run true")
		req.Session = b.finish(req).session
		has(b, b.model.Last().Model, "users-model")
		has(b, b.model.Last().System, "my-own-skill")
		lacks(b, b.model.Last().System, "eki:stage", "eki:decompose", "eki:review", "eki:promote")

		b.write(b.eki+"/skills/changelog/SKILL.md", "Newest entry first.\n")
		req.Prompt, b.settings.Model = "write the release notes", "ekis-model"
		req.Skills = []agentkit.Skill{{Name: "changelog", Description: "Writes release notes.", Dir: b.eki + "/skills/changelog"}}
		b.model.SetScript(func(turn scripted.Turn) scripted.Reply {
			if listed := listedSkill.FindStringSubmatch(turn.System + turn.Prompt()); listed != nil && len(turn.Results()) == 1 {
				return scripted.Reply{Run: fmt.Sprintf("cat %q/SKILL.md", listed[1])}
			}
			return scripted.Say("ok")
		})
		b.finish(req)
		has(b, b.results(), "Newest entry first.")
		has(b, b.model.Last().Model, "ekis-model")
	})
}

func TestBrokenServerIsNamed(t *testing.T) {
	eachProgram(t, func(b *bench) {
		req := b.request("hello")
		req.MCP = map[string]agentkit.MCPServer{"broken": {Command: b.home + "/missing"}}
		got := b.run(b.Context(), req, map[string]agentkit.End{"claude": agentkit.Done, "codex": agentkit.Failed}[b.name])
		has(b, got.Reason+got.text(agentkit.NoteEvent), "the MCP server broken did not start")
	})
}
