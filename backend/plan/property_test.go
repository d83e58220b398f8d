package plan

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// awkward is text made of the lines most likely to be mistaken for structure.
func awkward() *rapid.Generator[string] {
	lines := []string{"", "prose", "日本語", "## Tasks", "## Decisions", "### 1. Fake", "# Top", "after: 9", "check: false", "**must not:** x", "Status: done",
		"- [ ] box", "  - [ ] inner", "- item", "```", "~~~~", "  ```", "<!--", "-->", "---", "===", "> quote", "    code", "check:", "Depends on: Task 7", "Before: x",
		"after 1", "> after: 1", "`check: x`", "Go. after: 1; check: x", "Do it (after 1)", "## Blocked by", "blocks: 1", "**2. Bold**"}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(lines), 0, 8), func(lines []string) string { return strings.Join(lines, "\n") })
}

func commands() *rapid.Generator[string] {
	return rapid.SampledFrom([]string{"", "go test ./...", "`which go` vet", "set -e\nmake\nmake test", "grep -q '<!-- x -->' a", "echo '```'", "ls **/*.go", "echo after: 2", "the thing", "$ x"})
}

func TestTaskFileFieldsSurviveAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := Brief{"Menu", []string{"p-01", "p-02"}, commands().Draw(t, "check"), "push", awkward().Draw(t, "done"), awkward().Draw(t, "decisions"), awkward().Draw(t, "context")}
		fields, _, err := ParseBrief([]byte(b.Render()))
		if err != nil || fmt.Sprint(fields) != fmt.Sprint(Fields{b.Title, b.After, b.Check, b.MustNot}) {
			t.Fatalf("got %q, %v from:\n%s", fields, err, b.Render())
		}
	})
}

func TestStageKeepsTheDocumentAndAlwaysDecomposes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		original := []byte(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom") + strings.ReplaceAll("Notes\n"+awkward().Draw(t, "document"), "\n", newline))
		drafts := make([]Draft, rapid.IntRange(1, 4).Draw(t, "tasks"))
		for i := range drafts {
			drafts[i] = Draft{Title: fmt.Sprint("Part ", i), MustNot: awkward().Draw(t, "must not"), Done: awkward().Draw(t, "done"), Check: commands().Draw(t, "check")}
			if i > 0 {
				drafts[i].After = []int{rapid.IntRange(1, i).Draw(t, "after")}
			}
		}
		decisions := []Decision{{awkward().Draw(t, "question"), awkward().Draw(t, "answer"), true}}
		staged, err := Stage(File{"doc.md", original}, decisions, drafts)
		if err != nil || !bytes.HasPrefix(staged, original) || bytes.Count(staged, []byte("\n")) != bytes.Count(staged, []byte(newline)) {
			t.Fatalf("%v: %q became %q", err, original, staged)
		}
		p, _ := parseText(string(staged))
		for i, task := range p.Tasks {
			if task.Title != drafts[i].Title || task.Check != drafts[i].Check || len(task.After) != len(drafts[i].After) || i > 0 && task.After[0]+1 != drafts[i].After[0] {
				t.Fatalf("%+v was read as %+v from:\n%s", drafts[i], task, staged)
			}
		}
		if again, err := Stage(File{"doc.md", staged}, decisions, drafts); err != nil || !bytes.Equal(again, staged) {
			t.Fatalf("%v: staging again turned %q into %q", err, staged, again)
		}
	})
}

func TestStageKeepsUTF16AndWhatFollowsItsSections(t *testing.T) {
	wide := []byte("\xFF\xFEH\x00i\x00\n\x00")
	if staged, err := Stage(File{"doc.md", wide}, nil, []Draft{{Title: "A"}}); err != nil || !bytes.HasPrefix(staged, wide) {
		t.Errorf("%v: %q", err, staged)
	}
	if _, _, err := Stageable(File{"doc.md", wide[:5]}); err == nil {
		t.Error("half a character would have been replaced")
	}
	first, _ := Stage(File{"doc.md", []byte("Hi\n")}, []Decision{{"Why?", "Because.", false}}, []Draft{{Title: "Old"}})
	second, err := Stage(File{"doc.md", append(first, "\n## Appendix\nMine.\n"...)}, nil, []Draft{{Title: "New"}})
	if err != nil || !bytes.HasSuffix(second, []byte("\n\n## Appendix\nMine.\n")) || bytes.Contains(second, []byte("Old")) || !bytes.Contains(second, []byte("Because.")) {
		t.Errorf("%v: %s", err, second)
	}
}

