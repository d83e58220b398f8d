package plan

import (
	"fmt"
	"strings"
	"testing"
)

func TestATaskKeepsItsIDForLife(t *testing.T) {
	known := []Known{{"p-01", "1", "Table", true}, {"p-02", "2", "Menu", false}, {"p-03", "3", "Footer", false}}
	for name, c := range map[string]struct{ tasks, want string }{
		"unchanged":          {"1. Table|2. Menu|3. Footer", "p-01[] p-02[p-01] p-03[p-02] gone[]"},
		"inserted":           {"1. New|2. Table|3. Menu|4. Footer", "p-04[] p-01[p-04] p-02[p-01] p-03[p-02] gone[]"},
		"reworded":           {"1. Table|2. Main menu|3. footer", "p-01[] p-02[p-01] p-03[p-02] gone[]"},
		"removed":            {"1. Table|2. Footer", "p-01[] p-03[p-01] gone[p-02]"},
		"ticked after work":  {"1. Table (done)|2. Menu|3. Footer", "p-01[] p-02[p-01] p-03[p-02] gone[]"},
		"ticked before work": {"1. Table|2. Menu (done)|3. Footer", "p-01[] p-03[p-01] gone[p-02]"},
	} {
		matched := mustMatch(t, mustParse(t, "## Task "+strings.ReplaceAll(c.tasks, "|", "\n## Task ")), known...)
		var tasks []string
		for _, e := range matched.Entries {
			tasks = append(tasks, fmt.Sprint(e.ID, e.Parents))
		}
		if got := strings.Join(tasks, " ") + fmt.Sprint(" gone", matched.Gone); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestALongPreambleIsKeptOnceAndNotInEveryTask(t *testing.T) {
	matched := mustMatch(t, mustParse(t, strings.Repeat("Some prose.\n", 2000)+"- [ ] A\n"))
	if strings.Contains(matched.Entries[0].Text, "prose") || strings.Count(matched.Context, "prose") != 2000 {
		t.Errorf("task.md has %d bytes and the context %d", len(matched.Entries[0].Text), len(matched.Context))
	}
}

func TestSameWork(t *testing.T) {
	if !SameWork("- [ ] a b\n", "- [x] a\r\n  b") || SameWork("check: a", "check: b") ||
		!SameWork(Brief{Context: "a"}.Render(), Brief{Context: "b"}.Render()) || SameWork(Brief{Decisions: "a"}.Render(), Brief{Decisions: "b"}.Render()) {
		t.Error("only the words should count")
	}
}

func TestAnEditedTaskFile(t *testing.T) {
	text := "\uFEFF# Menu\r\n**After:** P-01, `p-02`\r\ncheck:\r\n\r\n## Done\r\n```\r\ncheck: no\r\n```\r\n- Check: `make test`\r\n"
	fields, _, err := ParseBrief([]byte(text))
	if got := fmt.Sprint(fields); err != nil || got != "{Menu [p-01 p-02] make test }" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, _, err := ParseBrief(nil); err == nil {
		t.Error("an empty file was accepted")
	}
}
