package openai

import (
	"context"
	"fmt"
	"strings"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
)

const (
	// What any chat model's server can be counted on to hold, in tokens.
	usualContext = 4096
	// A count below this is no context's size, and means that the server does not really count.
	smallestContext = 256
)

// streamUnmeasured calls a server whose context is unknown, and which may cut the input and answer all the same.
// Its own count of the input then gives it away.
func (s server) streamUnmeasured(ctx context.Context, call chat.Call, emit func(agentkit.Event)) agentkit.Result {
	var read int64
	result := s.client.Stream(ctx, call, func(event agentkit.Event) {
		read = max(read, event.Usage.InputTokens)
		emit(event)
	})
	switch tokens := chat.Tokens(call.Messages); {
	case result.End != agentkit.Done:
	case read >= smallestContext && read < fewestTokens(call.Messages):
		emit(agentkit.Event{Kind: agentkit.DiscardEvent})
		return agentkit.Result{End: agentkit.TooLong, Reason: fmt.Sprintf("%s read only %d tokens of about %d, so its reply is set aside", s.client.URL, read, tokens)}
	case tokens > usualContext && s.settings.Key == "":
		emit(agentkit.Event{Kind: agentkit.NoteEvent, Text: fmt.Sprintf(
			"%s does not say how much it holds, and was sent about %d tokens; set the provider's context to be sure that nothing is cut", s.client.URL, tokens)})
	}
	return result
}

// fewestTokens is a count that no tokenizer gets under: one for each word, and more for a long one.
func fewestTokens(messages []chat.Message) (total int64) {
	const longestToken = 16 // bytes
	for _, m := range messages {
		for word := range strings.FieldsSeq(m.Text) {
			total += int64(1 + len(word)/longestToken)
		}
	}
	return total
}