func TestAnyGraphIsReadBackAndReimportsUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 12).Draw(t, "tasks")
		rank := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}[:n]).Draw(t, "rank")
		want := make([][]int, n)
		p, err := parseText(ownPlan(n, func(i int) (after string) {
			for j := range n {
				if rank[j] < rank[i-1] && rapid.Bool().Draw(t, "edge") {
					want[i-1], after = append(want[i-1], j), fmt.Sprint(after, j+1, ", ")
				}
			}
			return strings.TrimSuffix(after, ", ")
		}))
		if err != nil {
			t.Fatal(err)
		}
		first, _ := p.Match("p", nil)
		var known []Known
		for i, e := range first.Entries {
			if known = append(known, Known{ID: e.ID, Key: e.Key, Title: e.Title}); !slices.Equal(e.After, want[i]) {
				t.Fatalf("%s is after %v, want %v", e.ID, e.After, want[i])
			}
		}
		if second, _ := p.Match("p", rapid.Permutation(known).Draw(t, "known")); fmt.Sprint(second) != fmt.Sprint(first) {
			t.Fatalf("got %v, want %v", second, first)
		}
	})
}

func seed(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.md")
	cases, _ := filepath.Glob("testdata/cases/*.*")
	for _, name := range slices.Concat(files, cases) {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, uint8(0))
	}
}

func FuzzParse(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, data []byte, level uint8) {
		checkParse(t, data, level)
	})
}

func TestAnyMixOfFormatsGivesSoundTasks(t *testing.T) {
	lines := []string{"", "---", "todos:", "  - id: a", "    content: A", "    dependencies: [a, &x b, *x]", "title: >-", "  folded", "status: done", "? :", "- {",
		"| ID | Task | Depends on | Status |\n|-|-|-|-|", "| Phase | Check |\n|-|-|", "| 1 | A | 2 | |", "| T2 | `x|y` | 1-3 | ✅ |", "| |", "|", "  | 3 |",
		"## Progress", "## Plan of Work", "## Tasks / Subtasks", "## Tasks", "## Steps", "## Decisões", "# Story 1.2: S", "## Phase 1", "### M1: A", "### M2:", "## Task 2",
		"## 第二阶段", "## 一、", "### 1. A", "### 1.1 a", "**Sprint 1**", "Etapa 2 — B", "- Phase 1", "- [ ] (2030-01-02) Milestone 1", "  - [x] M2", "- [ ] 1.0 A", "- [ ] T001 A",
		"## Status", "Done", "依赖：任务1", "Depende de: Fase 1 a 3", "Verificação: `a b`", "after: 1", "blocks: 2", "## Dependencies", "```mermaid\n1 --> 2\n```"}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "---\nname: x\n"}).Draw(t, "start") + strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 1, 16).Draw(t, "lines"), "\n")
		for level := range uint8(6) {
			checkParse(t, []byte(text), level)
		}
	})
}

// checkParse requires that whatever is accepted has no cycle, and that each task.md says what its task does.
func checkParse(t interface{ Fatalf(string, ...any) }, data []byte, level uint8) {
	source := Source{Path: "/plan.md", IsFolder: level%6 == 5, Files: []File{{"1-a.md", data}}}
	if bytes.HasPrefix(data, []byte("{")) {
		source.Path = "/tasks.json"
	}
	p, err := Parse(source, []Level{Auto, Whole, Sections, Items, Subitems, Auto}[level%6], []string{"A", "B"}[:len(data)%3]...)
	if err != nil {
		return
	}
	if _, cycle := Order(len(p.Tasks), func(i int) []int { return p.Tasks[i].After }); cycle != nil {
		t.Fatalf("a cycle was accepted: %v", cycle)
	}
	matched, err := p.Match("p", nil)
	if err != nil {
		t.Fatalf("%v", err)
	}
	for _, e := range matched.Entries {
		fields, _, err := ParseBrief([]byte(e.Text))
		if err != nil || !slices.Equal(fields.After, e.Parents) || fields.Check != e.Check {
			t.Fatalf("%+v was read as %q, %v", e, fields, err)
		}
	}
}

func FuzzTaskFile(f *testing.F) {
	f.Add([]byte(Brief{"Menu", []string{"p-01", "p-02"}, "make\nmake test", "push", "It works.", "- Keep it.", "after: 9"}.Render()))
	f.Add([]byte("\uFEFFMenu\r\n====\r\n> **After:** P-01 and p-02; `check: make`\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		fields, text, err := ParseBrief(data)
		if err != nil {
			return
		}
		// The clean text is what a run keeps, so it has to say the same.
		if again, _, err := ParseBrief([]byte(text)); err != nil || fields.Title == "" || fmt.Sprint(again) != fmt.Sprint(fields) {
			t.Fatalf("%q became %q, %v", fields, again, err)
		}
	})
}

func FuzzStage(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, data []byte, _ uint8) {
		if _, again, err := Stageable(File{"doc.md", data}); err != nil || again {
			return
		}
		staged, err := Stage(File{"doc.md", data}, nil, []Draft{{Title: "A"}, {Title: "B", After: []int{1}}})
		if err != nil || !bytes.HasPrefix(staged, data) {
			t.Fatalf("%v: %q", err, staged)
		}
	})
}
