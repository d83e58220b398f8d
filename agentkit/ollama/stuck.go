package ollama

import (
	"context"
	"time"

	"eki/agentkit/internal/chat"
)

// After any client has cancelled a reply, Ollama 0.24 may never answer for that model again until it is unloaded.
// From outside that looks like a busy model, so the cure has to be harmless to one.
const (
	stuckAfter     = 10 * time.Second
	slowestReading = 40 * time.Millisecond // for each token of the request
	unloadPatience = 2 * time.Minute
	unloadPoll     = 250 * time.Millisecond
)

// patience is how long a loaded model may take to begin its reply. One that has yet to be loaded cannot be stuck.
func (m model) patience(messages []chat.Message) time.Duration {
	if m.loadedContext == 0 {
		return 0
	}
	return stuckAfter + time.Duration(chat.Tokens(messages))*slowestReading
}

// unload returns once the model is out of memory. Ollama lets other clients' requests finish first.
// Errors are left to the request that follows.
func (s server) unload(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(ctx, unloadPatience)
	defer cancel()
	_, err := s.client.Query(ctx, "/api/generate", map[string]any{"model": name, "keep_alive": 0}, &struct{}{})
	for ; err == nil; time.Sleep(unloadPoll) {
		var loaded listing
		_, err = s.client.Query(ctx, "/api/ps", nil, &loaded)
		if _, still := loaded.find(name); !still {
			return
		}
	}
}
