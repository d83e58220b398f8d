package worker

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"eki/agentkit"
	"eki/backend/api"
)

// addSkills hands a request the user's skills and MCP servers. Without tools a model
// cannot fetch a skill, so it is given the text of those that the conversation names.
func (a *runner) addSkills(req *agentkit.Request, setup agentSetup) {
	skills, problems := a.home.Skills()
	for _, problem := range problems {
		a.note("%v", problem)
	}
	if req.Access != agentkit.NoAccess {
		req.MCP = setup.config.Servers(a.run.Type == api.TaskRun, setup.env)
		for _, skill := range skills {
			req.Skills = append(req.Skills, skill.Skill)
		}
		return
	}
	typed := []string{a.request.Text}
	for _, message := range req.History {
		if message.FromUser {
			text := api.Typed(message.Text)
			typed = append(typed, text)
		}
	}
	for _, skill := range skills {
		if slices.ContainsFunc(typed, func(text string) bool { return names(text, skill.Name) }) {
			a.note("using the skill %s", skill.Name)
			req.System += fmt.Sprintf("\n\nFollow the user's skill %q:\n\n%s", skill.Name, skill.Text)
		}
	}
}

// names reports whether text has name as a whole word, in any case.
func names(text, name string) bool {
	// Scripts that are written without spaces have no case either.
	joins := func(r rune, _ int) bool { return unicode.IsLower(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
	gaps := strings.Split(strings.ToLower(text), strings.ToLower(name))
	for i := 1; i < len(gaps); i++ {
		if !joins(utf8.DecodeLastRuneInString(gaps[i-1])) && !joins(utf8.DecodeRuneInString(gaps[i])) {
			return true
		}
	}
	return false
}
