package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parseText(text string) (Plan, error) {
	return Parse(Source{Path: "/plan.md", Files: []File{{"plan.md", []byte(text)}}}, Auto)
}

func mustParse(t testing.TB, text string) Plan {
	t.Helper()
	p, err := parseText(text)
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, clip(text, 2000))
	}
	return p
}

func mustMatch(t testing.TB, p Plan, known ...Known) Import {
	t.Helper()
	matched, err := p.Match("p", known)
	if err != nil {
		t.Fatal(err)
	}
	return matched
}

func load(t *testing.T, name string) Source {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("testdata", name))
	source, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// summary gives a plan's open tasks on one line, as "Title<01,02 [check] !must not".
func summary(t testing.TB, p Plan) string {
	t.Helper()
	var tasks []string
	for _, e := range mustMatch(t, p).Entries {
		line := e.Title
		if len(e.Parents) > 0 {
			line += "<" + strings.ReplaceAll(strings.Join(e.Parents, ","), "p-", "")
		}
		if e.Check != "" {
			line += " [" + e.Check + "]"
		}
		if e.MustNot != "" {
			line += " !" + e.MustNot
		}
		tasks = append(tasks, line)
	}
	return strings.Join(tasks, " | ")
}

const both = " [go vet ./... && go test ./...]"

var samples = []struct {
	file    string
	level   Level
	format  Format
	tasks   string
	skipped string // line numbers
}{
	{"eki.md", Auto, Eki, "Add the locale table [go test ./...] !touch the feed | Translate the menu<01 | Translate the footer<01 [make lint] | Add the language switch<02,03", ""},
	{"speckit.md", Auto, SpecKit, "Foundation | User Story 1 - Search by name (Priority: P1)<01 | User Story 2 - Search by ingredient (Priority: P2)<01 | Polish<02,03", "11 50"},
	{"speckit.md", Items, SpecKit, "Add the index in search/index.go | Add the tokenizer<01 | Add the name query<01,02 | Add the ingredient query<03 | Write the manual<04", "13 14 50"},
	{"kiro.md", Auto, Kiro, "Send reminders | Snooze reminders<01", "5 14 16 23"},
	{"kiro.md", Whole, Kiro, "Implementation Plan: Reminders", "7 14 23"},
	{"openspec/changes/add-export", Auto, OpenSpec, "add export", ""},
	{"openspec/changes/add-export", Sections, OpenSpec, "Implementation | Tests<01", ""},
	{"openspec/changes/add-export", Items, OpenSpec, "Write the exporter | Add the command<01 | Test an empty table<02", ""},
	{"openspec/changes/add-export", Subitems, OpenSpec, "Quote the fields | Write the header<01 | Add the command<02 | Test an empty table<03", ""},
	{"headings.md", Auto, Headings, "Add the store" + both + " | Add the encoder<01" + both + " | Count the visits<02" + both, "16 32"},
	{"prd.md", Auto, Headings, "Find what a target depends on | Draw the graph | Warn of cycles<01,02", "17"},
	{"folder", Auto, Folder, "Add a doctor | Seed the database | Write the guide<01,02", "1 0"},
	{"cases/folder-yaml", Auto, Folder, "Keep the basket when a shopper signs in on a second device | Logo | Importer<01", ""},
	{"cases/story.md", Auto, Story, "Add a print stylesheet (AC: 1) | Add a print button (AC: 2)<01", ""},
	{"cases/progress.md", Auto, ExecPlan, "Picture cache | Banner<01", "9"},
	{"cases/milestones.md", Auto, Headings, "Article cache | Picture cache<01", ""},
	{"cases/theme.plan.md", Auto, Cursor, "Add the theme switch | Remember the choice<01", "5"},
	{"cases/theme.plan.md", Sections, Headings, "Palette | Switch<01 | Remember<02", ""},
	{"cases/etapas.md", Auto, Headings, "Servidor | Tela<01", ""},
	{"cases/historia.md", Auto, Story, "Guardar contatos | Listar contatos<01 | Testar a lista<02", ""},
	{"cases/table.md", Auto, Table, "Schema | Importer<01", ""},
	{"cases/folder-index", Auto, Table, "Schema | Importer<01", ""},
	{"cases/tasks.json", Auto, Taskmaster, "Importer | Report<01", "1"},
	{"cases/prd.json", Auto, Ralph, "Importer", "1"},
	{"checklist.md", Auto, Checklist, "Cycle the box from [ ] to [x] on a click | Fix the `[x]` icon | 設定画面を翻訳する", "8 9 13 16"},
}

