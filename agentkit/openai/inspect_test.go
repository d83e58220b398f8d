package openai

import (
	"net/http"
	"strings"
	"testing"

	"eki/agentkit"
	"eki/agentkit/internal/chattest"
)

var (
	lmStudio = replies{
		"/v1/models": {Body: `{"object":"list","data":[{"id":"big","owned_by":"organization_owner"}]}`},
		"/api/v1/models": {Body: `{"models":[
			{"key":"vectors","type":"embedding","loaded_instances":[{"id":"vectors"}]},
			{"key":"big","type":"llm","size_bytes":90,"max_context_length":131072},
			{"key":"seer","type":"llm","size_bytes":40,"capabilities":{"vision":true},"loaded_instances":[{"id":"seer","config":{"context_length":8192}}]}]}`},
		chatPath: {Body: delta(`"content":"hi"`) + stop},
	}
	mlx = replies{
		"/v1/models": {Header: http.Header{"Server": {"BaseHTTP/0.6 Python/3.12.4"}}, Body: oneModel},
		chatPath:     {Body: delta(`"content":"{}"`) + stop},
	}
	hosted = replies{
		"/v1/models": {Body: `{"object":"list","data":[{"id":"gpt","owned_by":"openai"}]}`},
		chatPath:     {Body: delta(`"content":"{}"`) + stop},
	}
	picture = []agentkit.Picture{{MediaType: "image/png", Data: []byte("png")}}
)

func TestIdentify(t *testing.T) {
	router := replies{"/v1/models": {Body: `{"data":[{"id":"a","owned_by":"llamacpp","status":{"value":"unloaded"}},
		{"id":"b","owned_by":"llamacpp","status":{"value":"loaded"}}]}`}}
	for _, c := range []struct {
		server   replies
		settings agentkit.Settings
		software Software
		want     agentkit.Profile
	}{
		{lmStudio, agentkit.Settings{}, LMStudio, agentkit.Profile{Model: "seer", Context: 8192, Vision: true, Loaded: true, Bytes: 40}},
		{lmStudio, agentkit.Settings{Context: 99999}, LMStudio, agentkit.Profile{Model: "seer", Context: 8192, Vision: true, Loaded: true, Bytes: 40}},
		{lmStudio, agentkit.Settings{Model: "big"}, LMStudio, agentkit.Profile{Model: "big", Context: 4096, Bytes: 90}},
		{mlx, agentkit.Settings{URL: "/v1/"}, MLX, agentkit.Profile{Model: "default_model", Context: 32768, Loaded: true}},
		{mlx, agentkit.Settings{Context: 99999}, MLX, agentkit.Profile{Model: "default_model", Context: 99999, Loaded: true}},
		{router, agentkit.Settings{}, Llama, agentkit.Profile{Model: "b", Loaded: true}},
		{hosted, agentkit.Settings{URL: chatPath, Model: "alias", Context: 500}, Other, agentkit.Profile{Model: "alias", Context: 500, Remote: true}},
	} {
		c.settings.URL = chattest.Serve(t, c.server).URL + c.settings.URL
		software, got, err := Identify(t.Context(), c.settings)
		if err != nil || software != c.software || got != c.want {
			t.Errorf("got %s %+v (%v), want %s %+v", software, got, err, c.software, c.want)
		}
	}
}

func TestProbeRefusesWhatCannotChat(t *testing.T) {
	for body, says := range map[string]string{
		"<html>a web app</html>":                      "does not answer as a model server",
		`{"status":"ok"}`:                             "does not answer as a model server",
		`{"object":"list","data":null}`:               "no chat model",
		`{"data":[{"id":"nomic-embed-text"}]}`:        "no chat model",
		`{"data":[{"id":"gpt","owned_by":"openai"}]}`: `model = "gpt"`,
	} {
		server := chattest.Serve(t, replies{"/v1/models": {Body: body}})
		if _, err := New(agentkit.Settings{URL: server.URL}).Probe(t.Context()); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v, want %q", body, err, says)
		}
	}
}

func TestNothingIsDroppedSilently(t *testing.T) {
	for _, c := range []struct {
		server replies
		req    agentkit.Request
		end    agentkit.End
	}{
		{lmStudio, agentkit.Request{Prompt: strings.Repeat("word ", 9000)}, agentkit.TooLong},
		{lmStudio, agentkit.Request{Prompt: "q", History: []agentkit.Message{{Text: strings.Repeat("漢", 9000)}}}, agentkit.TooLong},
		{mlx, agentkit.Request{Prompt: strings.Repeat("word ", 40000)}, agentkit.TooLong},
		{mlx, agentkit.Request{Prompt: "q", Pictures: picture}, agentkit.Failed},
	} {
		server := chattest.Serve(t, c.server)
		if turn := chattest.Run(t, New(agentkit.Settings{URL: server.URL}), c.req); turn.End != c.end || server.Posted(chatPath) != "" {
			t.Errorf("got %+v, want %s and nothing sent", turn.Result, c.end)
		}
	}
}

func TestAServerOfUnknownContextIsCaughtCutting(t *testing.T) {
	for read, want := range map[string]agentkit.End{"4000": agentkit.TooLong, "9020": agentkit.Done, "0": agentkit.Done} {
		counted := delta(`"content":"hi"`) + stop + `data: {"usage":{"prompt_tokens":` + read + "}}\n"
		if turn := chattest.Run(t, answering(t, reply{Body: counted}), agentkit.Request{Prompt: strings.Repeat("word ", 9000)}); turn.End != want {
			t.Errorf("with %s of 9000 words read: %+v", read, turn.Result)
		}
	}
}

func TestALocalRequestIsKeptFromAHostedModel(t *testing.T) {
	server := chattest.Serve(t, hosted)
	turn := chattest.Run(t, New(agentkit.Settings{URL: server.URL, Model: "gpt"}), agentkit.Request{Prompt: "private", Local: true})
	if !strings.Contains(turn.Reason, "must stay local") || server.Posted(chatPath) != "" {
		t.Errorf("got %+v", turn.Result)
	}
}

func TestEachServerGetsWhatItNeeds(t *testing.T) {
	schema := []byte(`{"type":"object"}`)
	for _, c := range []struct {
		server     replies
		model      string
		req        agentkit.Request
		has, lacks []string
	}{
		{lmStudio, "", agentkit.Request{Prompt: "q", Pictures: picture}, []string{"data:image/png;base64,cG5n"}, []string{"temperature"}},
		{mlx, "", agentkit.Request{Prompt: "q", Schema: schema}, []string{`"max_tokens":327`, `"temperature":0`, `"enable_thinking":false`, "JSON only"}, nil},
		{hosted, "gpt", agentkit.Request{Prompt: "q", Schema: schema}, []string{"json_schema", "include_usage"}, []string{"max_tokens", "temperature", "kwargs"}},
	} {
		server := chattest.Serve(t, c.server)
		chattest.Run(t, New(agentkit.Settings{URL: server.URL, Model: c.model}), c.req)
		sent := server.Posted(chatPath)
		for _, part := range c.has {
			if !strings.Contains(sent, part) {
				t.Errorf("%s lacks %s", sent, part)
			}
		}
		for _, part := range c.lacks {
			if strings.Contains(sent, part) {
				t.Errorf("%s has %s", sent, part)
			}
		}
	}
}
