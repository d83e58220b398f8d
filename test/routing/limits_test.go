package routing

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
	"eki/test/tools"
)

func fiveHour(used float64) []scripted.Window {
	return []scripted.Window{{Used: used, ResetsAt: time.Now().Add(time.Hour)}}
}

func TestAProviderNearItsLimitGoesLastAndIsLeftToTheUser(t *testing.T) {
	w := newWorld(t)
	w.agent("first", scripted.Subscription, nil).SetWindows(fiveHour(0.82)...)
	w.agent("second", scripted.Subscription, nil)
	w.equal(w.route("fix main.go").Why, "rule: names a path → code → first")
	w.Must("ask", "hello")
	w.equal(w.route("fix main.go").Why, "rule: names a path → code → second (first last: five_hour 82%)")
	w.contains(w.Must("status"), "five_hour  ████████████████░░░░ 82%", "resets ", "read ", "unknown until it reports")
	w.equal(w.route("-c", "fix main.go").Provider, "first")

	id := w.Must("ask", "-d", "-b", "--to", "first", "hello")
	w.equal(w.awaitWaiting(id, "leaves you the last 20%").Attempt, 0)
	w.Must("hurry", id)
	w.Must("wait", id)
}

func TestBackgroundWorkStopsAtTheReserve(t *testing.T) {
	w := newWorld(t)
	w.agent("claude", scripted.Subscription, func(turn scripted.Turn) scripted.Reply {
		if strings.Contains(turn.Prompt(), "carry on") {
			return scripted.Say("Finished.")
		}
		return scripted.Reply{Run: "true", Windows: fiveHour(0.85)}
	})
	id := w.Must("ask", "-d", "-b", "fix main.go")
	stopped := w.awaitWaiting(id, "five_hour 85%")
	w.Must("hurry", id)
	w.Must("wait", id)
	run := w.Show(id)
	w.equal(run.Answer, "Finished.")
	w.equal(run.Session, stopped.Session)
	w.equal(run.Interruptions, 0)
}

func TestALimitHandsOffWithTheWorkSoFar(t *testing.T) {
	w := newWorld(t)
	first := w.agent("first", scripted.Subscription, nil)
	second := w.agent("second", scripted.Subscription, says("Took over."))
	w.equal(w.Must("ask", "fix main.go model: run touch half-done model: limit"), "Took over.")
	w.equal(w.Show("1").State, api.HandedOff)
	w.contains(w.Show("2").Why, "→ second (first is at five_hour 100% until ")
	w.contains(second.Last().Prompt(), "fix main.go", "> [Bash: touch half-done]")
	w.contains(w.Must("status"), "paused until ")
	w.equal(w.route("hello").Provider, "second")
	w.equal(len(first.Turns()), 2)
}

func TestALimitWithNobodyElseWaitsAndResumesItsSession(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, nil)
	w.equal(w.Must("ask", "fix main.go model: run echo once >> log model: limit 3s model: say Resumed."), "Resumed.")
	run := w.Show("1")
	w.equal(run.Attempt, 2)
	w.equal(run.Interruptions, 0)
	w.equal(claude.Last().Session, claude.Turns()[0].Session)
	w.equal(w.Read("log"), "once\n")
	w.equal(len(w.provider("claude").Windows), 0)
}

func TestALimitThatNamesNoResetIsNeitherAnAnswerNorTriedAgainAtOnce(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, func(scripted.Turn) scripted.Reply {
		return scripted.Reply{Status: 429, Message: "You are out of usage, back at teatime"}
	})
	run := w.awaitWaiting(w.Must("ask", "-d", "hello"), "claude is paused until")
	w.equal(run.Answer, "")
	w.equal(run.Interruptions, 0)
	w.equal(time.Until(w.provider("claude").CoolsUntil) > time.Minute, true)
	w.equal(len(claude.Turns()), 1)
}

func TestALoggedOutProviderPausesAndRecoversByItself(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, func(scripted.Turn) scripted.Reply { return scripted.Reply{Status: 401} })
	first := w.Must("ask", "-d", "hello")
	w.awaitWaiting(first, "claude auth login")
	second := w.Must("ask", "-d", "hello again")
	w.awaitWaiting(second, "claude auth login")
	w.contains(w.provider("claude").Problem, "claude auth login")
	claude.SetScript(says("Back."))
	w.Must("wait", first, second)
	w.equal(w.Show(first).Interruptions, 0)
}

func TestWithEveryProviderOfflineARunIsNotPassedToAndFro(t *testing.T) {
	w := newWorld(t)
	down := func(scripted.Turn) scripted.Reply { return scripted.Reply{Status: 503} }
	w.server("one", down)
	two := w.server("two", down)
	w.Must("ask", "-d", "hello")
	w.AwaitRun("1", func(run api.RunDetail) bool { return run.State == api.HandedOff })
	w.awaitWaiting("2", "two is paused")
	two.SetScript(says("Back."))
	w.Must("wait", "1")
	w.equal(w.Show("2").Answer, "Back.")
}