func TestFormats(t *testing.T) {
	for _, sample := range samples {
		p, err := Parse(load(t, sample.file), sample.level)
		if err != nil {
			t.Errorf("%s: %v", sample.file, err)
			continue
		}
		var lines []string
		for _, skip := range p.Skipped {
			lines = append(lines, fmt.Sprint(skip.At.Line))
		}
		if got := summary(t, p); got != sample.tasks || p.Format != sample.format || strings.Join(lines, " ") != sample.skipped {
			t.Errorf("%s at %s is %s:\n got %s\nwant %s\nskipped %v, want lines %s", sample.file, sample.level, p.Format, got, sample.tasks, p.Skipped, sample.skipped)
		}
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func TestAPlanMeansTheSameHoweverItIsSaved(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"CRLF":            replacing("\n", "\r\n"),
		"CR":              replacing("\n", "\r"),
		"trailing spaces": replacing("\n", "  \n"),
		"BOM":             func(s string) string { return "\uFEFF" + s },
		"no last newline": strings.TrimSpace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"capitals":        replacing("after:", "AFTER:", "check:", "Check:", "must not:", "Must Not:", "## Tasks", "## TASKS", "Task ", "task ", "Phase", "PHASE", "- [x]", "- [X]"),
		"bold labels":     replacing("after:", "**after:**", "check:", "**check**:", "must not:", "__must not:__"),
		"bold lines":      replacing("after: 1\n", "**after: 1**\n", "## Tasks", "## **Tasks**", "1. Add the locale table", "**1. Add the locale table**"),
		"bullet labels":   replacing("\nafter:", "\n- after:", "\ncheck:", "\n* **check:**", "\nmust not:", "\n- must not:"),
		"indented labels": replacing("\nafter:", "\n    after:"),
		"colours":         replacing("\n#", "\n\x1b[1;32m#", "\n-", "\n\x1b[0m-"),
		"stars":           replacing("- [", "* ["),
		"pluses":          replacing("- [", "+ ["),
		"dots":            replacing("- [", "• ["),
		"tight boxes":     replacing("- [ ]", "-[]"),
		"tabs":            replacing("\n    ", "\n\t\t", "\n  ", "\n\t"),
		"hard spaces":     replacing("### ", "###\u00a0", "after: ", "after:\u00a0", "- [ ] ", "-\u00a0[\u00a0]\u00a0"),
		"tight headings":  replacing("### ", "###"),
		"rules":           replacing("\n\n### ", "\n---\n### ", "after: 2, 3", "after: #2 and Task 3."),
	} {
		for _, sample := range samples {
			source := load(t, sample.file)
			for i, file := range source.Files {
				source.Files[i].Data = []byte(change(string(file.Data)))
			}
			if name == "rules" && sample.format != Eki {
				continue // under prose, a rule makes a heading
			}
			if p, err := Parse(source, sample.level); err != nil {
				t.Errorf("%s with %s: %v", sample.file, name, err)
			} else if got := summary(t, p); got != sample.tasks {
				t.Errorf("%s with %s:\n got %s\nwant %s", sample.file, name, got, sample.tasks)
			}
		}
	}
}

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"## Tasks\n### Table\n### Menu\nafter: table\n":                                                                              "Table | Menu<01",
		"## Tasks\n### 1. A\nafter: 2\n### 2. B\n":                                                                                   "A<02 | B",
		"## Tasks\n### 1. A\n### 2. B\n### 3. C\n### 4. D\nafter: 1-3\n":                                                             "A | B | C | D<01,02,03",
		"## Tasks\n### 1. A\n### 2. B\n### 3. C\nafter:\n- 1\n- 2\n":                                                                 "A | B | C<01,02",
		"## Tasks\n### 1. A\n### 2. B\n### 3. C\nafter: 1 2\n":                                                                       "A | B | C<01,02",
		"## Tasks\n### 1. A\n### 2. B\nafter: 1 (it needs the table, at least)\n":                                                    "A | B<01",
		"## Tasks\n### 1. Таблица\n### 2. メニュー\nafter：1\n":                                                                           "Таблица | メニュー<01",
		"## Tasks\n### 1. A\ncheck:\n```sh\nmake\nmake test\n```\n":                                                                  "A [set -e\nmake\nmake test]",
		"## Tasks\n### 1. A\ncheck: make || true\ncheck: make test\n":                                                                "A [( make || true ) && make test]",
		"## Tasks\n### 1. A\ncheck: ls *.go __x__ && grep -q '**' f\n":                                                               "A [ls *.go __x__ && grep -q '**' f]",
		"check: make\n## Decisions\nmust not: push\n## Tasks\n### 1. A\n### 2. B\ncheck: none":                                       "A [make] !push | B !push",
		"## Tasks\n### 1. A\n#### 1.1 Detail\n### Notes\nprose\n":                                                                    "A",
		"# Tasks\n## Decisions\n- x\n## Tasks\n### 1. A\n### 2. B\n":                                                                 "A | B",
		"## 1. A\ncheck: x\n## 2. B\nafter: 1\n":                                                                                     "A [x] | B<01",
		"## Tasks\n### High\n- [ ] A\n- [ ] B\n### Low\n- [ ] C\n":                                                                   "A | B | C",
		"## Tasks\n### 1. A\nProse.\n---\n### 2. B\n## Notes\n### 3. C\n## 4. D\n## 1. Appendix":                                     "A | B | C | D",
		"## Task 1: A\n## Task 2: B\n## Task 3: C\nBlocked by: 1 — the one with a long title, which goes on and on and\non, 2 — B\n": "A | B<01 | C<01,02",
		"- [ ] 1. A\n- [x] 1.1 a\n\n- [ ] 2. B\n- [ ] 2.1 b\n  - detail\n\n- [ ] 2.2 b\n- [ ] 3. C\n- [ ] 3.1 c\n":                   "B | C<01",
		"## Tasks\n### Task 1: A\n### Task 2: B\nafter: none\n### Task 3: C\n":                                                       "A | B | C<02",
		"## Tasks\n### Phase 1: A\n- [ ] a\n### Phase 2: B\n- [ ] b\n":                                                               "A | B<01",
		"# Export\n## 1. A\n- [ ] 1.1 a\n## 2. B\n- [ ] 2.1 b\n\ncheck: make\n":                                                      "Export [make]",
		"## Tasks\n- A\n- B\n":                                                                              "A | B",
		"1. [ ] A\n2. [ ] B\n   after: 1\n":                                                                 "A | B<01",
		"- [ ] A\n- [ ] B (after: A)\n- [ ] Tidy (after lunch)\n":                                           "A | B<01 | Tidy (after lunch)",
		"- [!] A\n- [ ] B\n  after: A\n- [ ] C\n":                                                           "C",
		"- [ ] 404 page\n- [ ] UTF-8 names\n- [ ] 2FA\n- [ ]\n":                                             "404 page | UTF-8 names | 2FA",
		"<details>\n<summary>Work</summary>\n- [ ] A\n</details>\n\n> - [ ] quoted\n":                       "A",
		"## Step 1: A\n## Step 2: B\n":                                                                      "A | B<01",
		"## Task 1: A\nDepends on: Task 3\n## Task 2: B\n## Task 3: C\n":                                    "A<03 | B<01 | C",
		"## Task 1: A\n## Task 2: B\nDependencies: react 19, ES2020, 2 spare disks\n":                       "A | B<01",
		"## Task 1: A\n## Task 2: B\n## Task 3: C\nBlocked by: the schema from task 1\n":                    "A | B<01 | C<01",
		"## Task 1: A ✅\n## Task 2: B (optional)\n## Task 3: C\n**Status:** Done\n## Task 4: D\n":           "D",
		"- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n```json\n{\"waves\":[{\"tasks\":[1,2]},{\"tasks\":[3]}]}\n```": "A | B | C<01,02",
		"- [x] A\n- [x] B\n": "",
	} {
		if got := summary(t, mustParse(t, text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestErrorsNameTheLineOrTheLimit(t *testing.T) {
	for text, want := range map[string]string{
		"## Tasks\n### 1. A\nafter: 2\n### 2. B\nafter: 1\n":           "line 3: these tasks wait for each other in a cycle: 1 after 2 after 1",
		"## Tasks\n### 1. A\nafter: 1\n":                               "line 3: these tasks wait for each other in a cycle",
		"## Tasks\n### 1. A\n\nafter: 7\n":                             `line 4: unknown task "7"`,
		"## Tasks\n### 1. A\n### 2. B\nafter: 1, tabel\n":              `line 4: unknown task "tabel"`,
		"## Phase 1\n- [ ] T001 A\n- [ ] T002 B (depends on T009)\n":   `line 3: unknown task "T009"`,
		"## Tasks\n### 1. A\n### 1. B\n":                               "line 3: the id 1 is already used on line 2",
		"- [ ] A\n- [ ] A\n- [ ] B\n  after: A\n":                      `line 4: "A" could mean`,
		"## Tasks\n### 1. A\n```\ncode\n### 2. B\n":                    "line 3: this code fence is never closed",
		"- [ ] A\n\n<!-- note\n- [ ] B\n":                              "line 3: this comment is never closed",
		"# RFC\n## 1. Why\nProse.\n## Success criteria\n- [ ] Fast\n":  "there are no tasks",
		"```\n- [ ] A\n```\n":                                          "there are no tasks",
		"":                                                             "there are no tasks",
		"- [ ] A\n- [ ] caf\xe9\n":                                     "line 2: this is not UTF-8",
		strings.Repeat("- [ ] A\n", MaxTasks+1):                        "line 1001: a plan may have at most 1,000 tasks",
		strings.Repeat("x", MaxBytes+1):                                "at most 2 MiB",
		"\n" + strings.Repeat("> ", 100_000):                           "line 2: lists or quotes are nested more than 32 deep",
		ownPlan(MaxTasks, func(i int) string { return upTo(i, 1000) }): "at most 20,000 dependencies",
	} {
		if _, err := parseText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", clip(text, 80), err, want)
		}
	}
}

func TestEveryTaskGetsThePreambleTheDecisionsAndTheNeighbours(t *testing.T) {
	p, _ := Parse(load(t, "eki.md"), Auto)
	want := "# Add the locale table\n\nafter:\nmust not: touch the feed\ncheck: go test ./...\n\n" +
		"## What done means\n\nOne table, keyed by language.\n- [ ] English and Spanish are in it\n\n" +
		"## Decisions already made\n\n- URLs stay as they are.\n\n" +
		"## From the plan\n\n# Translate the blog\n\nReaders have asked for Spanish.\n"
	if got := mustMatch(t, p).Entries[0].Text; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	source := load(t, "openspec/changes/add-export")
	if text, _ := source.Neighbours(); !strings.Contains(text, "rows as CSV") || !strings.Contains(text, "SHALL have") || source.Name() != "add-export" {
		t.Errorf("%s has the neighbours:\n%s", source.Name(), text)
	}
}

func TestACheckpointIsFoldedAndOptionalStepsAreLeftOut(t *testing.T) {
	p, _ := Parse(load(t, "kiro.md"), Auto)
	if done := p.Tasks[1].Done; !strings.Contains(done, "Run the suite") || !strings.Contains(done, "2.1 Add") || strings.Contains(done, "load test") {
		t.Error(done)
	}
	if !p.Tasks[2].Assumed || len(p.Notes) != 1 {
		t.Errorf("overlapping waves must fall back to the order of the file, and say so: %+v", p)
	}
}

func TestALinkBesideThePlanIsNotFollowed(t *testing.T) {
	dir, private := t.TempDir(), filepath.Join(t.TempDir(), "private")
	for _, err := range []error{
		os.WriteFile(private, []byte("not for agents"), 0o600),
		os.WriteFile(filepath.Join(dir, "tasks.md"), []byte("- [ ] A"), 0o600),
		os.Symlink(private, filepath.Join(dir, "spec.md")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	source, err := Load(dir)
	if text, _ := source.Neighbours(); err != nil || text != "" {
		t.Errorf("got %q, %v", text, err)
	}
}
