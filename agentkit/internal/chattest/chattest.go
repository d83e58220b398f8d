// Package chattest scripts model servers for the adapters' tests.
package chattest

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"eki/agentkit"
)

// Reply is what a server answers at one path.
type Reply struct {
	Status int // 0 is 200
	Header http.Header
	Body   string
}

// Server answers the paths that it was given, and 404 to any other.
type Server struct {
	URL string

	mu     sync.Mutex
	posted map[string][]byte
}

// Serve starts a server on loopback. A key of the form "/api/show MODEL" answers only for that model.
func Serve(t *testing.T, replies map[string]Reply) *Server {
	t.Helper()
	s := &Server{posted: map[string][]byte{}}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.posted[r.URL.Path] = body
		s.mu.Unlock()
		var named struct{ Model string }
		_ = json.Unmarshal(body, &named)
		for _, key := range []string{r.URL.Path + " " + named.Model, r.URL.Path} {
			if reply, ok := replies[key]; ok {
				reply.write(w)
				return
			}
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	return s
}

func (r Reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(max(r.Status, http.StatusOK))
	_, _ = io.WriteString(w, r.Body)
}

// Posted is the last body sent to path.
func (s *Server) Posted(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.posted[path])
}

// Turn is a result with what its events added up to.
type Turn struct {
	agentkit.Result
	Text, Thinking string
	Usage          agentkit.Usage
}

// Run carries out a turn, and checks what holds for every one: the events leave exactly the answer on show.
func Run(t *testing.T, agent agentkit.Agent, req agentkit.Request) Turn {
	t.Helper()
	var turn Turn
	turn.Result = agent.Run(t.Context(), req, func(e agentkit.Event) {
		switch e.Kind {
		case agentkit.TextEvent:
			turn.Text += e.Text
		case agentkit.DiscardEvent:
			turn.Text = ""
		case agentkit.ThinkingEvent:
			turn.Thinking += e.Text
		case agentkit.UsageEvent:
			turn.Usage = e.Usage
		}
	})
	if req.Schema == nil && turn.Text != turn.Answer {
		t.Errorf("the events say %q and the result %q", turn.Text, turn.Answer)
	}
	if done := turn.End == agentkit.Done; done != (turn.Reason == "") || done && strings.TrimSpace(turn.Answer) == "" {
		t.Errorf("a turn needs an answer or else a reason: %+v", turn.Result)
	}
	return turn
}
