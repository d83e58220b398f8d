package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"eki/agentkit"
)

// TestReasoningIsPartedHoweverItIsChunked feeds one reply in arbitrary pieces.
func TestReasoningIsPartedHoweverItIsChunked(t *testing.T) {
	fragments := rapid.SampledFrom([]string{"a", "é", " ", "\n", "<", "</", "</thin", "<think>", ">"})
	text := rapid.Map(rapid.SliceOf(fragments), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		thought, answer := "", "x"+text.Draw(t, "answer")+"</think>"
		content := answer
		if rapid.Bool().Draw(t, "thinks") {
			thought = text.Draw(t, "thought")
			content = "\n<think>" + thought + "</think>\n\n" + answer
		}
		emitted := map[agentkit.EventKind]string{}
		r := reply{emit: func(e agentkit.Event) { emitted[e.Kind] += e.Text }}
		for content != "" {
			n := rapid.IntRange(1, len(content)).Draw(t, "piece")
			r.content(content[:n])
			content = content[n:]
		}
		result := r.result("stop", false)
		if result.Answer != answer || emitted[agentkit.TextEvent] != answer || emitted[agentkit.ThinkingEvent] != thought {
			t.Fatalf("got %+v and %q, want answer %q and thought %q", result, emitted, answer, thought)
		}
	})
}

// stalling is a server that sends some lines and then keeps the connection open in silence.
type stalling string

func (s stalling) RoundTrip(req *http.Request) (*http.Response, error) {
	silence, end := io.Pipe()
	context.AfterFunc(req.Context(), func() { end.CloseWithError(req.Context().Err()) })
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(io.MultiReader(strings.NewReader(string(s)), silence))}, nil
}

func TestSilenceEndsAStream(t *testing.T) {
	decode := func(line []byte) (chunk Chunk, err error) {
		err = json.Unmarshal(line, &chunk)
		return chunk, err
	}
	network := http.DefaultTransport
	t.Cleanup(func() { http.DefaultTransport = network })
	for _, c := range []struct {
		lines stalling
		after time.Duration
		end   agentkit.End
	}{
		{"", silenceBefore, agentkit.Interrupted},
		{"{}\n", silenceBefore, agentkit.Interrupted},
		{`{"text":"one"}` + "\n", silenceDuring, agentkit.Interrupted},
		{`{"text":"one","finish":"stop"}` + "\n", silenceAfter, agentkit.Done},
	} {
		t.Run(fmt.Sprintf("%q", c.lines), func(t *testing.T) {
			http.DefaultTransport = c.lines
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				result := Client{URL: "http://model.invalid"}.Stream(t.Context(), Call{Decode: decode}, func(agentkit.Event) {})
				if result.End != c.end || time.Since(began) != c.after {
					t.Errorf("ended %+v after %v, want %s after %v", result, time.Since(began), c.end, c.after)
				}
			})
		})
	}
}

func TestConversationAlternatesRoles(t *testing.T) {
	got := Conversation(agentkit.Request{System: "be brief", Prompt: "c", History: []agentkit.Message{
		{FromUser: true, Text: "a"}, {Text: "A"}, {FromUser: true, Text: "unanswered", Pictures: []agentkit.Picture{{MediaType: "image/png"}}},
	}})
	want := "[{system be brief []} {user a []} {assistant A []} {user unanswered\n\nc [{image/png []}]}]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %q, want %q", fmt.Sprint(got), want)
	}
}
