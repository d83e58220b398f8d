package openai

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"eki/agentkit"
	"eki/agentkit/internal/chattest"
)

type (
	reply   = chattest.Reply
	replies = map[string]chattest.Reply
)

const (
	chatPath = "/v1/chat/completions"
	oneModel = `{"object":"list","data":[{"id":"m"}]}`
	stop     = "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\n"
	done     = "data: [DONE]\n\n"
)

func delta(fields string) string { return `data: {"choices":[{"delta":{` + fields + "}}]}\n\n" }

func answering(t *testing.T, answer reply) agentkit.Agent {
	server := chattest.Serve(t, replies{"/v1/models": {Body: oneModel}, chatPath: answer})
	return New(agentkit.Settings{URL: server.URL, Key: "sk-secret"})
}

var streams = []struct {
	name, body       string
	end              agentkit.End
	answer, thinking string
}{
	{"whole", delta(`"content":null`) + ": keepalive 1/2\n" + delta(`"content":"hi"`) + stop + done, agentkit.Done, "hi", ""},
	{"CRLF, no space, no DONE", "data:{\"choices\":[{\"delta\":{\"content\":\"hi\"},\"finish_reason\":\"stop\"}]}\r\n", agentkit.Done, "hi", ""},
	{"reasoning_content", delta(`"reasoning_content":"hm"`) + delta(`"content":"hi"`) + stop, agentkit.Done, "hi", "hm"},
	{"reasoning", delta(`"reasoning":"hm"`) + delta(`"content":"hi"`) + stop, agentkit.Done, "hi", "hm"},
	{"inline", delta(`"content":"<think>hm</th"`) + delta(`"content":"ink>\n\nhi"`) + stop, agentkit.Done, "hi", "hm"},
	{"an answer that looks like a tag", delta(`"content":"<"`) + stop, agentkit.Done, "<", ""},
	{"closed cleanly without a finish", delta(`"content":"hi"`) + done, agentkit.Interrupted, "", ""},
	{"cut in mid-line", delta(`"content":"hi"`) + `data: {"choi`, agentkit.Interrupted, "", ""},
	{"error after text", delta(`"content":"hi"`) + `data: {"error":{"code":502,"message":"gone"}}` + "\n", agentkit.Interrupted, "", ""},
	{"limit in the stream", `data: {"error":{"code":429,"message":"slow down"}}` + "\n", agentkit.Limited, "", ""},
	{"garbage", "data: <html>\n", agentkit.Failed, "", ""},
	{"length", delta(`"content":"hi"`) + strings.Replace(stop, "stop", "length", 1), agentkit.Failed, "hi", ""},
	{"only reasoning", delta(`"content":"<think>hm"`) + stop, agentkit.Failed, "", "hm"},
}

func TestStreams(t *testing.T) {
	for _, c := range streams {
		t.Run(c.name, func(t *testing.T) {
			turn := chattest.Run(t, answering(t, reply{Body: c.body}), agentkit.Request{Prompt: "q"})
			if turn.End != c.end || turn.Answer != c.answer || turn.Thinking != c.thinking {
				t.Errorf("got %+v", turn)
			}
		})
	}
}

func FuzzStream(f *testing.F) {
	for _, c := range streams {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		turn := chattest.Run(t, answering(t, reply{Body: body}), agentkit.Request{Prompt: "q"})
		if turn.End == agentkit.Done && !strings.ContainsRune(body, '\\') && !strings.Contains(strings.ToLower(body), "finish_reason") {
			t.Errorf("done without a finish reason: %+v", turn)
		}
	})
}

func TestNoLineIsTooLong(t *testing.T) {
	long := strings.Repeat("x", 4<<20)
	turn := chattest.Run(t, answering(t, reply{Body: delta(`"content":"`+long+`"`) + stop}), agentkit.Request{Prompt: "q"})
	if turn.Answer != long {
		t.Errorf("ended %s with %d bytes", turn.End, len(turn.Answer))
	}
}

