package openai

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
)

type object = map[string]any

// newRequest sends a hosted API nothing optional, as some reject a parameter that they do not know.
func newRequest(software Software, model agentkit.Profile, messages []chat.Message, schema json.RawMessage) object {
	wire := make([]object, len(messages))
	for i, m := range messages {
		wire[i] = object{"role": m.Role, "content": content(m)}
	}
	req := object{"model": model.Model, "messages": wire, "stream": true, "stream_options": object{"include_usage": true}}
	if software == MLX {
		req["max_tokens"] = model.Context - chat.Tokens(messages) // in place of its default of 512
	}
	if schema == nil {
		return req
	}
	req["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "answer", "schema": schema}}
	if !model.Remote { // OpenAI's reasoning models refuse any temperature
		req["temperature"] = 0
	}
	if software != Other {
		req["chat_template_kwargs"] = object{"enable_thinking": false}
	}
	return req
}

func content(m chat.Message) any {
	if len(m.Pictures) == 0 {
		return m.Text
	}
	parts := []object{{"type": "text", "text": m.Text}}
	for _, picture := range m.Pictures {
		url := "data:" + picture.MediaType + ";base64," + base64.StdEncoding.EncodeToString(picture.Data)
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": url}})
	}
	return parts
}

type wireChunk struct {
	Choices []struct {
		Delta struct {
			Content          string `json:"content"`
			Refusal          string `json:"refusal"`
			Reasoning        string `json:"reasoning"`
			ReasoningContent string `json:"reasoning_content"`
		} `json:"delta"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		PromptTokens     int64   `json:"prompt_tokens"`
		CompletionTokens int64   `json:"completion_tokens"`
		Cost             float64 `json:"cost"` // OpenRouter, in dollars
	} `json:"usage"`
	Error *chat.Problem `json:"error"`
}

// decode reads one line of server-sent events. Comments and other fields only show that the server is alive.
func decode(line []byte) (chat.Chunk, error) {
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	if data = bytes.TrimSpace(data); !isData || len(data) == 0 {
		return chat.Chunk{}, nil
	}
	if string(data) == "[DONE]" {
		return chat.Chunk{Last: true}, nil
	}
	var wire wireChunk
	if err := json.Unmarshal(data, &wire); err != nil {
		return chat.Chunk{}, err
	}
	chunk := chat.Chunk{Problem: wire.Error}
	if len(wire.Choices) > 0 {
		choice := wire.Choices[0]
		chunk.Text = cmp.Or(choice.Delta.Content, choice.Delta.Refusal)
		chunk.Thinking = cmp.Or(choice.Delta.ReasoningContent, choice.Delta.Reasoning)
		chunk.Finish = choice.FinishReason
	}
	if u := wire.Usage; u != nil {
		chunk.Usage = &agentkit.Usage{InputTokens: u.PromptTokens, OutputTokens: u.CompletionTokens, USD: u.Cost}
	}
	return chunk, nil
}
