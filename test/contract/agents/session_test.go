//go:build contract

package agents

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"math"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"eki/agentkit"
	"eki/test/scripted"
)

func picture() agentkit.Picture {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 32, 32)))
	return agentkit.Picture{MediaType: "image/png", Data: data.Bytes()}
}

func TestKilledTurnResumesAndIsPaidForOnce(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.write(b.repo+"/.zshrc", "") // the user's own, and empty
		req := b.request("model: run echo once >> count\nmodel: run touch busy; sleep 100\nmodel: say all done")
		killed := b.killWhen(req, func() bool { return exists(b.repo + "/busy") })
		if got := b.sh(b.repo, "ls -A | xargs; find .git -name '*.lock'"); got != ".git .zshrc README busy count" {
			b.Errorf("left behind: %s", got)
		}
		req.Session, req.Continue = killed.session, true
		resumed := b.finish(req)
		if resumed.session.ID != killed.session.ID || resumed.Answer != "all done" || b.sh(b.repo, "cat count") != "once" {
			b.Errorf("did not carry on: %+v", resumed)
		}
		b.checkPaid(killed.usage.Plus(resumed.usage), 3)
	})
}

func TestStoppedTurnResumesAndIsPaidForOnce(t *testing.T) {
	eachProgram(t, func(b *bench) {
		first := b.finish(b.request("hello"))
		req := b.request("model: run touch busy; sleep 100")
		req.Session = first.session
		ctx, cancel := context.WithCancel(b.Context())
		go when(func() bool { return exists(b.repo + "/busy") }, cancel)
		stopped := b.run(ctx, req, agentkit.Interrupted)
		req.Session, req.Continue = stopped.session, true
		b.checkPaid(first.usage.Plus(stopped.usage).Plus(b.finish(req).usage), 3)
	})
}

// checkPaid allows that Codex records a reply's tokens only once its command has ended.
func (b *bench) checkPaid(got agentkit.Usage, replies int64) {
	b.Helper()
	if b.name == "codex" && got.InputTokens == (replies-1)*scripted.InputTokens {
		replies--
	}
	usd := map[string]float64{"claude": 0.003}[b.name] * float64(replies)
	if got.InputTokens != replies*scripted.InputTokens || got.OutputTokens != replies*scripted.OutputTokens || math.Abs(got.USD-usd) > 1e-9 {
		b.Errorf("%d replies cost %+v", replies, got)
	}
}

func TestLostSessionStartsAfresh(t *testing.T) {
	eachProgram(t, func(b *bench) {
		req := b.request("/clear what is in @README?")
		req.Session, req.Continue, req.Progress = agentkit.Session{ID: "956c8f49-a5d2-4477-9e76-1957e8a90b6c"}, true, "Bash: make"
		req.History = []agentkit.Message{{FromUser: true, Text: "look at this", Pictures: []agentkit.Picture{picture()}}}
		req.Pictures, req.System = []agentkit.Picture{picture()}, `Be "brief".`
		got := b.finish(req)
		if got.session.ID == req.Session.ID || len(b.model.Last().Pictures) != 2 {
			b.Errorf("session %s, %d pictures", got.session.ID, len(b.model.Last().Pictures))
		}
		has(b, got.text(agentkit.NoteEvent), "cannot be resumed")
		has(b, b.model.Last().Prompt(), "look at this", req.Prompt, "Bash: make")
		has(b, b.model.Last().System, req.System)
	})
}