func TestUsage(t *testing.T) {
	counted := delta(`"content":"hi"`) + stop + `data: {"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":3,"cost":0.5}}` + "\n" + done
	turn := chattest.Run(t, answering(t, reply{Body: counted}), agentkit.Request{Prompt: "q"})
	if turn.Usage != (agentkit.Usage{InputTokens: 7, OutputTokens: 3, USD: 0.5}) {
		t.Errorf("reported usage became %+v", turn.Usage)
	}
	turn = chattest.Run(t, answering(t, reply{Body: delta(`"content":"hi"`)}), agentkit.Request{Prompt: "q"})
	if turn.Usage.InputTokens == 0 || turn.Usage.OutputTokens == 0 {
		t.Errorf("a reply that broke off counts as free: %+v", turn.Usage)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		end    agentkit.End
		says   string
	}{
		{401, `{"error":{"message":"Incorrect key: sk-secret","code":"invalid_api_key"}}`, agentkit.LoggedOut, "Incorrect key: [key]"},
		{429, `{"error":{"message":"Rate limit"}}`, agentkit.Limited, "Rate limit"},
		{400, `{"error":{"message":"too many","code":"context_length_exceeded"}}`, agentkit.TooLong, "shorten"},
		{503, `{"error":{"message":"Loading model","code":503}}`, agentkit.Offline, "Loading model"},
		{502, `<html>`, agentkit.Offline, "Bad Gateway"},
		{500, `{"error":{"message":"image input is not supported"}}`, agentkit.Failed, "image input"},
		{404, `{"error":"no such\nmodel"}`, agentkit.Failed, "no such model"},
	} {
		header := http.Header{"Retry-After": {"3600"}}
		turn := chattest.Run(t, answering(t, reply{Status: c.status, Header: header, Body: c.body}), agentkit.Request{Prompt: "q"})
		if turn.End != c.end || !strings.Contains(turn.Reason, c.says) {
			t.Errorf("%d gave %+v", c.status, turn.Result)
		}
		if resets := time.Until(turn.ResetsAt) > 30*time.Minute; resets != (c.end == agentkit.Limited) {
			t.Errorf("%d resets at %v", c.status, turn.ResetsAt)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := chattest.Serve(t, replies{chatPath: {Body: delta(`"content":"hi"`) + stop}})
	agent := answering(t, reply{Status: 307, Header: http.Header{"Location": {elsewhere.URL + chatPath}}})
	if turn := chattest.Run(t, agent, agentkit.Request{Prompt: "private"}); turn.End != agentkit.Failed || elsewhere.Posted(chatPath) != "" {
		t.Errorf("ended %+v, and the other server got %q", turn.Result, elsewhere.Posted(chatPath))
	}
}

func TestSchemaAnswersAreJSON(t *testing.T) {
	req := agentkit.Request{Prompt: "q", Schema: []byte(`{"type":"object"}`)}
	fenced := delta("\"content\":\"```json\\n{}\\n```\"") + stop
	if turn := chattest.Run(t, answering(t, reply{Body: fenced}), req); turn.Answer != "{}" {
		t.Errorf("fenced JSON gave %+v", turn.Result)
	}
	if turn := chattest.Run(t, answering(t, reply{Body: delta(`"content":"sure!"`) + stop}), req); turn.End != agentkit.Failed {
		t.Errorf("prose gave %+v", turn.Result)
	}
}

func TestAProbedServerIsAskedOnlyForTheAnswer(t *testing.T) {
	server := chattest.Serve(t, map[string]chattest.Reply{
		"/v1/chat/completions": {Body: `data: {"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"},
	})
	settings := agentkit.Settings{URL: server.URL, Probed: agentkit.Profile{Software: string(Other), Model: "m"}}
	if turn := chattest.Run(t, New(settings), agentkit.Request{Prompt: "q"}); turn.Answer != "hi" {
		t.Errorf("got %+v", turn)
	}
}
