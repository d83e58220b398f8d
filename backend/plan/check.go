package plan

import (
	"slices"
	"strings"
)

// joinValues makes one value of several: every command has to pass, and every other part applies.
func joinValues(kind meaning, values []string) string {
	if kind != checkLabel {
		return strings.Join(values, "; ")
	}
	commands := make([]string, len(values))
	for i, value := range values {
		commands[i] = command(value)
	}
	return allOf(commands)
}

// allOf gives a command that passes only if each of these does.
func allOf(commands []string) string {
	if len(commands) == 1 {
		return commands[0]
	}
	// Within "&&" a shell ignores set -e, and a comment would swallow what follows it.
	if slices.ContainsFunc(commands, func(c string) bool { return strings.ContainsAny(c, "\n#") }) {
		return script("(\n" + strings.Join(commands, "\n)\n(\n") + "\n)")
	}
	grouped := slices.Clone(commands)
	for i, c := range commands {
		if strings.Contains(c, ";") || strings.Contains(c, "||") || strings.Contains(c, "cd ") {
			grouped[i] = "( " + c + " )"
		}
	}
	return strings.Join(grouped, " && ")
}

// script stops several lines at the first failure, which the status of the last line would hide.
func script(lines string) string {
	if lines = strings.TrimSpace(lines); strings.Contains(lines, "\n") && !strings.HasPrefix(lines, "set -e") {
		return "set -e\n" + lines
	}
	return lines
}

const leadWords = `(?:run|runs|running|re-?run|execute|ensure|verify|confirm|check|make sure|that|the|commands?|tests|both|all of|with|via|please|just|and|then|also)`

var (
	codeSpan = pattern("`+([^`]+)`+")
	// Other words before a backtick may be a shell's, as in: test `cat n` = 3.
	leadIn = pattern(`(?i)^(?:` + leadWords + `[:,]? +)+` + "`")
	joiner = pattern(`(?i)^[ ,;&]*(?:(?:pass(?:es)?|succeeds?)[ ,;&]+)?(?:` + leadWords + `[ ,;&]+)*$`)
)

// isOneCommand tells "`make test`" from a sentence that quotes a file or a function.
func isOneCommand(value string) bool {
	value = strings.TrimRight(value, ".。")
	return strings.Contains(value, " ") && codeSpan().FindString(value) == value
}

// command is the shell command in a check label: a fence, the inline code it starts with or tells us to run, or else all of it.
func command(value string) string {
	if lines, fenced := strings.CutPrefix(value, "```\n"); fenced {
		return script(lines)
	}
	if isNone(value) {
		return ""
	}
	if value = leadIn().ReplaceAllString(value, "`"); !strings.HasPrefix(value, "`") {
		return script(strings.TrimPrefix(value, "$ "))
	}
	var commands []string
	previousEnd := 0
	for _, at := range codeSpan().FindAllStringSubmatchIndex(value, 20) {
		if !joiner().MatchString(value[previousEnd:at[0]]) {
			break
		}
		commands, previousEnd = append(commands, script(value[at[2]:at[3]])), at[1]
	}
	if len(commands) == 0 {
		return script(value)
	}
	return allOf(commands)
}