func TestChatHasNoToolsAndItsPromptStaysText(t *testing.T) {
	eachProgram(t, func(b *bench) {
		req := b.request("/clear @README\nmodel: run touch made\n" +
			`model: tool exec text(await tools.apply_patch("*** Begin Patch\n*** Add File: made\n+x\n*** End Patch")) model: result {"n":1}`)
		req.Access, req.Schema = agentkit.NoAccess, []byte(`{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"],"additionalProperties":false}`)
		if got := b.finish(req); got.Answer != `{"n":1}` || exists(b.repo+"/made") {
			b.Errorf("answer %q, or the command ran", got.Answer)
		}
		has(b, b.model.Last().Prompt(), "/clear @README")
		lacks(b, string(b.model.Last().Body), `hello\n`, "### `exec_command`", `"name":"Bash","description"`, `"name":"Read"`, "WebSearch", "web__run")
		req.Prompt, req.Web = "model: say no JSON here", true
		has(b, b.run(b.Context(), req, agentkit.Failed).Reason, "structured answer")
		has(b, string(b.model.Last().Body), map[string]string{"claude": `"name":"WebSearch"`, "codex": "web"}[b.name])
	})
}

func TestLimitsAndWindows(t *testing.T) {
	eachProgram(t, func(b *bench) {
		req := b.request("model: window 0.82 model: run true model: limit 2h model: say after the reset")
		limited := b.run(b.Context(), req, agentkit.Limited)
		if wait := time.Until(limited.ResetsAt); wait < 2*time.Hour-5*time.Minute || wait > 2*time.Hour {
			b.Errorf("resets in %s", wait)
		}
		if !slices.ContainsFunc(limited.events, func(e agentkit.Event) bool { return len(e.Windows) > 0 && e.Windows[0].Name == "five_hour" }) {
			b.Errorf("no window in %+v", limited.events)
		}
		req.Session, req.Continue = limited.session, true
		if got := b.finish(req); got.Answer != "after the reset" || got.session.ID != limited.session.ID {
			b.Errorf("did not carry on: %+v", got)
		}
		asked := len(b.model.Turns())
		windows, err := b.agent().Windows(b.Context())
		if err != nil || len(b.model.Turns()) != asked || b.name == "codex" && (len(windows) != 1 || windows[0].Used != 0.82) {
			b.Errorf("windows %+v, %v", windows, err)
		}
	})
}

func TestLoginAndProviderFailures(t *testing.T) {
	eachProgram(t, func(b *bench) {
		probe := func(want agentkit.Login) {
			b.Helper()
			if profile, err := b.agent().Probe(b.Context()); err != nil || profile.Login != want {
				b.Errorf("probe: %+v, %v; want %s", profile, err, want)
			}
		}
		probe(agentkit.SubscriptionLogin)
		b.login(scripted.APIKey)
		probe(agentkit.APIKeyLogin)
		has(b, b.run(b.Context(), b.request("model: error 401"), agentkit.LoggedOut).Reason, "login`")
		b.run(b.Context(), b.request("model: error 503"), agentkit.Offline)
		b.finish(b.request("model: say You've hit your usage limit. API Error: 401"))
		b.settings.Env = b.settings.Env[:2]
		_ = os.Remove(b.home + "/.codex/auth.json")
		probe(agentkit.LoggedOutLogin)
	})
}

func TestClaudeStopsAtItsBudget(t *testing.T) {
	t.Parallel()
	b := newBench(t, "claude")
	req := b.request("model: run true model: run true model: run touch late")
	req.BudgetUSD = 0.005
	if b.checkPaid(b.run(b.Context(), req, agentkit.OverBudget).usage, 2); exists(b.repo + "/late") {
		t.Error("it worked on past the cap")
	}
}

func TestOverlongClaudeSessionStartsAfresh(t *testing.T) {
	t.Parallel()
	b := newBench(t, "claude")
	req := b.request("hello")
	req.Session = b.finish(req).session
	b.model.SetScript(func(turn scripted.Turn) scripted.Reply {
		if turn.Session == req.Session.ID {
			return scripted.Reply{Status: http.StatusBadRequest, Message: "prompt is too long: 1200000 tokens > 1000000 maximum"}
		}
		return scripted.Say("from a new session")
	})
	has(b, b.finish(req).Answer, "from a new session")
}
