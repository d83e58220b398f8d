package ollama

import (
	"strings"
	"testing"

	"eki/agentkit"
	"eki/agentkit/internal/chattest"
)

const whole = `{"message":{"thinking":"hm"}}` + "\n" + `{"message":{"content":"hi"}}` + "\n" +
	`{"done":true,"done_reason":"stop","prompt_eval_count":5,"eval_count":2}` + "\n"

func library(t *testing.T, installed, loaded, answer string) *chattest.Server {
	return chattest.Serve(t, map[string]chattest.Reply{
		"/api/tags":              {Body: `{"models":[` + installed + `]}`},
		"/api/ps":                {Body: `{"models":[` + loaded + `]}`},
		"/api/show":              {Body: `{"capabilities":["completion"],"model_info":{"general.architecture":"x","x.context_length":8192}}`},
		"/api/show seer:latest":  {Body: `{"capabilities":["completion","vision"]}`},
		"/api/show vectors:v1":   {Body: `{"capabilities":["embedding"]}`},
		"/api/show damaged:v1":   {Status: 500},
		"/api/show disguised:v1": {Body: `{"capabilities":["completion"],"remote_host":"https://cloud.invalid"}`},
		"/api/chat":              {Body: answer},
	})
}

func TestChoosingAModel(t *testing.T) {
	const unfit = `{"name":"huge:cloud"},{"name":"disguised:v1"},{"name":"vectors:v1"},{"name":"damaged:v1"}`
	const all = unfit + `,{"name":"new:7b","size":7},{"name":"seer:latest","size":9}`
	for _, c := range []struct {
		installed, loaded, model string
		want                     agentkit.Profile
	}{
		{all, ``, "", agentkit.Profile{Model: "new:7b", Context: 8192, Bytes: 7}},
		{all, `{"name":"vectors:v1"},{"name":"seer:latest","context_length":65536}`, "", agentkit.Profile{Model: "seer:latest", Context: 65536, Vision: true, Loaded: true, Bytes: 9}},
		{all, ``, "Seer", agentkit.Profile{Model: "seer:latest", Context: 32768, Vision: true, Bytes: 9}},
		{all, ``, "huge:cloud", agentkit.Profile{Model: "huge:cloud", Context: 8192, Remote: true}},
		{all, ``, "vectors:v1", agentkit.Profile{}},
		{unfit, ``, "", agentkit.Profile{}},
	} {
		got, err := New(agentkit.Settings{URL: library(t, c.installed, c.loaded, "").URL + "/v1/", Model: c.model}).Probe(t.Context())
		if got != c.want || (err != nil) != (c.want.Model == "") {
			t.Errorf("model %q: got %+v (%v), want %+v", c.model, got, err, c.want)
		}
	}
}

func TestAPictureReachesAModelThatSees(t *testing.T) {
	server := library(t, `{"name":"seer:latest"}`, ``, whole)
	turn := chattest.Run(t, New(agentkit.Settings{URL: server.URL}), agentkit.Request{Prompt: "q", Pictures: []agentkit.Picture{{Data: []byte("png")}}})
	if turn.Answer != "hi" || turn.Thinking != "hm" || turn.Usage.InputTokens != 5 {
		t.Errorf("got %+v", turn)
	}
	if sent := server.Posted("/api/chat"); !strings.Contains(sent, `"images":["cG5n"]`) || !strings.Contains(sent, `"truncate":false`) {
		t.Errorf("sent %s", sent)
	}
}

func TestAReplyThatDoesNotFitGetsTheWholeContext(t *testing.T) {
	server := library(t, `{"name":"m"}`, `{"name":"m","context_length":4096}`, strings.Replace(whole, "stop", "length", 1))
	turn := chattest.Run(t, New(agentkit.Settings{URL: server.URL}), agentkit.Request{Prompt: "q"})
	if sent := server.Posted("/api/chat"); !strings.Contains(sent, `"num_ctx":8192`) || turn.End != agentkit.Failed {
		t.Errorf("ended %+v, having last sent %s", turn.Result, sent)
	}
}

func FuzzStream(f *testing.F) {
	f.Add(whole)
	f.Add(whole[:60])
	f.Add(`{"message":{"content":"hi"}}` + "\n" + `{"error":"model runner has unexpectedly stopped"}`)
	f.Fuzz(func(t *testing.T, body string) {
		turn := chattest.Run(t, New(agentkit.Settings{URL: library(t, `{"name":"m"}`, ``, body).URL}), agentkit.Request{Prompt: "q"})
		if turn.End == agentkit.Done && !strings.ContainsRune(body, '\\') && !strings.Contains(strings.ToLower(body), "done_reason") {
			t.Errorf("done without a finish reason: %+v", turn)
		}
	})
}

func TestAModelsFileIsReadOnce(t *testing.T) {
	const installed = `{"name":"m","digest":"0123"}`
	probed, err := New(agentkit.Settings{URL: library(t, installed, ``, "").URL}).Probe(t.Context())
	server := library(t, installed, `{"name":"m","context_length":6000}`, whole)
	again, _ := New(agentkit.Settings{URL: server.URL}).Probe(t.Context())
	if err != nil || again.Context != 8192 || server.Posted("/api/show") != "" {
		t.Errorf("probed %+v (%v), then %+v", probed, err, again)
	}
	server = library(t, ``, `{"name":"m","context_length":6000}`, whole)
	turn := chattest.Run(t, New(agentkit.Settings{URL: server.URL, Probed: probed}), agentkit.Request{Prompt: "q"})
	if turn.Answer != "hi" || !strings.Contains(server.Posted("/api/chat"), `"num_ctx":6000`) {
		t.Errorf("got %+v for %s", turn, server.Posted("/api/chat"))
	}
}
