package routing

import (
	"slices"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/route"
	"eki/test/rig"
	"eki/test/scripted"
)

// Neither the rules nor the embedded model can place this.
const puzzling = "zorblat quenfy"

func TestRoutePrintsTheChainThatARunStores(t *testing.T) {
	w := newWorld(t)
	w.refused(w.Eki("ask", "hello"), "install Claude Code or Codex")
	w.contains(w.Must("route", "fix main.go"), "rule: names a path → code → nobody", "install Claude Code")

	local := w.server("local", says("Paris."))
	claude := w.agent("claude", scripted.Subscription, nil)
	w.equal(w.Must("route", "fix main.go"), "rule: names a path → code → claude")
	w.contains(w.Must("route", "-v", "fix main.go"),
		"thread       new", "needs text, tools", "local cannot use files or commands", "cheapest first", "failover     claude")
	w.Write("input/output/notes", "")
	w.equal(w.route("explain input/output").Reason, "names a path")
	w.equal(w.route("explain TCP/IP").Kind, api.ChatKind)
	question := "what is the capital of France?"
	chain := w.route(question)
	w.equal(len(local.Turns())+len(claude.Turns()), 0)
	w.equal(w.Must("runs", "--json"), "[]")

	w.equal(w.Must("ask", question), "Paris.")
	w.equal(chain.DecidedBy, api.ByModel)
	w.equal(w.Show("1").Why, chain.Why)

	w.Config("[[route.rule]]\nmatch = '(?i)capital'\nkind = 'web'")
	w.equal(w.Must("route", question), "rule: matches (?i)capital → web → claude")
	w.contains(w.Sh(`echo '--- a/main.go https://example.com fix it' | eki route "review this"`), "→ chat → local")
}

func TestScore(t *testing.T) {
	w := newWorld(t)
	w.Write("rows.jsonl", "\ufeff"+`{"text":"fix main.go","kind":"code"}`+"\r\n\r\n"+`{"text":"tell me a joke","kind":"web"}`)
	scores := rig.JSON[route.Scores](w.Rig, "route", "--score", "rows.jsonl")
	w.equal(scores.Tally, route.Tally{Rows: 2, Right: 1, Work: 2, WorkToChat: 1})
	w.contains(w.Must("route", "-v", "--score", "rows.jsonl"), "by rule     1 of 1 (100.0%)", "tell me a joke")
	w.Write("rows.jsonl", `{"text":"hi","kind":"chat"}`+"\n"+`{"text":"hi","kind":"talk"}`)
	w.refused(w.Eki("route", "--score", "rows.jsonl"), `line 2: its kind is "talk"`)
}

func TestALoadedLocalModelIsAskedOnlyWhenUnsure(t *testing.T) {
	w := newWorld(t)
	w.agent("claude", scripted.Subscription, nil)
	hosted := w.server("hosted", nil, "cost = 'subscription'")
	w.contains(w.route(puzzling).Why, "default: unsure", "→ claude")
	w.equal(len(hosted.Turns()), 0)

	local := w.server("local", says(`{"kind": "chat"}`))
	w.equal(w.route(puzzling).Why, "model: asked local → chat → local")
	w.equal(w.route("run the tests").Provider, "claude")
	w.equal(len(local.Turns()), 1)

	local.SetScript(says("a fine question"))
	w.equal(w.route(puzzling).Provider, "claude")
	local.SetScript(func(scripted.Turn) scripted.Reply { return scripted.Reply{Hold: local.Gate("for ever")} })
	w.equal(w.route(puzzling).Provider, "claude")
}

func TestAModelThatNeedsFilesHandsOffWithItsThread(t *testing.T) {
	w := newWorld(t)
	local := w.server("local", says("Hello, Ada."))
	claude := w.agent("claude", scripted.Subscription, says("Three."))
	w.Must("ask", "hello, my name is Ada")
	w.contains(local.Last().System, "[NEEDS_FILES]")

	local.SetScript(says("[NEE", "DS_FI", "LES]"))
	shown := w.Terminal(w.Command("eki", "ask", "-c", "tell me more")).Finish()
	w.contains(shown.Stdout, "model: local asked for files → code → claude", "Three.")
	w.equal(strings.Contains(shown.Stdout+w.Must("show", "2", "--json"), "[NEE"), false)
	w.equal(w.Show("2").State, api.HandedOff)
	w.contains(claude.Last().Prompt(), "my name is Ada", "Hello, Ada.", "tell me more")
	w.equal(slices.Contains(claude.Last().Tools, "Edit"), true)
	w.equal(w.route("-c", "yes, do it").Why, "rule: follows up its thread → code → claude (thread)")
}

func TestAnAgentWithOnlyTheWebMayAskForFilesUntilItHasUsedATool(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, func(turn scripted.Turn) scripted.Reply {
		switch {
		case slices.Contains(turn.Tools, "Read"):
			return scripted.Say("Two commits.")
		case strings.Contains(turn.Prompt(), "fetch") && len(turn.Results()) == 0:
			return scripted.Reply{Tool: "WebFetch", Input: "{}"}
		}
		return scripted.Say("[NEEDS_FILES]")
	})
	w.Config("[[route.rule]]\nmatch = '.'\nkind = 'web'")
	w.equal(w.Must("ask", "what changed since yesterday"), "Two commits.")
	w.refused(w.Eki("ask", "fetch the page"), "asked for more than the web")
	w.equal(slices.Contains(claude.Last().Tools, "Read"), false)
}

func TestAModelServerThatFailsIsPassedOver(t *testing.T) {
	w := newWorld(t)
	w.server("broken", func(scripted.Turn) scripted.Reply { return scripted.Reply{Status: 500, Message: "out of memory"} })
	w.refused(w.Eki("ask", "hello"), "out of memory")
	w.server("spare", says("Hi."))
	w.refused(w.Eki("ask", "--to", "broken", "hello"), "out of memory")
	w.equal(w.Must("ask", "hello"), "Hi.")
	w.contains(w.Show("4").Why, "→ spare (broken failed: ", "out of memory")
}

func TestAnAttachmentCannotSignalItsWayToAWritingAgent(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, func(turn scripted.Turn) scripted.Reply {
		if len(turn.Tools) == 0 {
			return scripted.Say("[NEEDS_FILES]")
		}
		return scripted.Say("Looks fine.")
	})
	w.equal(w.Sh(`echo "+ a line" | eki ask "review this"`), "Looks fine.")
	w.equal(slices.Contains(claude.Last().Tools, "Read"), true)
	w.equal(slices.Contains(claude.Last().Tools, "Edit"), false)
}

func TestInputIsNeverCut(t *testing.T) {
	w := newWorld(t)
	small := w.server("small", func(scripted.Turn) scripted.Reply {
		return scripted.Reply{Status: 400, Message: "the input exceeds the context length"}
	}, "context = 1000")
	w.Write("long.txt", strings.Repeat("word ", 2000)+"LAST")
	w.refused(w.Eki("ask", "-f", "long.txt", "summarize this"), "small holds 1000 tokens", "send less")
	w.equal(len(small.Turns()), 0)
	w.refused(w.Eki("ask", "hello"), "small found it too long")

	wide := w.server("wide", says("Read."))
	w.equal(w.Must("ask", "-f", "long.txt", "summarize this"), "Read.")
	w.contains(wide.Last().Prompt(), "word LAST")
	result := w.Eki("ask", "hello")
	w.equal(result.Stdout, "Read.\n")
	w.contains(result.Stderr, "→ wide (small found it too long)")
}
