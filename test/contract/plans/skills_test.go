//go:build contract

// Package plans shows the shipped skills, and staging, at work in both real agents.
package plans

import (
	"regexp"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

var skills = []string{"eki:stage", "eki:decompose", "eki:review", "eki:promote"}

func withAgents(t *testing.T) *rig.Rig {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude()
	r.UseCodex()
	r.Write("notes.md", "- [ ] Feed the cat\n")
	r.Sh("git init -q . && git add . && git commit -qm Start")
	return r
}

func TestTheUsersOwnAgentsDriveEkiThroughTheSkills(t *testing.T) {
	for agent, args := range map[string][]string{
		"claude": {"-p", "/eki:decompose notes.md", "--allowedTools", "Bash"},
		"codex":  {"exec", "--sandbox", "danger-full-access", "$eki:decompose notes.md"},
	} {
		t.Run(agent, func(t *testing.T) {
			r := withAgents(t)
			r.Must("skills", "install")
			r.Write(r.Home+"/.profile", "PATH="+r.Bin+":$PATH\n") // Codex runs commands in a login shell
			r.Must("engine", "start")
			// The model runs the first command in the skill, so it must have been given the skill.
			r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
				if len(turn.Results()) > 0 {
					return scripted.Say(turn.Results()[0])
				}
				return scripted.Reply{Run: strings.Replace(regexp.MustCompile("eki decompose PLAN[^`]*").FindString(string(turn.Body)), "PLAN", "notes.md", 1)}
			})
			cmd := r.Command(agent, args...)
			cmd.Env = append(cmd.Env, r.Model.ClaudeEnv(scripted.Subscription)...)
			if result := r.Launch(cmd).Finish(); !strings.Contains(result.Stdout, "notes-01  Feed the cat") {
				t.Fatalf("%+v", result)
			}
			offered := string(r.Model.Turns()[0].Body)
			for _, skill := range skills {
				if !strings.Contains(offered, skill) {
					t.Errorf("%s was not offered", skill)
				}
			}

			seen := len(r.Model.Turns())
			r.Model.SetScript(nil)
			r.Must("ask", "--to", agent, "fix the failing test")
			r.Must("ask", "--to", agent, "fix the failing test with $eki:promote")
			for _, turn := range r.Model.Turns()[seen:] {
				if body := string(turn.Body); strings.Contains(body, "eki:stage") || strings.Contains(body, "eki promote --dry-run") {
					t.Error("a queued run was given the skills")
				}
			}
		})
	}
}

func TestStagingReadsTheRepositoryAndCannotWriteToIt(t *testing.T) {
	for agent, attempt := range map[string]scripted.Reply{
		"claude": {Tool: "Grep", Input: `{"pattern":"secret","output_mode":"content"}`},
		"codex":  {Run: "cat code.txt; touch scribble"},
	} {
		t.Run(agent, func(t *testing.T) {
			r := withAgents(t)
			r.Write("code.txt", "the secret is tuna")
			r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
				if len(turn.Results()) == 0 {
					return attempt
				}
				title := "Serve " + regexp.MustCompile("tuna").FindString(turn.Results()[0])
				return scripted.Reply{Result: `{"questions":[],"tasks":[{"title":"` + title + `","done":"","must_not":"","check":"","after":[]}]}`}
			})
			r.Must("stage", "notes.md", "--auto", "--to", agent)
			tasks := rig.JSON[[]api.PlannedTask](r, "decompose", "notes.md")
			if status := r.Sh("git status --porcelain"); len(tasks) != 1 || tasks[0].Title != "Serve tuna" || status != "M notes.md\n?? code.txt" {
				t.Errorf("%+v, with the checkout at:\n%s", tasks, status)
			}
		})
	}
}

func TestASandboxedAgentCanWriteTheRulesItLearns(t *testing.T) {
	const done = `{"summary":"Did it.","spec":"As asked.","decisions":[],"rejected":[],"question":"","commit_message":""}`
	for agent, file := range map[string]string{"claude": "CLAUDE.md", "codex": "AGENTS.md"} {
		t.Run(agent, func(t *testing.T) {
			r := withAgents(t)
			r.Sh("echo Rules >" + file + " && git add . && git commit -qm Rules")
			r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
				if len(turn.Results()) > 0 {
					return scripted.Reply{Result: done}
				}
				if asked := regexp.MustCompile(`Add rules to (\S+)`).FindStringSubmatch(turn.Prompt()); asked != nil {
					return scripted.Reply{Run: "echo 'Serve tuna.' >>" + asked[1]}
				}
				return scripted.Reply{Run: "echo beans >bowl"}
			})
			r.Must("tackle", "notes.md", "--to", agent)
			r.Must("wait")
			r.Write(rig.JSON[api.Task](r, "show", "notes-01").Worktree+"/bowl", "tuna\n")
			r.Sh("git -C " + r.EkiHome.Worktree("notes-01") + " commit -qam Tuna && eki review notes-01")
			task := rig.JSON[api.Learning](r, "learn", "--to", agent).Task
			r.Must("wait")
			if got := r.Sh("git show eki/" + task + ":" + file); got != "Rules\nServe tuna." {
				t.Errorf("%s is %q", file, got)
			}
		})
	}
}
