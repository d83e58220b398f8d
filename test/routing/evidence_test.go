package routing

import (
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

func TestASymbolOfTheRepositoryMeansCode(t *testing.T) {
	w := newWorld(t)
	w.server("local", says("?"))
	w.agent("claude", scripted.Subscription, nil)
	const question = "explain the concept of fair_share with an analogy"
	w.equal(w.route(question).Provider, "local")
	w.InitRepo()
	w.Write("lib/test.py", "def fair_share(): pass\ndef main(): pass\n")
	// On a busy machine the first answer may come before the repository has been read.
	w.Await("the symbol to count", func() bool {
		return w.route(question).Why == "rule: names fair_share, which is in the repository → code → claude"
	})
	w.equal(w.route("what is the main idea of the Turing test?").Provider, "local")
}

func TestAModelThatSaysItLacksFilesHandsOn(t *testing.T) {
	w := newWorld(t)
	local := w.server("local", nil)
	claude := w.agent("claude", scripted.Subscription, says("Three."))
	const excuse = "I do not have access to your files, but it is often two."
	for _, answer := range []string{"NEEDS_FILES", excuse} {
		local.SetScript(says(answer))
		w.equal(w.Must("ask", "hello"), "Three.")
	}
	asked := len(claude.Turns())

	private := w.Eki("ask", "--local", "hello")
	w.equal(private.Code, 1)
	w.contains(private.Stdout+private.Stderr, excuse, "local asked for files", "claude is not local")
	w.equal(w.Must("ask", "--to", "local", "hello"), excuse)
	const discussion = `A model says "I do not have access to your files" when it has no tools.`
	local.SetScript(says(discussion))
	w.equal(w.Must("ask", "hello"), discussion)
	w.equal(len(claude.Turns()), asked)
}

func TestARetryElsewhereIsRemembered(t *testing.T) {
	w := newWorld(t)
	w.server("local", says("Local."))
	w.server("strong", says("Strong."), "cost = 'subscription'")
	w.agent("claude", scripted.Subscription, says("Agent."))
	const request = "explain monads with an example"
	w.equal(w.Must("ask", request), "Local.")
	w.Must("wait", w.Must("retry", "1", "--to", "strong"))
	w.Must("engine", "stop")

	w.equal(w.Must("ask", "Please explain monads, with a short example."), "Strong.")
	w.contains(w.route(request).Why, "→ strong (remembered from `eki retry 1 --to strong`)")
	w.equal(w.route("explain tides with an example").Provider, "local")
	w.equal(w.route("--local", request).Provider, "local")
	w.equal(w.route("--to", "claude", request).Provider, "claude")
	w.contains(w.route(request+" from ./a.hs").Why, "→ claude (strong is remembered, but cannot use files")
	w.refused(w.Eki("retry", "1", "--to", "nobody"), "no provider called")
	w.equal(w.route(request).Provider, "strong")

	w.Must("wait", w.Must("retry", "1", "--to", "claude"))
	w.equal(w.route(request).Provider, "claude")
	w.equal(w.Must("route", "--forget", "tell me a joke"), "forgot 0 remembered routes")
	w.equal(rig.JSON[api.Forgotten](w.Rig, "route", "--forget").Routes, 1)
	w.equal(strings.HasSuffix(w.route(request).Why, "→ chat → local"), true)
}
