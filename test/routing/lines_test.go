package routing

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"eki/backend/api"
	"eki/backend/store"
	"eki/test/scripted"
)

func TestRunsThatWaitAlikeAreLeftAloneAndThenGoInOrder(t *testing.T) {
	w := newWorld(t)
	w.Config("parallel = 1")
	var limited atomic.Bool
	limited.Store(true)
	model := w.server("busy", func(scripted.Turn) scripted.Reply {
		if limited.Load() {
			return scripted.Reply{Limit: time.Now().Add(time.Second)}
		}
		return scripted.Say("Hi.")
	}, "cost = 'subscription'")
	w.Sh(`eki pause; for i in 1 2 3 4 5 6; do eki ask -b -d "hello $i"; done; eki resume`)
	db, err := store.Open(w.EkiHome)
	w.Check(err)
	defer db.Close()
	parkedUntil := func() int64 {
		run, err := db.Run(t.Context(), 6)
		w.Check(err)
		return run.NotBefore
	}
	w.Await("the last to be parked", func() bool { return parkedUntil() != 0 })
	before, attempts := parkedUntil(), w.Show("1").Attempt
	w.AwaitRun("1", func(run api.RunDetail) bool { return run.Attempt >= attempts+2 })
	w.equal(parkedUntil(), before)
	w.awaitWaiting("6", "busy is paused")

	w.Must("cancel", "3")
	w.Must("engine", "stop") // the next one has to find the line again
	w.awaitWaiting("6", "busy is paused")
	limited.Store(false)
	w.Must("wait", "1", "2", "4", "5", "6")
	turns := model.Turns()
	for i, turn := range turns[len(turns)-3:] {
		w.equal(turn.Prompt(), "hello "+strconv.Itoa(4+i))
	}
}

func TestARunThatFitsANewProviderLeavesTheLine(t *testing.T) {
	w := newWorld(t)
	w.server("busy", func(scripted.Turn) scripted.Reply { return scripted.Reply{Limit: time.Now().Add(time.Hour)} }, "cost = 'subscription'")
	long := w.Must("ask", "-d", "summarise this:\n"+strings.Repeat("word ", 1000))
	w.awaitWaiting(long, "busy is paused")
	short := w.Must("ask", "-d", "tell me a joke")
	w.awaitWaiting(short, "busy is paused")
	w.server("small", says("Hi."), "context = 1000")
	w.Must("status")
	w.Must("wait", short)
	w.equal(w.Show(long).State, api.Queued)
}
