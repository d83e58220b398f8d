package program

import (
	"fmt"
	"strings"
	"unicode"

	"eki/agentkit"
)

// longPrompt is the size above which a prompt is not repeated to a session that surely has it.
const longPrompt = 16 << 10

const carryOn = "You were cut off by a restart or a limit, not by the user, who wants you to carry on. " +
	"A command that was running may or may not have finished: check, then complete the request."

// compose returns the request with the prompt and pictures that the tool is sent.
func compose(req agentkit.Request) agentkit.Request {
	if strings.TrimSpace(req.Prompt) == "" { // the tools refuse a picture with no words
		req.Prompt = "See the attached."
	}
	switch {
	case req.Session.ID == "":
		req.Prompt, req.Pictures = opening(req)
	case !req.Continue:
	case req.Progress != "" && len(req.Prompt) > longPrompt:
		req.Prompt, req.Pictures = carryOn, nil
	default: // a kill can come after the session's id is known and before its prompt is saved
		req.Prompt = carryOn + " It was:\n\n" + req.Prompt
	}
	return req
}

// opening tells a new session all that came before it.
func opening(req agentkit.Request) (string, []agentkit.Picture) {
	var text strings.Builder
	var pictures []agentkit.Picture
	if len(req.History) > 0 {
		text.WriteString("This conversation began elsewhere. So far:\n\n")
		for _, message := range req.History {
			speaker := "Assistant"
			if message.FromUser {
				speaker = "User"
			}
			if n := len(message.Pictures); n > 0 {
				speaker += fmt.Sprintf(", with %d of the attached pictures", n)
			}
			fmt.Fprintf(&text, "%s:\n%s\n\n", speaker, quote(message.Text))
			pictures = append(pictures, message.Pictures...)
		}
		text.WriteString("The user now says:\n\n")
	}
	text.WriteString(req.Prompt)
	if req.Progress != "" {
		text.WriteString("\n\nAn earlier attempt at this was cut off. Its changes are still in the folder: look before you redo anything. Its log:\n")
		text.WriteString(quote(req.Progress))
	}
	return text.String(), append(pictures, req.Pictures...)
}

func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n> ")
}

// SkillList tells the model which skills it has; how completes "Before such a task, ...".
func SkillList(skills []agentkit.Skill, how string) string {
	if len(skills) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "The user has these skills. When one is named or fits the task, first %s.\n", how)
	for _, skill := range skills {
		fmt.Fprintf(&text, "- %s (in %s): %s\n", skill.Name, skill.Dir, skill.Description)
	}
	return text.String()
}

// Paragraphs joins the texts that are not empty.
func Paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

const activityWidth = 200

// Activity is a tool event: one line of bounded length.
func Activity(tool, detail string) agentkit.Event {
	line, _, cut := strings.Cut(strings.TrimSpace(detail), "\n")
	short := fmt.Sprintf("%.*s", activityWidth, line)
	if cut || len(short) < len(line) {
		short += " …"
	}
	if short != "" {
		tool += ": " + short
	}
	return agentkit.Event{Kind: agentkit.ToolEvent, Text: tool}
}

// Identifier spells an MCP server's name as the tools do in the names of its tools.
func Identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-') {
			return r
		}
		return '_'
	}, name)
}
