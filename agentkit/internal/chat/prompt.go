package chat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"eki/agentkit"
)

const (
	shortenAdvice = "shorten it, raise the model's context, or name another provider with --to"
	pictureTokens = 1500
	messageTokens = 8
)

// Message is one entry of the conversation that a server is sent.
type Message struct {
	Role     string
	Text     string
	Pictures []agentkit.Picture
}

// Conversation lays out a request. Progress is left out: servers cannot portably
// continue a partial reply, so each attempt asks for a whole one.
func Conversation(req agentkit.Request) []Message {
	var messages []Message
	system := req.System
	if req.Schema != nil { // not every server enforces a schema, and none shows it to the model
		system += "\n\nReply with JSON only, matching this schema: " + string(req.Schema)
	}
	if system = strings.TrimSpace(system); system != "" {
		messages = append(messages, Message{Role: "system", Text: system})
	}
	for _, earlier := range req.History {
		role := "assistant"
		if earlier.FromUser {
			role = "user"
		}
		messages = add(messages, Message{role, earlier.Text, earlier.Pictures})
	}
	return add(messages, Message{"user", req.Prompt, req.Pictures})
}

// add joins neighbours of one role, as many chat templates insist that roles alternate.
func add(messages []Message, next Message) []Message {
	if len(messages) == 0 || messages[len(messages)-1].Role != next.Role {
		return append(messages, next)
	}
	last := &messages[len(messages)-1]
	last.Text += "\n\n" + next.Text
	last.Pictures = slices.Concat(last.Pictures, next.Pictures)
	return messages
}

// CheckLocal refuses a local request for a hosted model. Routing cannot know that of a server that it has yet to start.
func CheckLocal(req agentkit.Request, model agentkit.Profile) error {
	if req.Local && model.Remote {
		return Fail(agentkit.Failed, "this must stay local, and %s is a hosted model; set the provider's model to a local one", model.Model)
	}
	return nil
}

// CheckVision refuses pictures for a model that cannot see, since some servers drop them silently.
func CheckVision(messages []Message, model agentkit.Profile) error {
	if model.Vision || !slices.ContainsFunc(messages, func(m Message) bool { return len(m.Pictures) > 0 }) {
		return nil
	}
	return Fail(agentkit.Failed, "%s cannot see pictures; load a vision model or name another provider with --to", model.Model)
}

// CheckFit refuses what may not fit, for servers that would cut it silently.
func CheckFit(messages []Message, model agentkit.Profile) error {
	tokens := Tokens(messages)
	if model.Context == 0 || tokens < model.Context {
		return nil
	}
	return Fail(agentkit.TooLong, "the request is about %d tokens and %s takes %d; "+shortenAdvice, tokens, model.Model, model.Context)
}

// Tokens estimates a conversation's size, erring on the high side.
func Tokens(messages []Message) int {
	total := 0
	for _, m := range messages {
		total += messageTokens + textTokens(m.Text) + len(m.Pictures)*pictureTokens
	}
	return total
}

// textTokens counts words as cheap and anything else as dear, which is how tokenizers treat them.
func textTokens(text string) int {
	quarters := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			quarters += 2 * (utf8.RuneLen(r) - 1)
		case r == ' ' || unicode.IsLetter(r):
			quarters++
		default:
			quarters += 4
		}
	}
	return (quarters + 3) / 4
}
