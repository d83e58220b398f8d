// Package openai talks to servers with OpenAI's chat API: llama.cpp, LM Studio, mlx and hosted ones.
package openai

import (
	"cmp"
	"context"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
	"eki/agentkit/ollama"
)

type server struct {
	client   chat.Client
	settings agentkit.Settings
}

// New returns the agent for an OpenAI-compatible server. If that turns out to be Ollama, it uses Ollama's own API.
func New(settings agentkit.Settings) agentkit.Agent {
	return newServer(settings)
}

func newServer(settings agentkit.Settings) server {
	base := strings.TrimSuffix(strings.TrimRight(settings.URL, "/"), "/chat/completions")
	if strings.Count(base, "/") == 2 { // only a scheme and a host
		base += "/v1"
	}
	return server{chat.Client{URL: base, Key: settings.Key}, settings}
}

// Identify probes a server and says which program it is.
func Identify(ctx context.Context, settings agentkit.Settings) (Software, agentkit.Profile, error) {
	software, profile, err := newServer(settings).inspect(ctx)
	if software == Ollama {
		profile, err = ollama.New(settings).Probe(ctx)
	}
	return software, profile, err
}

func (s server) Probe(ctx context.Context) (agentkit.Profile, error) {
	software, profile, err := Identify(ctx, s.settings)
	if err == nil {
		profile.Software = string(software)
	}
	return profile, err
}

func (s server) Run(ctx context.Context, req agentkit.Request, emit func(agentkit.Event)) agentkit.Result {
	s.client.Direct = req.Local
	software, model := Software(s.settings.Probed.Software), s.settings.Probed
	if software == "" {
		var err error
		if software, model, err = s.inspect(ctx); err != nil {
			return chat.Stopped(ctx, err)
		}
	}
	if software == Ollama {
		return ollama.New(s.settings).Run(ctx, req, emit)
	}
	messages := chat.Conversation(req)
	if err := cmp.Or(chat.CheckLocal(req, model), check(software, model, messages)); err != nil {
		return chat.Ended(err)
	}
	call := chat.Call{
		Path: "/chat/completions", Body: newRequest(software, model, messages, req.Schema),
		Decode: decode, Messages: messages, WantJSON: req.Schema != nil,
	}
	if software == Other && model.Context == 0 && !model.Remote { // a hosted API refuses what is too long
		return s.streamUnmeasured(ctx, call, emit)
	}
	return s.client.Stream(ctx, call, emit)
}

// check refuses beforehand what the server would mishandle.
func check(software Software, model agentkit.Profile, messages []chat.Message) error {
	if software != Other { // hosted APIs seldom say whether a model can see, but refuse a picture if not
		if err := chat.CheckVision(messages, model); err != nil {
			return err
		}
	}
	if software == Llama { // it counts exactly, and refuses
		return nil
	}
	return chat.CheckFit(messages, model)
}
