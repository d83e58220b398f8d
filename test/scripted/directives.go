package scripted

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// directive is one instruction to the model, written in a prompt.
type directive struct {
	once       bool
	verb, text string
}

var directiveStart = regexp.MustCompile(`(?:^|\s)model: (once )?(run|tool|result|say|echo|end|hold|window|limit|error)\b`)

// Directives is the script that a prompt writes for itself. A directive runs to the end of its line or to
// the next "model: ", and lines quoted with ">" are ignored.
//
//	model: run COMMAND      call the shell tool
//	model: tool NAME JSON   call another tool
//	model: result JSON      give a structured answer, which ends the turn
//	model: say TEXT         stream a piece of text; it joins the next call, or is the answer
//	model: echo             say the last tool result
//	model: end              end the turn; a later prompt without directives goes on from here
//	model: hold GATE        stop until Gate(GATE) opens; after a say, that is in mid-stream
//	model: window 0.82      report that much of the five-hour window used
//	model: limit [2s]       hit the usage limit, once; it resets after an hour unless told
//	model: error 401 [TEXT] refuse with that HTTP status
//	model: once DIRECTIVE   only the first time that any session gets here
//
// The place in the script is read from the conversation, so a resumed session goes on after its last call
// and a new one starts from the top. With nothing left to do the model repeats its answer, or says "Done."
func (s *Server) Directives(turn Turn) Reply {
	script, replies := locate(turn.History)
	steps := split(script, turn.API)
	index := min(replies, len(steps)-1)
	var reply Reply
	for i, d := range steps[index] {
		if (d.once || d.verb == "limit") && !s.spend(fmt.Sprint(script, index, i)) {
			if d.verb != "run" {
				continue
			}
			d.text = "true" // keeps the count of replies
		}
		s.apply(d, turn, &reply)
	}
	if reply.Text == nil && reply.Run+reply.Tool+reply.Result == "" {
		reply.Text = []string{"Done."}
	}
	return reply
}

// locate finds the script in force and counts the replies to it.
// A prompt that repeats the script in other words is a resume, not a new request.
func locate(history []Entry) (script []directive, replies int) {
	var source string
	for _, entry := range history {
		switch entry.Role {
		case Assistant:
			replies++
		case User:
			text := strings.TrimSpace(entry.Text)
			if found := parse(text); found != nil && (text == source || !slices.Equal(found, script)) {
				script, source, replies = found, text, 0
			}
		}
	}
	return script, replies
}

func parse(prompt string) []directive {
	var script []directive
	for line := range strings.Lines(prompt) {
		if strings.HasPrefix(line, ">") {
			continue
		}
		starts := directiveStart.FindAllStringSubmatchIndex(line, -1)
		for i, at := range starts {
			end := len(line)
			if i+1 < len(starts) {
				end = starts[i+1][0]
			}
			script = append(script, directive{at[2] >= 0, line[at[4]:at[5]], strings.TrimSpace(line[at[1]:end])})
		}
	}
	return script
}

// split groups directives into replies, the last of which is an answer. A chat model has no tools to call.
func split(script []directive, api API) [][]directive {
	steps := [][]directive{nil}
	for i, d := range script {
		calls := d.verb == "run" || d.verb == "tool"
		if calls && api == Chat {
			continue
		}
		steps[len(steps)-1] = append(steps[len(steps)-1], d)
		if calls || (d.verb == "result" || d.verb == "end") && i+1 < len(script) {
			steps = append(steps, nil)
		}
	}
	return steps
}

func (s *Server) spend(key string) (first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first, s.spent[key] = !s.spent[key], true
	return first
}

func (s *Server) apply(d directive, turn Turn, reply *Reply) {
	word, rest, _ := strings.Cut(d.text, " ")
	switch d.verb {
	case "run":
		reply.Run = d.text
	case "tool":
		reply.Tool, reply.Input = word, rest
	case "result":
		reply.Result = d.text
	case "say":
		if reply.Text != nil {
			d.text = " " + d.text
		}
		reply.Text = append(reply.Text, d.text)
	case "echo":
		reply.Text = append(reply.Text, last(turn.Results()))
	case "hold":
		reply.Hold, reply.HoldAfter = s.Gate(d.text), len(reply.Text)
	case "window":
		reply.Windows = []Window{{Used: must(strconv.ParseFloat(d.text, 64)), ResetsAt: time.Now().Add(time.Hour)}}
	case "limit":
		reply.Limit = time.Now().Add(must(time.ParseDuration(cmp.Or(d.text, "1h"))))
	case "error":
		reply.Status, reply.Message = must(strconv.Atoi(word)), rest
	}
}

// must panics on a mistyped directive, which net/http logs.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
