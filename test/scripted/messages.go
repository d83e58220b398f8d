package scripted

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

const (
	structuredTool = "StructuredOutput"
	limitHeader    = "anthropic-ratelimit-unified-"
)

// messagesAPI is Anthropic's.
type messagesAPI struct{}

func (messagesAPI) read(body []byte, turn *Turn) error {
	var request struct {
		Model    string
		System   content
		Messages []message
		Tools    []tool
	}
	err := json.Unmarshal(body, &request)
	turn.Model = request.Model
	turn.instruct(request.System.text())
	turn.offer(request.Tools)
	turn.Schema = slices.Contains(turn.Tools, structuredTool)
	for _, m := range request.Messages {
		turn.addMessage(m.Role, m.Content)
	}
	return err
}

func (api messagesAPI) refuse(w http.ResponseWriter, reply Reply) {
	kinds := map[int]string{400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error"}
	if !reply.Limit.IsZero() {
		api.reportWindows(w.Header(), reply.Windows, "rejected")
	}
	problem := object{"type": cmp.Or(kinds[reply.Status], "api_error"), "message": reply.Message}
	sendJSON(w, reply.Status, object{"type": "error", "error": problem})
}

func (messagesAPI) reportWindows(header http.Header, windows []Window, status string) {
	for _, window := range slices.Backward(windows) { // the first one stands for all
		short, name := "5h-", "five_hour"
		if window.Weekly {
			short, name = "7d-", "seven_day"
		}
		reset, status := window.ResetsAt.Unix(), status
		if window.Overage {
			status = "rejected"
			header.Set(limitHeader+"overage-status", "allowed")
		}
		for key, value := range (object{
			"status": status, "reset": reset, "representative-claim": name,
			short + "status": status, short + "reset": reset, short + "utilization": window.Used,
		}) {
			header.Set(limitHeader+key, fmt.Sprint(value))
		}
	}
}

func (api messagesAPI) answer(out *stream, turn Turn, reply Reply) {
	api.reportWindows(out.Header(), reply.Windows, "allowed")
	out.send(object{"type": "message_start", "message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": turn.Model, "content": []any{},
		"usage": object{"input_tokens": InputTokens, "output_tokens": 1},
	}})
	switch {
	case reply.Run != "":
		reply.Tool, reply.Input = "Bash", encode(object{"command": reply.Run})
	case reply.Result != "" && turn.Schema:
		reply.Tool, reply.Input = structuredTool, reply.Result
	case reply.Result != "":
		reply.Text = append(reply.Text, reply.Result)
	}
	index, stop := 0, "end_turn"
	if len(reply.Text) > 0 {
		out.send(object{"type": "content_block_start", "index": index, "content_block": object{"type": "text", "text": ""}})
		out.text(reply, func(piece string) object {
			return object{"type": "content_block_delta", "index": index, "delta": object{"type": "text_delta", "text": piece}}
		})
		out.send(object{"type": "content_block_stop", "index": index})
		index++
	}
	if reply.Tool != "" {
		call := object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": reply.Tool, "input": object{}}
		input := object{"type": "input_json_delta", "partial_json": cmp.Or(reply.Input, "{}")}
		out.send(object{"type": "content_block_start", "index": index, "content_block": call})
		out.send(object{"type": "content_block_delta", "index": index, "delta": input})
		out.send(object{"type": "content_block_stop", "index": index})
		stop = "tool_use"
	}
	out.send(object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}})
	out.send(object{"type": "message_stop"})
}
