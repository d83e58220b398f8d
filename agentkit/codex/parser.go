package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

const startFile = "start.json"

// start is what a parser must know of its launch.
type start struct {
	Dir     string
	Home    string
	Session agentkit.Session
	Offset  int64 // where this launch's part of the rollout begins
	Schema  bool
}

type line struct {
	Type     string
	ThreadID string `json:"thread_id"`
	Message  string
	Error    struct{ Message string }
	Usage    tokens
	Item     item
}

type item struct {
	ID, Type, Text, Message      string
	Command, Server, Tool, Query string
	Changes                      []struct{ Path string }
	Error                        struct{ Message string }
}

type parser struct {
	start
	emit    func(agentkit.Event)
	rollout *rollout

	step    int
	started bool
	shown   map[string]bool // items
	talking bool            // nothing has come between the last message and the next
	answer  string
	latest  reading
	end     *line
}

func (dialect) Parser(folder program.Folder, emit func(agentkit.Event)) program.Parser {
	p := &parser{emit: emit, shown: map[string]bool{}}
	folder.Load(startFile, &p.start)
	p.rollout = openRollout(folder, p.start)
	return p
}

func (p *parser) Finished() bool { return p.end != nil }

func (p *parser) Line(data []byte) {
	p.step++
	var l line
	if json.Unmarshal(data, &l) != nil {
		return
	}
	switch l.Type {
	case "thread.started":
		if l.ThreadID != p.Session.ID {
			p.Session = agentkit.Session{ID: l.ThreadID}
		}
		p.started = true
		p.emit(agentkit.Event{Kind: agentkit.SessionEvent, Session: p.Session})
	case "item.started", "item.completed":
		p.item(l.Item, l.Type == "item.completed")
		p.consult(p.step)
	case "error": // never the end: only turn.failed is
		if strings.HasPrefix(l.Message, "Reconnecting") {
			p.note(l.Message)
		}
	case "turn.completed", "turn.failed":
		p.end = &l
		p.count(l.Usage)
	}
}

func (p *parser) note(text string) {
	p.emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: fmt.Sprintf("%.500s", text)})
}

func (p *parser) item(it item, completed bool) {
	if tool, detail := it.activity(p.Dir); tool != "" && !p.shown[it.ID] {
		p.shown[it.ID], p.talking = true, false
		p.emit(program.Activity(tool, detail))
	}
	if !completed {
		return
	}
	switch it.Type {
	case "agent_message":
		p.answer = it.Text
		if p.Schema && json.Valid([]byte(it.Text)) {
			return
		}
		if p.talking {
			it.Text = "\n\n" + it.Text
		}
		p.talking = true
		p.emit(agentkit.Event{Kind: agentkit.TextEvent, Text: it.Text})
	case "reasoning":
		p.emit(agentkit.Event{Kind: agentkit.ThinkingEvent, Text: it.Text})
	default:
		if warning := cmp.Or(it.Message, it.Error.Message); warning != "" && !strings.Contains(warning, "ntrusted") {
			p.note(warning)
		}
	}
}

func (it item) activity(dir string) (tool, detail string) {
	switch it.Type {
	case "command_execution":
		return "Bash", unwrap(it.Command)
	case "file_change":
		var paths []string
		for _, change := range it.Changes {
			paths = append(paths, strings.TrimPrefix(change.Path, dir+"/"))
		}
		return "Edit", strings.Join(paths, ", ")
	case "mcp_tool_call":
		return "mcp__" + it.Server + "__" + it.Tool, ""
	case "web_search":
		return "WebSearch", it.Query
	}
	return "", ""
}

// unwrap drops the shell that Codex puts around a command, for show.
func unwrap(command string) string {
	words := strings.SplitN(command, " ", 3)
	if len(words) < 3 || words[1] != "-c" && words[1] != "-lc" {
		return command
	}
	script := words[2]
	if n := len(script); n > 1 && script[0] == script[n-1] && strings.ContainsAny(script[:1], `'"`) {
		return script[1 : n-1]
	}
	return script
}

// consult gets usage while the turn is still going, so that a cap can stop it.
func (p *parser) consult(step int) {
	if !p.started {
		return
	}
	news, ok := p.rollout.read(p.Session.ID, step)
	if !ok {
		return
	}
	p.count(news.Total)
	if windows := news.Limits.windows(); windows != nil && news.Limits != p.latest.Limits {
		p.emit(agentkit.Event{Kind: agentkit.WindowsEvent, Windows: windows})
	}
	p.latest = news
}

// count takes the thread's running total.
func (p *parser) count(total tokens) {
	spent := agentkit.Usage{InputTokens: total.Input, OutputTokens: total.Output}.Beyond(p.Session.Counted)
	if spent == (agentkit.Usage{}) {
		return
	}
	p.Session.Counted = p.Session.Counted.Plus(spent)
	p.emit(agentkit.Event{Kind: agentkit.UsageEvent, Usage: spent})
	p.emit(agentkit.Event{Kind: agentkit.SessionEvent, Session: p.Session})
}

func (p *parser) Close(exit program.Exit) program.Outcome {
	p.consult(lastStep)
	if _, rest, found := strings.Cut(exit.Stderr, "required MCP servers failed to initialize: "); found && !p.started {
		server, _, _ := strings.Cut(rest, ":")
		reason := fmt.Sprintf("the MCP server %s did not start: check its command in config.toml, or remove it", server)
		return program.Outcome{End: agentkit.Failed, Reason: reason}
	}
	if p.end == nil {
		return exit.WithoutResult(name, p.started)
	}
	if p.end.Type == "turn.failed" {
		return program.Outcome{Result: failure(p.end.Error.Message, p.latest)}
	}
	result := agentkit.Result{End: agentkit.Done, Answer: p.answer}
	if p.Schema && !json.Valid([]byte(p.answer)) { // Codex does not check
		result.End, result.Reason = agentkit.Failed, name+" ended without the structured answer that it was asked for; try again"
	}
	return program.Outcome{Result: result}
}
