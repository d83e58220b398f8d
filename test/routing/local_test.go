package routing

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"eki/test/scripted"
)

func TestLocalNeverReachesAHostedProvider(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude", scripted.Subscription, says("Hosted."))
	w.refused(w.Eki("ask", "--local", "hello"), "no local model was found")
	local := w.server("local", says("Hi."))
	w.Config("[route]\nchat = ['claude']")
	w.equal(w.Must("ask", "--local", "hello"), "Hi.")
	w.equal(w.Must("ask", "-c", "--to", "local", "explain main.go"), "Hi.")
	w.equal(w.Must("ask", "-c", "go on"), "Hi.")
	w.refused(w.Eki("ask", "-c", "fix main.go"), "claude is not local", "--to")
	w.InitRepo()
	w.refused(w.Eki("ask", "-c", "--branch", "go on"), "claude is not local")
	w.refused(w.Eki("ask", "--local", "--to", "claude", "hello"), "claude is not local")

	local.SetScript(says("[NEEDS_WEB]"))
	w.refused(w.Eki("ask", "-c", "tell me more"), "local asked for the web")
	local.SetScript(func(scripted.Turn) scripted.Reply { return scripted.Reply{Status: 503} })
	id := w.Must("ask", "-d", "--thread", "1", "--to", "local", "again")
	w.awaitWaiting(id, "local is paused")
	w.equal(len(claude.Turns()), 0)

	w.Must("retry", id, "--to", "claude")
	w.Must("wait", id)
	w.contains(claude.Last().Prompt(), "hello", "Hi.")
	w.equal(w.route("-c", "fix main.go").Provider, "claude")
}

func TestRetryingAnEarlierRunDoesNotCarryLocalTalkAway(t *testing.T) {
	w := newWorld(t)
	hosted := w.server("hosted", says("Hosted."), "cost = 'subscription'")
	w.server("local", says("Local."))
	w.Config("[route]\nchat = ['hosted']")
	w.Must("ask", "hello")
	w.Must("ask", "-c", "--local", "my secret is blue")
	w.Must("retry", "1")
	w.Must("wait")
	w.equal(w.Show("3").Provider, "local")
	w.equal(len(hosted.Turns()), 1)
}

func TestAHandOffKeepsItsPlaceBeforeALocalFollowUp(t *testing.T) {
	w := newWorld(t)
	w.server("first", func(scripted.Turn) scripted.Reply { return scripted.Reply{Status: 429} }, "cost = 'subscription'")
	second := w.server("second", says("Hosted."), "cost = 'subscription'")
	local := w.server("local", says("Local."))
	w.Config("[route]\nchat = ['first', 'second']")
	w.Sh("eki pause; eki ask -d hello; eki ask -d -c --local 'my secret is blue'; eki resume; eki wait")
	w.equal(len(second.Turns()), 1)
	w.equal(strings.Contains(string(second.Last().Body), "secret"), false)
	w.contains(string(local.Last().Body), "Hosted.")
	w.contains(w.route("-c", "hello").Why, "→ local (thread; --local)")
}

// Routing cannot ask a server that it has yet to start whether its model is a cloud model.
func TestLocalIsKeptFromAHostedModelBehindAServerThatStartsOnDemand(t *testing.T) {
	w := newWorld(t)
	var asked atomic.Bool
	ollama := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, req *http.Request) {
		asked.CompareAndSwap(false, req.URL.Path == "/api/chat")
		if _, err := os.Stat(w.EkiHome.Path("servers")); err != nil { // no run has asked for it yet
			out.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(out, `{"capabilities":["completion"]}`)
	}))
	t.Cleanup(ollama.Close)
	w.Config("[provider.mine]\ntype = 'ollama'\nmodel = 'big:cloud'\nserve = ['true']\nurl = '" + ollama.URL + "'")
	w.refused(w.Eki("ask", "--local", "hello"), "big:cloud is a hosted model")
	w.equal(asked.Load(), false)
}

func TestLocalGoesThroughNoProxy(t *testing.T) {
	w := newWorld(t)
	local := w.model(says("Hi."))
	var carried atomic.Bool
	proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: &http.Transport{}, Rewrite: func(req *httputil.ProxyRequest) {
		carried.CompareAndSwap(false, req.In.Method == http.MethodPost)
	}})
	t.Cleanup(proxy.Close)
	w.Env = append(w.Env, "HTTP_PROXY="+proxy.URL)
	// Go passes a proxy by only for a loopback address.
	w.Config("[provider.mine]\ntype = 'openai'\nurl = '" + strings.Replace(local.URL, "127.0.0.1", "0.0.0.0", 1) + "'")
	w.equal(w.Must("ask", "--local", "hello"), "Hi.")
	w.equal(carried.Load(), false)
	w.Must("ask", "hello")
	w.equal(carried.Load(), true)
}
