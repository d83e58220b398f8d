// Package ollama talks to Ollama through its own API. Its OpenAI-compatible
// one drops whatever does not fit the context, and says nothing.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
)

const (
	smallestDefault = 4096 // Ollama's default context, which is larger with much GPU memory
	replyRoom       = 2048
)

type server struct {
	client   chat.Client
	settings agentkit.Settings
}

// New returns the agent for an Ollama server.
func New(settings agentkit.Settings) agentkit.Agent {
	root := strings.TrimRight(settings.URL, "/")
	root = strings.TrimSuffix(strings.TrimSuffix(root, "/v1"), "/api")
	return server{chat.Client{URL: root, Key: settings.Key}, settings}
}

func (s server) Probe(ctx context.Context) (agentkit.Profile, error) {
	m, err := s.choose(ctx)
	return m.Profile, err
}

// Run starts with the context that the model already has, as changing it reloads the model,
// and widens it for as long as Ollama says that the request or the reply does not fit.
func (s server) Run(ctx context.Context, req agentkit.Request, emit func(agentkit.Event)) agentkit.Result {
	s.client.Direct = req.Local
	m, err := s.recall(ctx)
	if err != nil {
		return chat.Stopped(ctx, err)
	}
	messages := chat.Conversation(req)
	if err := cmp.Or(chat.CheckLocal(req, m.Profile), chat.CheckVision(messages, m.Profile)); err != nil {
		return chat.Ended(err)
	}
	window := cmp.Or(s.settings.Context, m.loadedContext)
	for need := min(chat.Tokens(messages)+replyRoom, m.Context); cmp.Or(window, smallestDefault) < need; {
		window = m.widen(window)
	}
	patience := m.patience(messages)
	for {
		result := s.client.Stream(ctx, chat.Call{
			Path: "/api/chat", Body: newRequest(m.Model, window, messages, req.Schema),
			Decode: decode, Messages: messages, WantJSON: req.Schema != nil, Patience: patience,
		}, emit)
		switch {
		case result.Reason == chat.Unanswered:
			patience = 0
			emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: "no reply yet: having Ollama load the model afresh once it is free"})
			s.unload(ctx, m.Model)
		case window < m.Context && result.End == agentkit.TooLong:
			window = m.widen(window)
		case window < m.Context && result.Reason == chat.CutOff:
			window = m.Context // in one step, as each try costs a whole reply
			emit(agentkit.Event{Kind: agentkit.DiscardEvent})
			emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: fmt.Sprintf("the reply did not fit; asking again with a context of %d tokens", window)})
		default:
			return result
		}
	}
}

type request struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Truncate bool            `json:"truncate"` // false: refuse an input that is too long
	Shift    bool            `json:"shift"`    // false: never forget the input to make room for the reply
	Format   json.RawMessage `json:"format,omitempty"`
	Think    *bool           `json:"think,omitempty"`
	Options  map[string]int  `json:"options,omitempty"`
}

type message struct {
	Role     string   `json:"role"`
	Content  string   `json:"content"`
	Thinking string   `json:"thinking,omitempty"`
	Images   [][]byte `json:"images,omitempty"`
}

func newRequest(model string, window int, messages []chat.Message, schema json.RawMessage) request {
	req := request{Model: model, Format: schema, Options: map[string]int{}}
	if window > 0 {
		req.Options["num_ctx"] = window
	}
	if schema != nil {
		req.Think, req.Options["temperature"] = new(false), 0
	}
	for _, m := range messages {
		next := message{Role: m.Role, Content: m.Text}
		for _, picture := range m.Pictures {
			next.Images = append(next.Images, picture.Data)
		}
		req.Messages = append(req.Messages, next)
	}
	return req
}

func decode(line []byte) (chat.Chunk, error) {
	var wire struct {
		Message      message       `json:"message"`
		Done         bool          `json:"done"`
		DoneReason   string        `json:"done_reason"`
		InputTokens  int64         `json:"prompt_eval_count"`
		OutputTokens int64         `json:"eval_count"`
		Error        *chat.Problem `json:"error"`
	}
	if err := json.Unmarshal(line, &wire); err != nil {
		return chat.Chunk{}, err
	}
	chunk := chat.Chunk{Text: wire.Message.Content, Thinking: wire.Message.Thinking, Problem: wire.Error, Last: wire.Done}
	if wire.Done {
		chunk.Finish = wire.DoneReason
		chunk.Usage = &agentkit.Usage{InputTokens: wire.InputTokens, OutputTokens: wire.OutputTokens}
	}
	return chunk, nil
}
