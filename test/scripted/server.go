// Package scripted is a hosted model on loopback whose replies a Go function or the prompt itself decides.
// One server serves the real Claude Code, the real Codex and OpenAI-compatible clients.
package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Model is the only model that the server lists.
const Model = "scripted"

type object = map[string]any

// Server is a running scripted model.
type Server struct {
	URL string // without /v1

	http    *httptest.Server
	mu      sync.Mutex // covers everything below
	script  Script
	turns   []Turn
	gates   map[string]*Gate
	spent   map[string]bool // directives that act once
	windows []Window
}

// protocol is one API's wire format.
type protocol interface {
	read(body []byte, turn *Turn) error
	refuse(w http.ResponseWriter, reply Reply)
	answer(out *stream, turn Turn, reply Reply)
}

// Start serves script, or Directives if it is nil.
func Start(script Script) *Server {
	s := &Server{gates: map[string]*Gate{}, spent: map[string]bool{}}
	s.SetScript(script)
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", s.handler(Messages, messagesAPI{}))
	mux.Handle("POST /v1/responses", s.handler(Responses, responsesAPI{}))
	mux.Handle("POST /v1/chat/completions", s.handler(Chat, chatAPI{}))
	mux.HandleFunc("GET /v1/models", serveModels)
	mux.HandleFunc("GET /backend-api/wham/usage", s.serveCodexUsage)
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL
	return s
}

// Close stops the server, cutting off any reply that is held.
func (s *Server) Close() {
	_ = s.http.Listener.Close()
	s.http.CloseClientConnections()
	s.http.Close()
}

// SetScript replaces the script; nil means Directives.
func (s *Server) SetScript(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.script = script; script == nil {
		s.script = s.Directives
	}
}

// SetWindows sets the usage that is reported from now on. A reply with Windows does the same.
func (s *Server) SetWindows(windows ...Window) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.windows = windows
}

func (s *Server) currentWindows() []Window {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.windows
}

// Turns lists the requests so far, oldest first.
func (s *Server) Turns() []Turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.turns)
}

// Last is the latest request. There must have been one.
func (s *Server) Last() Turn {
	turns := s.Turns()
	return turns[len(turns)-1]
}

func (s *Server) handler(api API, wire protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		session := cmp.Or(r.Header.Get("X-Claude-Code-Session-Id"), r.Header.Get("Thread-Id"))
		turn := Turn{API: api, Session: session, Header: r.Header, Body: body}
		if err = cmp.Or(err, wire.read(body, &turn)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply := s.decide(turn)
		if reply.HoldAfter == 0 && !reply.Hold.pass(r.Context()) {
			return
		}
		if reply.Status != 0 {
			wire.refuse(w, reply)
			return
		}
		wire.answer(&stream{w, r}, turn, reply)
	}
}

func (s *Server) decide(turn Turn) Reply {
	if reply, ok := awaitCommand(turn); ok {
		return reply
	}
	s.mu.Lock()
	s.turns = append(s.turns, turn)
	script := s.script
	s.mu.Unlock()
	reply := script(turn)
	if reply.Windows != nil {
		s.SetWindows(reply.Windows...)
	}
	reply.Windows = s.currentWindows()
	if !reply.Limit.IsZero() {
		reply.Status, reply.Windows = http.StatusTooManyRequests, []Window{{Used: 1, ResetsAt: reply.Limit}}
	}
	reply.Message = cmp.Or(reply.Message, http.StatusText(reply.Status))
	return reply
}

// stream writes server-sent events.
type stream struct {
	http.ResponseWriter
	request *http.Request
}

func (s *stream) send(event object) {
	s.Header().Set("Content-Type", "text/event-stream")
	if kind, named := event["type"]; named {
		fmt.Fprintf(s, "event: %s\n", kind)
	}
	fmt.Fprintf(s, "data: %s\n\n", encode(event))
	_ = http.NewResponseController(s.ResponseWriter).Flush()
}

// text sends the reply's pieces, and stops at its hold.
func (s *stream) text(reply Reply, event func(piece string) object) {
	for i, piece := range reply.Text {
		s.send(event(piece))
		if i+1 == reply.HoldAfter && !reply.Hold.pass(s.request.Context()) {
			panic(http.ErrAbortHandler)
		}
	}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func sendJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintln(w, encode(value))
}
