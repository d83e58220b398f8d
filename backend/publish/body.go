package publish

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"eki/backend/api"
)

// A body is a warning, a description, a seal that shows whether a person has edited that, and whatever they have added.
const (
	sealFormat    = "<!-- eki %08x -->"
	warningStart  = "> **Note from eki:** "
	maxDescribing = maxBody - 1000
)

// warning is what a reviewer must know of the task's check, or "".
func warning(task api.Task) string {
	switch task.Verdict() {
	case "passed":
		return ""
	case "failed":
		return "the check failed on this work, which was accepted anyway"
	}
	return "no check has run on this work"
}

// description is what the agent said of its first work, and then of each later round.
func description(c api.Candidate) string {
	rounds := slices.Clone(c.Summaries)
	if c.Task.Result != nil {
		rounds = append(rounds, c.Task.Result.Summary)
	}
	text := clip(strings.Join(rounds, "\n\n**Then revised:** "), maxDescribing)
	if c.Issue != 0 { // first, where nothing that the agent wrote can turn it into code
		text = fmt.Sprintf("Closes #%d.\n\n%s", c.Issue, text)
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

func seal(text string) string {
	return fmt.Sprintf(sealFormat, crc32.ChecksumIEEE([]byte(strings.TrimSpace(text))))
}

// body brings a pull request's body up to date, and keeps all that people have written in it.
func (s Step) body(old string) string {
	old = strings.ReplaceAll(old, "\r\n", "\n")
	text := strings.TrimSpace(regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(warningStart)+`.*\n*`).ReplaceAllString(old, ""))
	sealed := s.description + "\n\n" + seal(s.description)
	if at := regexp.MustCompile(`<!-- eki [0-9a-f]{8} -->`).FindStringIndex(text); text == "" {
		text = sealed
	} else if at != nil && text[at[0]:at[1]] == seal(text[:at[0]]) {
		text = sealed + text[at[1]:]
	}
	if s.Warning != "" {
		text = warningStart + s.Warning + ".\n\n" + text
	}
	return text
}
