// Package agentkit puts coding agents and model servers behind one interface:
// a request goes in, events come out, and a result says how the turn ended.
package agentkit

import (
	"context"
	"errors"
	"os/exec"
)

// ErrOffline matches the error of a Probe whose server is not there, or not ready yet.
var ErrOffline = errors.New("the server does not answer")

// Agent is anything that can answer a request.
type Agent interface {
	// Probe says what the agent can do now. It makes no model call.
	Probe(ctx context.Context) (Profile, error)
	// Run carries out one turn. It calls emit from one goroutine, never after it returns.
	// Cancelling ctx stops the turn, which then ends as Interrupted.
	Run(ctx context.Context, req Request, emit func(Event)) Result
}

// Program is an Agent that runs as a child process and keeps sessions of its own.
type Program interface {
	Agent
	// Replay reads what a turn left in its scratch folder and emits the same events as Run did,
	// in the same order. The result is Interrupted unless the turn had finished.
	Replay(scratch string, emit func(Event)) Result
	// Tidy removes what a turn's sandbox left in the checkout. Its processes must have ended.
	Tidy(scratch string) error
	// Windows asks the program for its usage windows, without a model call.
	Windows(ctx context.Context) ([]Window, error)
	// Interactive opens a session in the program's own terminal UI.
	Interactive(session, dir string) *exec.Cmd
}

// Settings say how to reach one agent.
type Settings struct {
	Command string   // programs: absolute path
	Env     []string // programs: the whole environment
	URL     string   // servers: base address
	Key     string   // API key, if one is needed; never written to a file
	Model   string   // empty lets the adapter choose
	Context int      // tokens; 0 asks the server
	Probed  Profile  // servers: what a recent Probe found, so that Run need not ask again; may be empty
}

// Login is who pays for a program's work.
type Login string

// A server has no Login.
const (
	LoggedOutLogin    Login = "none"
	SubscriptionLogin Login = "subscription"
	APIKeyLogin       Login = "api_key"
)

// Profile is what a probe learns.
type Profile struct {
	Login   Login  `json:"login,omitempty"`
	Model   string `json:"model,omitempty"`
	Context int    `json:"context,omitempty"` // tokens; 0 is unknown
	Vision  bool   `json:"vision,omitempty"`
	Loaded  bool   `json:"loaded,omitempty"` // the model is in memory
	Remote  bool   `json:"remote,omitempty"` // served from elsewhere, whatever the address says
	Bytes   int64  `json:"bytes,omitempty"`  // size of the weights; 0 is unknown

	Software string `json:"software,omitempty"` // behind an OpenAI-compatible address
}
