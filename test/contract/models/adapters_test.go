//go:build contract

package models_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"eki/agentkit"
	"eki/agentkit/discover"
	"eki/agentkit/openai"
	"eki/test/rig"
	"eki/test/tinygguf"
)

type turn struct {
	agentkit.Result
	said  map[agentkit.EventKind]string
	usage agentkit.Usage
}

// ask always goes through the OpenAI adapter, which must pass Ollama on to its own.
func ask(t *testing.T, settings agentkit.Settings, req agentkit.Request) turn {
	got := turn{said: map[agentkit.EventKind]string{}}
	got.Result = openai.New(settings).Run(t.Context(), req, func(e agentkit.Event) {
		got.said[e.Kind] += e.Text
		if e.Kind == agentkit.UsageEvent {
			got.usage = e.Usage
		}
	})
	return got
}

func TestRealServersAnswer(t *testing.T) {
	eachServer(t, tinygguf.Plain, func(t *testing.T, s *server, name string) {
		settings := agentkit.Settings{URL: s.url}
		got := ask(t, settings, agentkit.Request{Prompt: "count", History: []agentkit.Message{{FromUser: true, Text: strings.Repeat("a", 200)}, {Text: "ok"}}})
		if got.End != agentkit.Done || got.Answer != tinygguf.Answer || got.said[agentkit.TextEvent] != got.Answer {
			t.Errorf("got %+v", got)
		}
		if got.usage.InputTokens < 200 || got.usage.OutputTokens < 10 {
			t.Errorf("with 200 tokens of history, usage is %+v", got.usage)
		}

		found := discover.Find(t.Context(), []string{s.url})
		if len(found) != 1 || found[0].Name != name {
			t.Fatalf("found %+v", found)
		}
		if p := found[0].Profile; !p.Loaded || p.Vision || p.Remote || p.Bytes < 50_000 || p.Context < 2048 || !strings.Contains(p.Model, "tiny") {
			t.Errorf("profile %+v", p)
		}

		got = ask(t, settings, agentkit.Request{Prompt: "look", Pictures: []agentkit.Picture{{MediaType: "image/png", Data: []byte("png")}}})
		if got.End != agentkit.Failed || !strings.Contains(got.Reason, "cannot see") {
			t.Errorf("a picture gave %+v", got)
		}

		got = ask(t, settings, agentkit.Request{Prompt: "sort", Schema: []byte(
			`{"type":"object","properties":{"kind":{"enum":["chat","code"]}},"required":["kind"],"additionalProperties":false}`)})
		var shaped struct{ Kind string }
		if err := json.Unmarshal([]byte(got.Answer), &shaped); err != nil || shaped.Kind == "" {
			t.Errorf("a schema gave %+v", got)
		}

		settings.Context = 2048
		if got = ask(t, settings, agentkit.Request{Prompt: strings.Repeat("a", 3000)}); got.End != agentkit.TooLong {
			t.Errorf("an overlong prompt gave %+v", got)
		}

		s.kill()
		if got = ask(t, settings, agentkit.Request{Prompt: "count"}); got.End != agentkit.Offline {
			t.Errorf("a stopped server gave %+v", got)
		}
	})
}

func TestOllamaIsGivenTheContextThatARequestNeeds(t *testing.T) {
	s := startOllama(t, tinygguf.Plain)
	got := ask(t, agentkit.Settings{URL: s.url}, agentkit.Request{Prompt: strings.Repeat("a", 2000)})
	if got.Answer != tinygguf.Answer || got.usage.InputTokens < 2000 {
		t.Errorf("2000 tokens on a server whose default is 512 gave %+v", got)
	}
}

func TestReasoningIsKeptOutOfTheAnswer(t *testing.T) {
	check := func(t *testing.T, s *server, _ string) {
		got := ask(t, agentkit.Settings{URL: s.url}, agentkit.Request{Prompt: "count"})
		if got.Answer != tinygguf.Answer || got.said[agentkit.ThinkingEvent] != tinygguf.Thought {
			t.Errorf("got %+v", got)
		}
	}
	eachServer(t, tinygguf.Thinker, check)
	t.Run("inline", func(t *testing.T) { check(t, startLlama(t, tinygguf.Thinker, "--reasoning-format", "none"), "") })
}

func TestAReplyThatFillsTheContextSaysSo(t *testing.T) {
	for name, s := range map[string]*server{"llama": startLlama(t, tinygguf.Endless, "-c", "256"), "ollama": startOllama(t, tinygguf.Endless)} {
		got := ask(t, agentkit.Settings{URL: s.url, Context: 256}, agentkit.Request{Prompt: "count"})
		if got.End != agentkit.Failed || !strings.Contains(got.Reason, "cut off") || !strings.HasPrefix(got.Answer, tinygguf.Answer) || got.usage.OutputTokens > 256 {
			t.Errorf("%s: got %s (%s), %+v", name, got.End, got.Reason, got.usage)
		}
	}
}

// stopOnText stops a turn at its first event, and requires it to end as interrupted.
func stopOnText(ctx context.Context, t *testing.T, s *server, stop func()) {
	discarded := false
	result := openai.New(agentkit.Settings{URL: s.url, Context: 32768}).Run(ctx, agentkit.Request{Prompt: "count"}, func(e agentkit.Event) {
		stop()
		discarded = discarded || e.Kind == agentkit.DiscardEvent
	})
	if result.End != agentkit.Interrupted || result.Answer != "" || !discarded {
		t.Errorf("got %+v, discarded: %t", result, discarded)
	}
}

func TestACancelledStreamIsInterrupted(t *testing.T) {
	eachServer(t, tinygguf.Endless, func(t *testing.T, s *server, _ string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		stopOnText(ctx, t, s, cancel)
	})
}

func TestAKilledServersStreamIsInterrupted(t *testing.T) {
	eachServer(t, tinygguf.Endless, func(t *testing.T, s *server, _ string) { stopOnText(t.Context(), t, s, s.kill) })
}

func TestAnOllamaThatHangsAfterACancelIsFreed(t *testing.T) {
	t.Parallel()
	s := startOllama(t, tinygguf.Endless)
	// cancelled reports false once Ollama no longer begins a reply.
	cancelled := func(patience time.Duration) bool {
		client := http.Client{Transport: &http.Transport{ResponseHeaderTimeout: patience}}
		resp, err := client.Post(s.url+"/api/chat", "application/json", strings.NewReader(`{"model":"tiny","messages":[{"role":"user","content":"count"}]}`))
		return err == nil && resp.Body.Close() == nil
	}
	cancelled(rig.Patience) // loads the model
	for tries := 0; cancelled(2 * time.Second); tries++ {
		if tries > 2000 {
			t.Fatal("this Ollama does not hang; agentkit/ollama/stuck.go may no longer be needed")
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	answered := false
	result := openai.New(agentkit.Settings{URL: s.url}).Run(ctx, agentkit.Request{Prompt: "count"}, func(e agentkit.Event) {
		if e.Kind == agentkit.TextEvent {
			answered = true
			cancel()
		}
	})
	if !answered {
		t.Errorf("got %+v", result)
	}
}
