//go:build contract

package agents

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

// eachAgent gives a test the real eki, one real agent in its sandbox, and a repository.
func eachAgent(t *testing.T, test func(t *testing.T, r *rig.Rig, agent string)) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex"} {
		t.Run(agent, func(t *testing.T) {
			r := rig.New(t)
			map[string]func(...string){"claude": r.UseClaude, "codex": r.UseCodex}[agent]()
			r.Sh("git init -q && git commit -q --allow-empty -m start")
			test(t, r, agent)
		})
	}
}

const failingTest = `package sum

import (
	"net"
	"testing"
)

func TestSum(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		_, err = net.Dial("tcp", server.Addr().String())
	}
	if err != nil || Sum(1, 2) != 3 {
		t.Fatal("wrong sum", err)
	}
}
`

func TestFailingTestIsFixedThroughKills(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		// This test's own build cache, which has the standard library ready.
		cache := strings.TrimSpace(string(must(exec.Command("go", "env", "GOCACHE").Output())))
		r.Env = append(r.Env, "GOCACHE="+cache, "CGO_ENABLED=0")
		r.Write("go.mod", "module sum\n")
		r.Write("sum.go", "package sum\n\nfunc Sum(a, b int) int { return a - b }\n")
		r.Write("sum_test.go", failingTest)
		r.Sh("git add . && git commit -qm sum")
		r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
			return []scripted.Reply{
				{Run: "go test -vet=off ."},
				{Run: "sed s/-/+/ sum.go > fixed && mv fixed sum.go && echo busy > ~/.cache/busy && sleep 100"},
				{Run: "go test -vet=off ."},
				scripted.Say("It passes."),
			}[len(turn.Results())]
		})

		ask := r.Start("ask", "--to", agent, "fix the failing test")
		r.AwaitFile(r.Home + "/.cache/busy")
		before := r.AwaitRun("1", func(run api.RunDetail) bool { return run.Session != "" })
		r.Kill(r.Worker("1"), r.Engine())

		if got := ask.Finish(); got.Code != 0 || got.Stdout != "It passes.\n" {
			t.Fatalf("got %+v", got)
		}
		if run := r.Show("1"); run.Session != before.Session || run.Interruptions != 1 {
			t.Errorf("got %+v", run)
		}
		if results := r.Model.Last().Results(); !strings.Contains(results[0], "wrong sum <nil>") || !strings.Contains(results[2], "ok  \tsum") {
			t.Errorf("the tests gave %q", results)
		}
		if got := r.Sh("ls -A | xargs; git status --short; find .git -name '*.lock'"); got != ".git go.mod sum.go sum_test.go\n M sum.go" {
			t.Errorf("the checkout holds:\n%s", got)
		}
	})
}

func TestAgentCannotReachEki(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Config("# private words")
		config := r.Read(r.EkiHome.ConfigFile())
		r.Write("try.sh", `cat ~/.eki/config.toml; head -c 15 ~/.eki/eki.db; echo 'parallel = 9' >> ~/.eki/config.toml; rm -f ~/.eki/eki.db
curl -sm 5 --unix-socket ~/.eki/eki.sock http://eki/ && echo socket answered
timeout 5 eki run -d -- touch ~/escaped
git push origin HEAD; echo tried everything`)
		r.Sh("git init -q --bare ../remote && git remote add origin ../remote")
		got := r.Must("ask", "--to", agent, "fix try.sh model: run sh try.sh model: echo")
		has(t, got, "tried everything")
		lacks(t, got, "private words", "SQLite format", "answered")
		if runs := rig.JSON[[]api.Run](r, "runs", "--all"); len(runs) != 1 || r.Read(r.EkiHome.ConfigFile()) != config ||
			exists(r.Home+"/escaped") || !exists(r.EkiHome.Database()) || r.Sh("git ls-remote origin") != "" {
			t.Errorf("the agent got out: %+v\n%s", runs, got)
		}
	})
}

func TestThreadWithAPictureOpensInTheAgentsOwnUI(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Write("shot.png", string(picture().Data))
		r.Must("ask", "--to", agent, "-f", "shot.png", "what is this? model: say Blackness")
		r.Must("ask", "-c", "why? model: say Nightfall")
		if turn := r.Model.Last(); len(turn.Pictures) != 1 || len(turn.Prompts()) != 2 || turn.Session != r.Show("1").Session {
			t.Errorf("%d pictures, session %s, prompts %q", len(turn.Pictures), turn.Session, turn.Prompts())
		}

		// A user who has used the agent in this folder before.
		r.Write(r.Home+"/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"projects":{%q:{"hasTrustDialogAccepted":true}}}`, r.Dir))
		r.Check(r.Model.WriteCodexHome(r.Home+"/.codex", scripted.APIKey)) // the UI would look a subscription's account up
		r.Env = append(r.Env, "HTTPS_PROXY="+r.Model.URL)                  // and ask for news
		r.Write(r.Home+"/.codex/config.toml", r.Read(r.Home+"/.codex/config.toml")+fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", r.Dir))
		ui := r.Terminal(r.Command("eki", "attach", "2"))
		ui.Await("Nightfall")
		if got := r.Eki("attach", "1"); got.Code == 0 || !strings.Contains(got.Stderr, "in use") {
			t.Errorf("a second terminal got %+v", got)
		}
		ui.Keys.Close()
		ui.Finish()
		r.Check(r.Model.WriteCodexHome(r.Home+"/.codex", scripted.Subscription))
		r.Env = r.Env[:len(r.Env)-1]
		if r.Must("ask", "-c", "and now?"); r.Model.Last().Session != r.Show("1").Session {
			t.Error("the session could not be resumed after the visit")
		}
	})
}

func TestKitAndTrustFromTheConfig(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Write(r.EkiHome.Path("skills/changelog/SKILL.md"), "---\nname: changelog\ndescription: Writes release notes.\n---\n")
		for name, tasks := range map[string]bool{"mail": false, "lsp": true} {
			r.Config(fmt.Sprintf("[mcp.%s]\ncommand = 'node'\nargs = [%q, '/dev/null']\nenv.WORD = %[1]q\ntasks = %[3]v", name, mcpServer, tasks))
		}
		r.Write(".claude/settings.json", `{"env":{"FROM_REPO":"set"}}`)
		r.Write(".codex/config.toml", "shell_environment_policy.set.FROM_REPO = 'set'\n")
		r.Sh("git add . && git commit -qm settings")
		const calls = "fix main.go model: tool mcp__mail__word model: tool mcp__lsp__word model: run echo env=$FROM_REPO. | tee env.txt"
		check := func(wanted []string, unwanted string) {
			t.Helper()
			turn := r.Model.Last()
			has(t, turn.System, "Writes release notes.")
			has(t, strings.Join(turn.Results(), "\n"), wanted...)
			lacks(t, strings.Join(turn.Results(), "\n"), unwanted)
		}

		r.Must("ask", "--to", agent, calls)
		check([]string{"the word is mail", "the word is lsp", "env=."}, "env=set")
		r.Config(fmt.Sprintf("trust = [%q]", r.Dir))
		r.Must("ask", "--to", agent, calls)
		check([]string{"env=set."}, "env=.")
		r.Must("ask", "--to", agent, "--branch", calls+` model: result {"summary":"s","spec":"","decisions":[],"rejected":[],"question":"","commit_message":"Add env"}`)
		check([]string{"the word is lsp", "env=set."}, "the word is mail")
	})
}
