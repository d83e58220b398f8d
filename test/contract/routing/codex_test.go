//go:build contract

// Package routing tests limits with the real Codex beside the real Claude Code.
package routing

import (
	"strings"
	"testing"
	"time"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func TestStatusReadsCodexsWindowsWithoutAModelCall(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude()
	r.UseCodex()
	r.Config("[route]\ncode = ['codex', 'claude']")
	r.Model.SetWindows(scripted.Window{Used: 0.82, ResetsAt: time.Now().Add(time.Hour)})
	r.Await("the meter", func() bool { return strings.Contains(r.Must("status"), " 82%") })
	expect(t, r.Must("route", "fix main.go"), "rule: names a path → code → claude (codex last: five_hour 82%)")
	if turns := r.Model.Turns(); len(turns) > 0 {
		t.Errorf("%d model calls were made", len(turns))
	}
}

func TestEachAgentTakesOverFromTheOther(t *testing.T) {
	for order, limited := range map[string]scripted.API{"'claude', 'codex'": scripted.Messages, "'codex', 'claude'": scripted.Responses} {
		t.Run(string(limited), func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.UseClaude()
			r.UseCodex()
			r.Config("[route]\ncode = [" + order + "]")
			r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
				switch first := len(turn.Results()) == 0; {
				case turn.API == limited && first:
					return scripted.Reply{Run: "echo half > work"}
				case turn.API == limited:
					return scripted.Reply{Limit: time.Now().Add(time.Hour)}
				case first && strings.Contains(turn.Prompt(), "echo half > work"):
					return scripted.Reply{Run: "echo rest >> work"}
				}
				return scripted.Say("Finished.")
			})
			expect(t, r.Must("ask", "fix main.go"), "Finished.")
			expect(t, r.Read("work"), "half\nrest\n")
			expect(t, r.Show("2").Why, "five_hour 100% until")
		})
	}
}

func TestCodexIsHeldToTheDailyCapByItsPrices(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex("price_in = 1000", "price_out = 10000") // $2 a reply
	r.Check(r.Model.WriteCodexHome(r.Home+"/.codex", scripted.APIKey))
	r.Model.SetScript(func(scripted.Turn) scripted.Reply { return scripted.Reply{Run: "sleep 0.3"} })
	id := r.Must("ask", "-d", "fix main.go")
	run := r.AwaitRun(id, func(run api.RunDetail) bool { return strings.Contains(run.Waiting, "of its $5.00 for today") })
	if run.Interruptions > 0 || run.USD > 10 {
		t.Errorf("it spent $%.2f, with %d interruptions", run.USD, run.Interruptions)
	}
	t.Logf("$%.2f counted for %d replies", run.USD, len(r.Model.Turns()))
}
