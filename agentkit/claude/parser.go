package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

const startFile = "start.json"

// start is what a parser must know of its launch.
type start struct {
	Dir       string
	Counted   agentkit.Usage
	Schema    bool
	Sandboxed bool
}

type parser struct {
	start
	emit func(agentkit.Event)

	session    string
	unconfined bool
	reply      reply
	spent      agentkit.Usage // tokens already emitted, and dollars estimated but not emitted
	limit      rateLimit
	apiError   string
	result     *line
}

// reply is the model's message in flight.
type reply struct {
	message
	open, spoke bool
	whole       bool // it was not streamed
}

func (dialect) Parser(folder program.Folder, emit func(agentkit.Event)) program.Parser {
	p := &parser{emit: emit}
	folder.Load(startFile, &p.start)
	return p
}

// Finished is also true of a launch that must be stopped.
func (p *parser) Finished() bool { return p.result != nil || p.unconfined }

func (p *parser) Line(data []byte) {
	var l line
	if !decode(data, &l) {
		return
	}
	switch l.Type {
	case "system":
		p.system(l)
	case "stream_event":
		if l.Parent == "" {
			p.stream(l)
		}
	case "assistant":
		p.assistant(l)
	case "rate_limit_event":
		p.limit = l.RateLimit
		if windows := l.RateLimit.windows(); windows != nil {
			p.emit(agentkit.Event{Kind: agentkit.WindowsEvent, Windows: windows})
		}
	case "result":
		p.result = &l
		p.settle(l.ModelUsage.total(l.TotalCostUSD))
	}
}

// decode puts up with a field of an unexpected type, as one name means different things on different lines.
func decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

func (p *parser) note(format string, args ...any) {
	p.emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: fmt.Sprintf(format, args...)})
}

func (p *parser) system(l line) {
	switch l.Subtype {
	case "init":
		if p.session != "" {
			return
		}
		p.session, p.unconfined = l.SessionID, p.Sandboxed && !l.SandboxEnabled
		p.emit(agentkit.Event{Kind: agentkit.SessionEvent, Session: agentkit.Session{ID: p.session, Counted: p.Counted}})
		for _, server := range l.MCPServers {
			if server.Status == "failed" {
				p.note("the MCP server %s did not start: check its command", server.Name)
			}
		}
	case "api_retry":
		p.note("the request failed (%s); retry %d", strings.ReplaceAll(l.Error, "_", " "), l.Attempt)
	case "permission_denied":
		p.note("a call to %s was not allowed", l.ToolName)
	case "model_fallback":
		p.note("the model is unavailable; %s is using another", name)
	}
}

func (p *parser) stream(l line) {
	switch event := l.Event; event.Type {
	case "message_start":
		p.begin(event.Message)
	case "content_block_delta":
		p.say(event.Delta.Text)
		if event.Delta.Thinking != "" {
			p.emit(agentkit.Event{Kind: agentkit.ThinkingEvent, Text: event.Delta.Thinking})
		}
	case "message_delta":
		p.reply.Usage.Output = max(p.reply.Usage.Output, event.Usage.Output)
		p.count()
	}
}

// begin starts a reply. One that is still open was cut off, and this is its retry.
func (p *parser) begin(m message) {
	if p.reply.open && p.reply.spoke {
		p.emit(agentkit.Event{Kind: agentkit.DiscardEvent})
	}
	p.count()
	p.reply = reply{message: m, open: true}
}

func (p *parser) say(text string) {
	if text != "" {
		p.reply.spoke = true
		p.emit(agentkit.Event{Kind: agentkit.TextEvent, Text: text})
	}
}

// count closes the reply in flight and reports its tokens.
func (p *parser) count() {
	if !p.reply.open {
		return
	}
	p.reply.open = false
	usage := p.reply.Usage.usage(p.reply.Model).Beyond(agentkit.Usage{})
	p.spent = p.spent.Plus(usage)
	usage.USD = 0
	p.charge(usage)
}

func (p *parser) charge(usage agentkit.Usage) {
	if usage != (agentkit.Usage{}) {
		p.emit(agentkit.Event{Kind: agentkit.UsageEvent, Usage: usage})
	}
}

// settle reports what a result's running total adds to the replies counted so far.
func (p *parser) settle(total agentkit.Usage) {
	p.count()
	if total == (agentkit.Usage{}) {
		return
	}
	p.spent.USD = 0
	p.charge(total.Beyond(p.Counted).Beyond(p.spent))
	p.Counted, p.spent = total, agentkit.Usage{}
	if p.session != "" {
		p.emit(agentkit.Event{Kind: agentkit.SessionEvent, Session: agentkit.Session{ID: p.session, Counted: total}})
	}
}

// assistant gets one line for each block of a reply, streamed or not.
func (p *parser) assistant(l line) {
	var m message
	if l.Error != "" || !decode(l.Message, &m) {
		p.apiError = l.Error
		return
	}
	if l.Parent == "" && m.ID != p.reply.ID {
		p.begin(m)
		p.count()
		p.reply.whole = true
	}
	for _, block := range m.Content {
		switch {
		case block.Type == "text" && l.Parent == "" && p.reply.whole:
			p.say(block.Text)
		case block.Type == "tool_use" && block.Name != "StructuredOutput":
			p.emit(program.Activity(block.Name, strings.TrimPrefix(block.Input.summary(), p.Dir+"/")))
		}
	}
}

func (p *parser) Close(exit program.Exit) program.Outcome {
	p.count()
	p.charge(agentkit.Usage{USD: p.spent.USD})
	switch {
	case p.unconfined:
		return program.Outcome{Result: failed(program.SandboxFailure(name + " ignored the setting"))}
	case p.result == nil:
		return exit.WithoutResult(name, p.session != "")
	}
	return program.Outcome{Result: p.judge(*p.result), Refused: p.result.StartupFailure == "resume_target_not_found"}
}
