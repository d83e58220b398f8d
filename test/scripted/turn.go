package scripted

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// API names the protocol that a request came in.
type API string

// Claude Code speaks Messages, Codex speaks Responses, and model servers speak Chat.
const (
	Messages  API = "messages"
	Responses API = "responses"
	Chat      API = "chat"
)

// Script decides the model's reply. It is called from many goroutines.
type Script func(Turn) Reply

// Turn is one request to the model, whatever its protocol.
type Turn struct {
	API      API
	Session  string // empty for Chat
	Model    string
	System   string // all instructions, the ones that the program injects included
	History  []Entry
	Pictures []Picture
	Tools    []string
	Schema   bool // a structured answer is wanted
	Header   http.Header
	Body     []byte
}

// Role says whose an entry is.
type Role int

// One reply is one Assistant entry, whether it holds text, a tool call or both.
const (
	User Role = iota
	Assistant
	ToolResult
)

// Entry is one step of the conversation.
type Entry struct {
	Role Role
	Text string
}

// Picture is an image that reached the model.
type Picture struct {
	MediaType string
	Data      []byte
}

// Prompts lists what the user has said, oldest first.
func (t Turn) Prompts() []string { return t.texts(User) }

// Prompt is the last thing that the user said.
func (t Turn) Prompt() string { return last(t.Prompts()) }

// Results lists what tools have returned, oldest first.
func (t Turn) Results() []string { return t.texts(ToolResult) }

func (t Turn) texts(role Role) []string {
	var texts []string
	for _, entry := range t.History {
		if entry.Role == role {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

func last(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[len(texts)-1]
}

// injected lists how the programs' own additions to the user's side begin.
var injected = []string{
	"<system-reminder>", "<environment_context>", "# AGENTS.md", "<skill>", "<turn_aborted>", "<image", "</image>", "[Image",
	"[Request interrupted",
}

func (t *Turn) add(role Role, text string) {
	n := len(t.History)
	switch {
	case role == User && slices.ContainsFunc(injected, func(start string) bool { return strings.HasPrefix(text, start) }):
		t.instruct(text)
	case role == Assistant && n > 0 && t.History[n-1].Role == Assistant:
		t.History[n-1].Text += text
	default:
		t.History = append(t.History, Entry{role, text})
	}
}

func (t *Turn) instruct(text string) { t.System += text + "\n" }

// Reply is what the model does next. Run, Tool and Result exclude each other.
type Reply struct {
	Text   []string // streamed piece by piece
	Run    string   // a shell command, through the program's own tool
	Tool   string   // any other tool; an MCP tool is mcp__SERVER__TOOL
	Input  string   // Tool's arguments, as JSON
	Result string   // the structured answer, as JSON

	Hold      *Gate // the reply stops here until the gate opens or the client leaves
	HoldAfter int   // pieces of Text sent before Hold; with 0, not even the headers are

	Windows []Window  // usage of a subscription
	Limit   time.Time // refuses the request: the five-hour window is used up until then
	Status  int       // refuses the request with this HTTP status
	Message string    // the refusal's text
}

// Say is a final answer, streamed in the given pieces.
func Say(pieces ...string) Reply { return Reply{Text: pieces} }

// Window is a reading of a subscription's limit.
type Window struct {
	Weekly   bool    // the seven-day window, not the five-hour one
	Used     float64 // 0 to 1
	ResetsAt time.Time
	Overage  bool // Claude only: it is used up, and work goes on at a price
}

// Every reply reports this usage.
const (
	InputTokens  = 1000
	OutputTokens = 100
)
