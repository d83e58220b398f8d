package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// chatAPI is OpenAI's chat completions, streamed and without tools.
type chatAPI struct{}

func serveModels(w http.ResponseWriter, _ *http.Request) {
	model := object{
		"id": Model, "object": "model", "context_length": 32768, "status": object{"value": "loaded"},
		"architecture": object{"input_modalities": []string{"text", "image"}},
	}
	sendJSON(w, http.StatusOK, object{"object": "list", "data": []object{model}, "models": []any{}}) // Codex reads "models"
}

func (chatAPI) read(body []byte, turn *Turn) error {
	var request struct {
		Model    string
		Messages []message
		Format   json.RawMessage `json:"response_format"`
	}
	err := json.Unmarshal(body, &request)
	turn.Model, turn.Schema = request.Model, request.Format != nil
	for _, m := range request.Messages {
		turn.addMessage(m.Role, m.Content)
	}
	return err
}

func (chatAPI) refuse(w http.ResponseWriter, reply Reply) {
	if !reply.Limit.IsZero() {
		w.Header().Set("Retry-After", fmt.Sprint(int(time.Until(reply.Limit).Seconds())+1))
	}
	sendJSON(w, reply.Status, object{"error": object{"message": reply.Message}})
}

func (chatAPI) answer(out *stream, _ Turn, reply Reply) {
	if reply.Result != "" {
		reply.Text = []string{reply.Result}
	}
	out.text(reply, func(piece string) object { return object{"choices": []object{{"delta": object{"content": piece}}}} })
	out.send(object{"choices": []object{{"delta": object{}, "finish_reason": "stop"}}})
	out.send(object{"choices": []any{}, "usage": object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens}})
	fmt.Fprint(out, "data: [DONE]\n\n")
}
