package scripted

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	pollTool    = "write_stdin"
	yieldMillis = 30000
)

// responsesAPI is OpenAI's, as Codex uses it.
type responsesAPI struct{}

func (responsesAPI) read(body []byte, turn *Turn) error {
	var request struct {
		Model, Instructions string
		Tools               []tool
		Text                struct{ Format json.RawMessage }
		Input               []struct {
			message
			Type, Name string
			Output     content
			Tools      []tool
		}
	}
	err := json.Unmarshal(body, &request)
	turn.Model, turn.Schema = request.Model, request.Text.Format != nil
	turn.instruct(request.Instructions)
	turn.offer(request.Tools)
	polling := false
	for _, item := range request.Input {
		turn.offer(item.Tools)
		switch isOutput := strings.HasSuffix(item.Type, "_call_output"); {
		case isOutput && polling:
			result := &turn.History[len(turn.History)-1]
			result.Text = stillRunning.ReplaceAllString(result.Text, "") + item.Output.text()
		case isOutput:
			turn.add(ToolResult, item.Output.text())
		case strings.HasSuffix(item.Type, "_call"):
			if polling = item.Name == pollTool; !polling {
				turn.add(Assistant, "")
			}
		default:
			turn.addMessage(item.Role, item.Content)
		}
	}
	return err
}

var stillRunning = regexp.MustCompile(`Process running with session ID (\d+)`)

// awaitCommand polls a slow command for the script, which then sees one result, as it does from Claude Code.
func awaitCommand(turn Turn) (Reply, bool) {
	if turn.API != Responses || len(turn.History) == 0 {
		return Reply{}, false
	}
	entry := turn.History[len(turn.History)-1]
	match := stillRunning.FindStringSubmatch(entry.Text)
	if entry.Role != ToolResult || match == nil {
		return Reply{}, false
	}
	return Reply{Tool: pollTool, Input: encode(object{"session_id": json.Number(match[1]), "yield_time_ms": yieldMillis})}, true
}

func (api responsesAPI) refuse(w http.ResponseWriter, reply Reply) {
	problem := object{"message": reply.Message}
	if !reply.Limit.IsZero() {
		api.reportWindows(w.Header(), reply.Windows)
		problem = object{"type": "usage_limit_reached", "plan_type": "plus", "resets_at": reply.Limit.Unix()}
	}
	sendJSON(w, reply.Status, object{"error": problem})
}

func (w Window) codexSlot() (name string, length time.Duration) {
	if w.Weekly {
		return "secondary", 7 * 24 * time.Hour
	}
	return "primary", 5 * time.Hour
}

func (responsesAPI) reportWindows(header http.Header, windows []Window) {
	for _, window := range windows {
		slot, length := window.codexSlot()
		header.Set("x-codex-"+slot+"-used-percent", fmt.Sprintf("%.1f", window.Used*100))
		header.Set("x-codex-"+slot+"-window-minutes", fmt.Sprint(length.Minutes()))
		header.Set("x-codex-"+slot+"-reset-at", fmt.Sprint(window.ResetsAt.Unix()))
	}
}

func (s *Server) serveCodexUsage(w http.ResponseWriter, _ *http.Request) {
	limits := object{"allowed": true, "limit_reached": false}
	for _, window := range s.currentWindows() {
		slot, length := window.codexSlot()
		limits[slot+"_window"] = object{
			"used_percent": int(window.Used*100 + 0.5), "limit_window_seconds": int(length.Seconds()),
			"reset_at": window.ResetsAt.Unix(), "reset_after_seconds": int(time.Until(window.ResetsAt).Seconds()),
		}
	}
	sendJSON(w, http.StatusOK, object{"plan_type": "plus", "rate_limit": limits})
}

func (api responsesAPI) answer(out *stream, _ Turn, reply Reply) {
	api.reportWindows(out.Header(), reply.Windows)
	id := rand.Text()
	out.send(object{"type": "response.created", "response": object{"id": id}})
	if reply.Result != "" {
		reply.Text = []string{reply.Result}
	}
	if reply.Run != "" {
		reply.Tool, reply.Input = "exec_command", encode(object{"cmd": reply.Run, "yield_time_ms": yieldMillis})
	}
	if len(reply.Text) > 0 {
		item := object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []any{}}
		out.send(object{"type": "response.output_item.added", "item": item})
		out.text(reply, func(piece string) object { return object{"type": "response.output_text.delta", "delta": piece} })
		item["content"] = []object{{"type": "output_text", "text": strings.Join(reply.Text, "")}}
		out.send(object{"type": "response.output_item.done", "item": item})
	}
	if reply.Tool != "" {
		out.send(object{"type": "response.output_item.done", "item": api.call("call_"+id, reply)})
	}
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	out.send(object{"type": "response.completed", "response": object{"id": id, "usage": usage}})
}

func (responsesAPI) call(id string, reply Reply) object {
	if reply.Tool == "apply_patch" || reply.Tool == "exec" { // these take free text
		return object{"type": "custom_tool_call", "call_id": id, "name": reply.Tool, "input": reply.Input}
	}
	call := object{"type": "function_call", "call_id": id, "name": reply.Tool, "arguments": cmp.Or(reply.Input, "{}")}
	if i := strings.LastIndex(reply.Tool, "__"); i > 0 {
		call["namespace"], call["name"] = reply.Tool[:i], reply.Tool[i+2:]
	}
	return call
}
