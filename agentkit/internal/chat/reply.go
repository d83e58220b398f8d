package chat

import (
	"encoding/json"
	"strings"
	"unicode"

	"eki/agentkit"
)

const (
	openThink  = "<think>"
	closeThink = "</think>"
)

// CutOff is the reason of a turn whose reply filled the context.
const CutOff = "the reply was cut off at the model's length limit; ask for less, raise the model's context, or name another provider with --to"

type stage int

const (
	opening stage = iota // too early to tell whether the content starts with reasoning
	reasoning
	answering
)

// reply gathers a stream's content, and parts inline reasoning from the answer.
// Only a tag at the very start counts: an answer may well talk about <think>.
type reply struct {
	emit    func(agentkit.Event)
	stage   stage
	held    string // may be the start of a tag
	answer  strings.Builder
	written int // estimated tokens, reasoning included
}

func (r *reply) content(text string) {
	text, r.held = r.held+text, ""
	if r.stage == opening {
		start := strings.TrimLeftFunc(text, unicode.IsSpace)
		switch {
		case strings.HasPrefix(start, openThink):
			r.stage, text = reasoning, start[len(openThink):]
		case strings.HasPrefix(openThink, start):
			r.held = text
			return
		default:
			r.stage = answering
		}
	}
	if r.stage == reasoning {
		thought, rest, closed := strings.Cut(text, closeThink)
		if !closed {
			if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasPrefix(closeThink, text[i:]) {
				thought, r.held = text[:i], text[i:]
			}
		} else {
			r.stage = answering
		}
		r.think(thought)
		text = rest
	}
	r.say(text)
}

func (r *reply) think(text string) {
	if text != "" {
		r.written += textTokens(text)
		r.emit(agentkit.Event{Kind: agentkit.ThinkingEvent, Text: text})
	}
}

func (r *reply) say(text string) {
	if r.answer.Len() == 0 {
		text = strings.TrimLeft(text, "\r\n")
	}
	if text != "" {
		r.written += textTokens(text)
		r.answer.WriteString(text)
		r.emit(agentkit.Event{Kind: agentkit.TextEvent, Text: text})
	}
}

// result judges a reply that the server ended for the given reason.
func (r *reply) result(finish string, wantJSON bool) agentkit.Result {
	if r.stage == opening {
		r.say(r.held)
	}
	result := agentkit.Result{End: agentkit.Failed, Answer: r.answer.String()}
	switch {
	case finish == "length":
		result.Reason = CutOff
	case finish == "content_filter":
		result.Reason = "the provider's content filter stopped the reply; reword the request or name another provider with --to"
	case strings.TrimSpace(result.Answer) == "":
		result.Reason = "the model's reply was empty; ask again or name another provider with --to"
	case wantJSON && !json.Valid([]byte(unfenced(result.Answer))):
		result.Reason = "the model's reply is not the JSON that was asked for; ask again or use a larger model"
	case wantJSON:
		return agentkit.Result{End: agentkit.Done, Answer: unfenced(result.Answer)}
	default:
		result.End = agentkit.Done
	}
	return result
}

// unfenced removes the code fence that models put around JSON when nothing enforces the schema.
func unfenced(answer string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.Trim(strings.TrimSpace(answer), "`"), "json"))
}