func TestAgentsThatStartTogetherAreStaggered(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, nil)
	w.Config("[[route.rule]]\nmatch = '.'\nkind = 'chat'")
	w.Must("pause")
	first, second := w.Must("ask", "-d", "model: hold both"), w.Must("ask", "-d", "model: hold both")
	w.Must("resume")
	w.Worker(second)
	claude.Gate("both").Open()
	w.Must("wait")
	if gap := w.Show(second).StartedAt.Sub(*w.Show(first).StartedAt); gap < 400*time.Millisecond {
		t.Errorf("they started %s apart", gap)
	}
}

func TestAMeteredServerNeedsPricesAndKeepsToItsCap(t *testing.T) {
	w := newWorld(t)
	w.server("unpriced", nil, "cost = 'metered'")
	w.refused(w.Eki("ask", "hello"), "price_in and price_out", "[provider.unpriced]")
	paid := w.server("paid", says("Hi."), "cost = 'metered'", "price_in = 2000", "price_out = 10000")
	w.refused(w.Eki("ask", "-b", "hello"), `set chat = ["paid"] under [route]`)
	w.Config("[route]\nchat = ['paid']")
	w.Must("ask", "-b", "hello")
	w.equal(w.Show("1").USD, 3.0)
	w.Must("ask", "hello")
	id := w.Must("ask", "-d", "hello")
	w.awaitWaiting(id, "paid has spent $6.00 of its $5.00 for today")
	w.contains(w.Must("status"), "$6.00 of $5.00")
	w.equal(w.provider("paid").SpentToday, 6.0)
	w.equal(len(paid.Turns()), 2)
	w.Config("[budget]\ndaily = 10")
	w.Must("wait", id)
}

func TestLongRequestsCannotPassTheCapAloneOrTogether(t *testing.T) {
	w := newWorld(t)
	paid := w.server("paid", nil, "cost = 'metered'", "price_in = 3000", "price_out = 1") // $3 for 1,000 tokens
	w.refused(w.Eki("ask", "--to", "paid", strings.Repeat("word ", 2000)), "about $10.00 to read this", "raise daily")
	long := strings.Repeat("word ", 600) + "model: hold first"
	w.Must("ask", "-d", "--to", "paid", "explain:\n"+long)
	<-paid.Gate("first").Reached()
	id := w.Must("ask", "-d", "--to", "paid", "explain:\n"+long)
	w.awaitWaiting(id, "which running work may still spend")
	paid.Gate("first").Open()
	w.awaitWaiting(id, "$3.00 of its $5.00 for today, and this would cost more than the rest")
	w.equal(len(paid.Turns()), 1)
}

func TestAnAgentThatNeverStopsIsHeldToTheDailyCap(t *testing.T) {
	w := newWorld(t)
	var calls atomic.Int32
	w.agent("claude", scripted.APIKey, func(scripted.Turn) scripted.Reply {
		return scripted.Reply{Run: "echo " + strconv.Itoa(int(calls.Add(1)))}
	})
	w.Config("[budget]\ndaily = 0.03")
	w.Must("ask", "-d", "fix main.go")
	w.Must("ask", "-d", "look at https://example.com")
	w.awaitWaiting("1", "of its $0.03 for today")
	const reply = 0.01 // at most; the cap is checked after each one
	if spent := w.provider("claude").SpentToday; spent < 0.03 || spent > 0.03+2*reply {
		t.Errorf("it spent $%.4f", spent)
	}
}

func TestOverageIsMetered(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, nil)
	w.Must("ask", "hello")
	w.equal(w.provider("claude").SpentToday, 0.0)
	claude.SetWindows(scripted.Window{Used: 1, ResetsAt: time.Now().Add(time.Hour), Overage: true})
	w.Must("ask", "hello")
	w.contains(w.route("-b", "hello").Waiting, "claude bills for extra usage until")
	w.Must("ask", "hello")
	w.equal(w.provider("claude").SpentToday, w.Show("3").USD)
}

func TestOnlyTheUsersOwnStatusAsksAnAgentForItsWindows(t *testing.T) {
	w := newWorld(t)
	w.Write("logged", "#!/bin/sh\necho \"$1\" >>"+w.Path("starts")+"\nexec "+rig.Value(t)(tools.Path("claude"))+` "$@"`)
	w.UseClaude("command = '" + w.Path("logged") + "'")
	w.route("fix main.go")
	_, err := w.Client().Overview(t.Context(), api.Glance{})
	w.Check(err)
	w.equal(strings.Contains(w.Read("starts"), "-p"), false)

	w.Must("status")
	w.Must("status")
	w.Await("the question", func() bool { return strings.Contains(w.Read("starts"), "-p") })
	w.equal(strings.Count(w.Read("starts"), "-p"), 1)
	w.equal(w.Sh("find ~/.claude -name '*.jsonl'"), "") // which would be a session
	w.equal(len(w.Model.Turns()), 0)
}
