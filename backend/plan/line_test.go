package plan

import (
	"fmt"
	"strings"
	"testing"
)

const threeTasks = "## Tasks\n### 1. A\n### 2. B\n### 3. C\n"

func TestALabelCountsWhereverItIsWritten(t *testing.T) {
	for want, lines := range map[string][]string{
		"C<02": {
			"after 2", "After task 2.", "after = 2", "Depends on 2", "Blocked by #2", "needs: 2", "after: ２",
			"> after: 2", "> - **Depends on:** 2", "`after: 2`", "`after:` 2", "| after | 2 |", "| after: | 2 |",
			"Do it. after: 2", "Do it (after: 2).", "Do it (after 2)", "**Size:** S | **Depends on:** 2",
			"#### after: 2", "#### Blocked by\n- Task 2", "#### Dependencies\n\nTask 2",
		},
		"C<01,02": {"After 1 and 2.", "after: 1/2", "after: 1 then 2"},
		"C<02 [make]": {
			"after: 2 check: make", "after: 2, check: make", "check: make after: 2", "check: `make` | after: 2",
			"**After:** 2 · **Check:** `make`", "`after: 2` `check: make`", "Do it. check: $ make\nafter 2",
		},
		"C<02 [make] !push":              {"after: 2; must not: push; check: make", "must not: push after: 2, check: make"},
		"C [grep -q 'after: 2' status:]": {"check: grep -q 'after: 2' status:"},
		"C !skip the check: ever":        {"must not: skip the check: ever"},
		"C": {
			"After 2 seconds it fades.", "`after: 2` makes a task wait.", "Write `after: 2` there.", "Send Retry-After: 2", "It took before: 3, after: 2",
			"Add a filter (status: done).", "Check: the page loads", "To be sure, check: logs are clean", "Then; check:\n- logs", "Check:\n- all pages load",
			"The client sends the same request again and again, and it gives up\nafter 2.", "Use the new API (after 2024).", "<!-- after: 2 -->",
		},
	} {
		for _, line := range lines {
			if got := summary(t, mustParse(t, threeTasks+line)); got != "A | B | "+want {
				t.Errorf("%q gives %s, want %s", line, got, want)
			}
		}
	}
}

func TestIdsAndHeadingsOfEveryKind(t *testing.T) {
	for _, text := range []string{
		"## Tasks\n### A. One\n### B. Two\nafter: A", "## Tasks\n### a) One\n### b) Two\nafter: a", "## Tasks\n### I. One\n### II. Two\nafter: I",
		"## Tasks\n### A1: One\n### A2: Two\nafter: A1", "## Tasks\n### (1) One\n### (2) Two\nafter: 1", "## Tasks\n### １．One\n### ２．Two\nafter：１",
		"## Task A: One\n## Task B: Two\nDepends on: Task A — the table", "## Phase A: One\n## Phase B: Two",
		"**Tasks**\n\n**1. One**\nProse.\n**2. Two**\nafter: 1", "**Task 1:** One\n- [ ] x\n\n**Task 2: Two**\n- [ ] y",
		"## Tasks\n### 1. One\n### 2. Two — after 1", "## Tasks\n### 1. One\n### 2. Two; after: 1", "- [ ] One\n- [ ] Two after: One",
		"## Tasks\n### 1. One\nblocks: 2\n### 2. Two", "## Tasks\n### 1. One\n### 2. Two\n## Dependencies\n```mermaid\ngraph TD\n1 --> 2\n```",
		"## Task 1: Old ✅\n## Task 2: ✔️ Old\n## Task 3: Old — ✅ DONE\n## Task 4: One\n## Task 5: Two",
	} {
		if got := summary(t, mustParse(t, text)); got != "One | Two<01" {
			t.Errorf("%q gives %s", text, got)
		}
	}
	for _, title := range []string{"S3: Upload", "Show a ✅", "Replace OK with ✅", "Ship it 🎉 ✅", "Tick it ✅\n- [ ] not begun"} {
		if got := summary(t, mustParse(t, "## Tasks\n### "+title+"\n### Next\nafter: none")); got != strings.Split(title, "\n")[0]+" | Next" {
			t.Errorf("%q gives %s", title, got)
		}
	}
}

func TestAnOrderThatIsNotKeptIsPointedOut(t *testing.T) {
	for text, want := range map[string]string{
		"Start once task 2 is in.":           "line 5: this is not a label, so 3 C does not wait for 2 B",
		"It needs 2, of course.":             "does not wait for 2 B",
		"## Dependencies\n- 3 depends on 1":  "line 5: no order was taken",
		"Do it (after 9).":                   `"9" names no task`,
		"after: 2\nStart once task 2 is in.": "",
		"Fade out after 2 seconds.":          "",
	} {
		if notes := strings.Join(mustParse(t, threeTasks+text).Notes, "\n"); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%q gives the notes %q, want %q", text, notes, want)
		}
	}
}

func TestATaskFileTakesAnyLabelUnderItsTitleButOnlyPlainOnesFurtherDown(t *testing.T) {
	for text, want := range map[string]string{
		"after p-01":                      "[p-01] ",
		"Depends on: P-01, p-02":          "[p-01 p-02] ",
		"> after: p-01; check: make":      "[p-01] make",
		"## Notes\ncheck: make":           "[] make",
		"## Notes\n> check: x\n\nafter 2": "[] ",
	} {
		fields, _, err := ParseBrief([]byte("# Fix it; check: never\n" + text))
		if got := fmt.Sprint(fields.After, " ", fields.Check); err != nil || got != want {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}
