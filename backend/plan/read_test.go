package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// onDisk writes files, given as "name\ntext", and loads path from among them.
func onDisk(t *testing.T, path string, files ...string) (Plan, error) {
	t.Helper()
	dir := t.TempDir()
	for _, file := range files {
		name, text, _ := strings.Cut(file, "\n")
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source, err := Load(filepath.Join(dir, path))
	if err != nil {
		return Plan{}, err
	}
	return Parse(source, Auto)
}

func wantSummaries(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if p, err := parseText(text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := summary(t, p); got != want {
			t.Errorf("%q is %s:\n got %s\nwant %s", text, p.Format, got, want)
		}
	}
}

func TestHeadingsThatCountUpAreAChainInAnyLanguage(t *testing.T) {
	for _, pair := range []string{
		"Etapa 1 —|Etapa 2 —", "Paso 1:|Paso 2:", "Étape 1 :|Etape 2 :", "E\u0301tape 1.|E\u0301tape 2.", "Schritt 1:|Schritt 2:", "1. Schritt:|2. Schritt:", "Fase I:|Fase II:",
		"第一阶段：|第二阶段：", "第9步 |第10步 ", "阶段一：|阶段二：", "阶段1：|阶段2：", "第十周：|第十一周：", "一、|二、", "ステップ１：|ステップ２：", "第1フェーズ：|第2フェーズ：",
		"1단계:|2단계:", "Этап 1.|Этап 2.", "Этап I.|Этап II.", "Bước 1:|Bước 2:", "Giai đoạn 1:|Giai đoạn 2:", "चरण 1:|चरण 2:", "المرحلة 1:|المرحلة 2:",
		"Sprint 9 -|Sprint 10 -", "🚀 Week 1:|📦 Week 2:", "M1:|M2:", "PR #1:|PR #2:", "AUTH-1:|AUTH-2:", "T-F01-01 —|T-F01-02 —", "1.|2.",
	} {
		first, second, _ := strings.Cut(pair, "|")
		wantSummaries(t, map[string]string{"# Plan\n## " + first + " A\n- [ ] a\n- [ ] b\n## " + second + " B\n- [ ] c\n": "A | B<01"})
	}
	wantSummaries(t, map[string]string{
		"## Tasks\n### Sprint 1: A\n### Sprint 2: B\n":                                                                  "A | B<01",
		"## Tarefas\n### 1. A\n### 2. B\n":                                                                              "A | B",
		"## Priority 1\n- [ ] A\n## Priority 2\n- [ ] B\n":                                                              "A | B",
		"## P0\n- [ ] A\n## P1\n- [ ] B\n":                                                                              "A | B",
		"## Build 3\n- [ ] A\n## Build 2\n- [ ] B\n":                                                                    "A | B",
		"## Option 1: X\n## Option 2: Y\n## Lot 1: A\n## Lot 2: B\n":                                                    "A | B<01",
		"**Woche 1: A**\n- [ ] a\n\n**Woche 2: B**\n- [ ] b\n":                                                          "A | B<01",
		"# Issue 12: Fix it\n## Step 1: A\n## Step 2: B\n":                                                              "A | B<01",
		"## Phase 1: A\n### Tasks\n#### 1.1 a\n## Phase 2: B\n### Tasks\n#### 2.1 b\n":                                  "A | B<01",
		"## Phase 1: A\nProse.\n## Phase 2: B\nProse.\n## Testing\n- [ ] It works\n":                                    "A | B<01",
		"## Changes\n### 1. A\n### 2. B\n## Verification\n- [ ] It works\n":                                             "A | B<01",
		"- **Phase 1: A**\n  - [ ] a\n- **Phase 2: B**\n  - [ ] b\n":                                                    "A | B<01",
		"Etapa 1 — A\n\n- [ ] a\n\nEtapa 2 — B\n- [ ] b\n":                                                              "A | B<01",
		"## Step 1: Z (DONE - 2030-01-02)\n## Step 2: Y [x]\n## Step 3: X ✅ (2030-01-03)\n## Step 4: W ✓\n## Step 5: A": "A",
		"## Steps\n1. A\n2. B\n":                                                                                        "A | B<01",
		"- [ ] X\n- [ ] Y\n- [ ] Z\n- [ ] Milestone 1: A\n- [ ] Milestone 2: B\n":                                       "X | Y | Z | A | B<04",
		"- [ ] 1.0 A\n  - [ ] 1.1 a\n- [ ] 2.0 B\n- [ ] 2.1 b\n":                                                        "A | B<01",
		"## Sprint 1: A\n## Sprint 2: B\n## Sprint 3: C\nDepends on: Sprint 1 being over\n":                             "A | B<01 | C<01",
	})
}

//nolint:misspell // they are not English
func TestHeadingsAndLabelsInEveryLanguage(t *testing.T) {
	for _, row := range []string{
		"Tarefas|Decisões|Critérios de aceitação|Depende de: Tarefas 1 e 2|Estado: Concluída|Verificação|Não deve|Dependências: nenhuma",
		"Tareas|Decisiones|Criterios de aceptación|Dependencias: tarea 1 y tarea 2|Estado: ✅ Hecha|Verificación|No debe|Depende de: ninguna",
		"Tâches|Décisions|Critères d’acceptation|Dépend de : tâches 1 et 2|Statut : terminée|Vérification |Ne doit pas |Après : aucune",
		"Aufgaben|Entscheidungen|Akzeptanzkriterien|Größe: S · Abhängig von: Aufgaben 1 und 2|Status: erledigt|Prüfung|Darf nicht|Abhängigkeiten: keine",
		"任务列表|决策|验收标准|依赖：任务1、任务2|状态：已完成|验证|禁止|依赖：无",
		"タスク一覧|決定事項|受け入れ基準|依存：タスク1〜2完了後|ステータス：完了|検証|禁止事項|依存関係：なし（すぐ着手できる）",
	} {
		w := strings.Split(row, "|")
		p := mustParse(t, "## "+w[1]+"\n- Small.\n## "+w[0]+"\n### 1. A\n"+w[7]+"\n### 2. B\n"+w[5]+": `make test`\n"+w[6]+": push\n### 3. C\n"+w[3]+
			"\n"+w[5]+": `page.html` ok\n### 4. D\n"+w[4]+"\n## "+w[2]+"\n- [ ] Fast\n")
		if got := summary(t, p); got != "A | B [make test] !push | C<01,02" || p.Decisions != "- Small." || len(p.Notes) > 0 {
			t.Errorf("%s: got %s, the decisions %q and the notes %q", w[0], got, p.Decisions, p.Notes)
		}
	}
	for _, header := range []string{
		"ID|Task|Depends on|Status", "#|Tarefa|Depende de|Situação", "Nº|Tarea|Dependencias|Estado", "N°|Tâche|Dépend de|Statut",
		"Nr.|Aufgabe|Abhängigkeiten|Status", "编号|任务|依赖|状态", "タスクID|タスク名|依存関係|ステータス",
	} {
		wantSummaries(t, map[string]string{"|" + header + "|\n|-|-|-|-|\n|1|Z|—|✅|\n|2|A|1||\n|3|B||?|\n|4|C|2、3|\n": "A | B | C<01,02"})
	}
	wantSummaries(t, map[string]string{
		"## Fase 1: Z (concluída)\n## Fase 2: Y ✅ Concluída\n## Fase 3: X (opcional)\n## Fase 4: A\n":       "A",
		"## 第一阶段：Z（已完成）\n## 第二阶段：A\n## 第三阶段：B\n## 第四阶段：C\n依赖：第二阶段\n":                                        "A | B<01 | C<01",
		"## Étape 1 : A\n## Étape 2 : B\n## Étape 3 : C\nAvant : 2 colonnes\nAprès : 1\n":                   "A | B<01 | C<02",
		"## Tarefa 1: A\n## Tarefa 2: B\n## Tarefa 3: C (depende de 1)\n## Tarefa 4: D\nBloqueada por: 2\n": "A | B<01 | C<01 | D<02",
	})
}

func TestTables(t *testing.T) {
	const head = "| ID | Title | Depends on | Status |\n|:--|---|--:|---|\n"
	wantSummaries(t, map[string]string{
		head + "| `T-1` | **A** | none | [ ] Done |\n| T-2 | B `a|b` | [T-1](x.md) | |\n| T-3 | Z | | Done |\n":         "A | B `a|b`<01",
		head + "| pe-a | A | | |\n| pe-b | B | | |\n| pe-c | C | pe-a<br>pe-b | |\n| **Total** |\n":                     "A | B | C<01,02",
		head + "| 70 | A | 66, 67 | |\n| 71 | B | 69, 70 | |\n| 72 | ~~Z~~ | | |\n":                                     "A | B<01",
		head + "| 1 | Z | | deferred |\n| 2 | Y | 1 | |\n| 3 | A | | |\n":                                               "A",
		head + "| S1 | A | | |\n| S2 | B | | |\n| S3 | C | S1 | |\n\n## S1: A\n## S2: B\n## S3: C\ncheck: make\n":       "A | B | C<01 [make]",
		head + "| 1 | A | | |\n| 2 | B | 1 | |\n\n## Before merging\n- [ ] x\n- [ ] y\n- [ ] z\n":                       "A | B<01",
		"Task | Description | Completed\n--- | --- | ---\nTASK-001 | Z | ✅\nTASK-002 | A |\nTASK-003 | B |\n":           "A | B<01",
		"| Task | Needs | Check |\n|-|-|-|\n| A | | `make a` |\n| B | | `b.go` exists |\n| C | A | |\n":                 "A [make a] | B | C<01",
		"## Tasks\n### Back\n" + head + "| 1 | A | | |\n### Front\n" + head + "| 2 | B | 1 | |\n":                       "A | B<01",
		"## Phase 1: Z\n| Task | Done |\n|-|-|\n| a | x |\n## Phase 2: A\n| Task | Done |\n|-|-|\n| b | x |\n| c | |\n": "A",
		"| ✓ | Task |\n|-|-|\n| [x] | Z |\n| [ ] | A |\n## Done (last week)\n| Task | By |\n|-|-|\n| Y | me |\n":        "A",
		"| Phase | Plan | Depends on |\n|-|-|-|\n| 1 | [A](a.md) | |\n| 2 | B | |\n| 3 | C | Phases 1-2 |\n":            "A | B | C<01,02",
		"## Tasks\n### A\n| Name | Description |\n|-|-|\n| a | b |\n### B\n":                                            "A | B",
		"## Tasks\n### 1. A\n| Feature | Status |\n|-|-|\n| a | ✅ |\n### 2. B\n":                                        "A | B",
		"- [ ] A\n\n| Issue | Remedy |\n|-|-|\n| Slow | Wait |\n| Stuck | Restart |\n":                                  "A",
		// A table or list that sums up the headings gives them their status and order. One of risks does not.
		"| Phase | Status | After |\n|-|-|-|\n| 1 | Done | |\n## Phase 1: Z\n## Phase 2: A\n":                          "A",
		"## Task 1: A\n## Task 2: B\n## Task 3: C\n## Order\n| Task | Depends on |\n|-|-|\n| 2 | - |\n| 3 | 1, 2 |\n":  "A | B | C<01,02",
		"## Task 1: A\n## Task 2: B\n## Risks\n| # | Description | Status |\n|-|-|-|\n| 1 | Slow | Resolved |\n":       "A | B<01",
		"- [x] **Phase 1: Z**\n- [ ] **Phase 2: A**\n## Phase 1: Z\nProse.\n## Phase 2: A\nProse.\n":                   "A",
		"## Phase 1: A\n### Step 1: a\nStatus: done\n### Step 2: b\n## Phase 2: Z\n### ✅ Step 1: c\n### Step 2: d ✅\n": "A",
	})
	if done := mustParse(t, "| Task | Files | Status |\n|-|-|-|\n| A | `a.go` | open |\n").Tasks[0].Done; done != "- Task: A\n- Files: `a.go`" {
		t.Errorf("a row's task says %q", done)
	}
}

func TestExecPlansStoriesAndCursorPlans(t *testing.T) {
	const milestones = "## Plan of Work\n### Milestone 1: A\n### Milestone 2: B\n"
	const story = "# Story 1.2: S\n## Status\n\n%\n## Acceptance Criteria\n- [ ] Fast\n## Tasks / Subtasks\n"
	wantSummaries(t, map[string]string{
		"## Progress\n- [x] (2030-01-02 10:00Z) Read it\n- [ ] (2030-01-02) A\n- [ ] B\n## Decision Log\n":                           "A | B<01",
		"## Progress\n- [x] M1: done\n- [ ] (pending) M2 — to do\n" + milestones:                                                     "B",
		"## Progress\n- [x] Milestone 1: half\n- [ ] Milestone 1: the rest\n- [ ] Milestone 2\n" + milestones:                        "A | B<01",
		"## Progress\n- [x] Milestone 1\n- [x] Milestone 2\n- [ ] Tidy up\n" + milestones:                                            "Tidy up",
		"## Progress\n- [x] Completed milestone 1.\n- [ ] Implement Milestone 2\n" + milestones + "## Concrete Steps\n### Step 1: x": "B",
		"## Progress\n- [x] Wrote it all\n" + milestones:                                                                             "",
		"## Progress\n- [ ] Begin\n## Milestone 3: C\n" + milestones:                                                                 "A | B<01 | C<02",
		strings.Replace(story, "%", "Done", 1) + "- [ ] A\n":                                                                         "",
		strings.Replace(story, "%", "Review", 1) + "- [x] Z\n### Review Follow-ups (AI)\n- [ ] A\n## QA\n- [ ] no\n":                 "A",
		strings.Replace(story, "%", "Draft", 1) + "### Task 1: A\n- [ ] a\n### Task 2: B\n- [ ] b\n":                                 "A | B<01",
		"## Story 2.1: A\nPrerequisites: Story 1.4\n## Story 2.2: B\nPrerequisites: Stories 1.3 and 2.1\n":                           "A | B<01",
		"**Status:** Completed 2030-01-02\n## Step 1: A\n## Step 2: B\n":                                                             "",
		"---\nname: x\ntodos:\n- id: a\n  content: Fix: A\n- id: z\n  content: Z\n  status: cancelled\n- B\n---\n":                   "Fix: A | B<01",
		"---\ntodos:\n- {id: a, content: A}\n- {id: b, content: B}\n- {id: c, content: C, dependencies: [a]}\n---\n":                 "A | B | C<01",
		"---\nname: x\ntodos: []\n---\n## Step 1: A\n## Step 2: B\n":                                                                 "A | B<01",
		"---\nid: T-7\ntitle: A\nstatus: To Do\ndependencies: [T-6]\n---\n## Acceptance Criteria\n- [ ] #1 Fast\n":                   "A",
		"---\ntodos:\n" + strings.Repeat("  - content: Z\n    status: completed\n", 80) + "  - content: A\n---\n# T":                 "A",
	})
}

func TestFoldersAndJSON(t *testing.T) {
	const tagged = `tasks/tasks.json` + "\n" + `{"master": {"tasks": [{"id": 1, "title": "M"}]}, "next": {"tasks": [{"id": 1, "title": "N"}]}}`
	for _, c := range []struct {
		want, path string
		files      []string
	}{
		{"A | B<01 | C", "backlog", []string{"backlog/config.yml\n",
			"backlog/tasks/back-1.10 - A.md\n---\nid: BACK-1.10\ntitle: A\nassignee: @ana\ndependencies: &none []\n---\n",
			"backlog/tasks/back-2 - B.md\n---\nid: BACK-2\ntitle: 'B'\ndependencies:\n  - task-9\n  - task-1.10\n---\n",
			"backlog/tasks/back-3 - C.md\n---\nid: BACK-3\ntitle: C\ndependencies: *none\nlabels: &none []\n---\n",
			"backlog/tasks/back-4 - Z.md\n---\nid: BACK-4\ntitle: Z\nstatus: Won't Do\n---\n"}},
		{"A | B<01", ".", []string{"1-1-z.md\n# Story 1.1: Z\n## Status\nDone", "1-10-b.md\n# Story 1.10: B", "1-2-a.md\n# Story 1.2: A\nStatus: ready-for-dev"}},
		{"A | B | C<01,02", ".", []string{"phase-1.md\n# Z", "phase-2.md\n# A", "phase-3.md\n# B", "phase-4.md\n# C",
			"README.md\n| Phase | Name | Depends on | Status |\n|-|-|-|-|\n| 1 | [z](phase-1.md) | | done |\n| 2 | [a](phase-2.md) | Phase 1 |\n| 3 | [b](phase-3.md) | Phase 1 |\n| 4 | [c](phase-4.md) | Phases 2-3 |"}},
		{"A | B<01", ".", []string{"tasks.md\n| # | Task | Needs |\n|-|-|-|\n| 01 | Z | |\n| 02 | A | task_01 |\n| 03 | B | |",
			"task_01.md\n---\nstatus: completed\n---\n", "task_03.md\n---\nblocked_by: [task_02]\n---\n"}},
		{"A | B<01", ".", []string{"a.md\n---\nid: X1\ntitle: A\nlabels: [\n---\n", "b.md\n---\ntitle:\u00a0B\ndeps:\n\u00a0\u00a0- X1\n---\n"}},
		{"M", ".", []string{"tasks.json\n" + strings.SplitN(tagged, "\n", 2)[1]}},
		{"N", ".taskmaster", []string{".taskmaster/" + tagged, ".taskmaster/tasks/task_001.md\n# Task ID: 1", ".taskmaster/state.json\n" + `{"currentTag": "next"}`}},
		{"A | B | C<01", "tasks.json", []string{"tasks.json\n" + `{"tasks": [{"id": 1, "title": "A", "dependencies": [], "subtasks": [{"id": 1, "title": "a"}]},
			{"id": "2", "title": "B", "status": "in-progress"}, {"id": 3, "title": "C", "dependencies": ["1.1", 6]}, {"id": 4, "title": "Z", "status": "deferred"},
			{"id": 5, "title": "Y", "dependencies": [4]}, {"id": 6, "title": "X", "status": "review"}]}`}},
		{"A | B<01", ".", []string{"prompt.md\nGo on.", "prd.json\n" + `{"userStories": [{"id": "US-2", "title": "B", "priority": 10}, {"id": "US-1", "title": "A", "priority": 9}]}`}},
		{"A | B<01", "prd.json", []string{"prd.json\n" + `[{"description": "Z", "passes": true}, {"description": "A", "passes": false}, {"description": "B", "passes": false}]`}},
	} {
		if p, err := onDisk(t, c.path, c.files...); err != nil {
			t.Errorf("%q: %v", c.files, err)
		} else if got := summary(t, p); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.files, got, c.want)
		}
	}
	for text, want := range map[string]string{
		"{\n\"tasks\": [1,]}":             "line 2: this cannot be read as JSON",
		"{}\n{}":                          "line 2: this cannot be read as JSON: there is text after its end",
		"":                                "cannot be read as JSON",
		strings.Repeat("[", 100_000):      "nested more than 32 deep",
		`{"tasks": [{"label": "build"}]}`: "eki stage",
	} {
		if _, err := onDisk(t, "x.json", "x.json\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", clip(text, 40), err, want)
		}
	}
}

func TestARecordTellsItsAgentEverything(t *testing.T) {
	source := Source{Path: "/tasks.json", Files: []File{{"tasks.json", []byte(`{"tasks": [{"id": 1, "title": "A", "description": "Why.", "testStrategy": "Run it.",
		"updatedAt": "today", "subtasks": [{"id": 1, "title": "a", "status": "done"}, {"id": 2, "title": "b", "details": "How.", "dependencies": [1]},
		{"id": 3, "title": "c", "dependencies": [2]}, {"id": 4, "title": "z", "status": "cancelled"}]}, {"id": 2, "title": "B", "dependencies": [1]}]}`)}}}
	for level, want := range map[Level]string{Auto: "A | B<01", Subitems: "b | c<01 | B<01,02", Whole: "tasks"} {
		p, err := Parse(source, level)
		if err != nil || summary(t, p) != want {
			t.Fatalf("%s: got %+v, %v", level, p, err)
		}
		if done := p.Tasks[0].Done; level == Auto && done != "Why.\n\ntest strategy: Run it.\n\n- [x] 1.1 a\n\n- [ ] 1.2 b\n\n  How.\n\n- [ ] 1.3 c" {
			t.Errorf("got %q", done)
		}
	}
	if p, _ := Parse(load(t, "cases/folder-index"), Auto); !strings.Contains(p.Tasks[1].Done, "Fill the table.") {
		t.Errorf("a row lacks its file: %q", p.Tasks[1].Done)
	}
}

func TestAGuessIsNeverSilent(t *testing.T) {
	for _, text := range []string{
		"## Back\n- [ ] A\n## Front\n- [ ] B\n",
		"## Lot 1: A\n## Lot 2: B\n",
		"## 1. A\n- [ ] a\n## 2. B\n- [ ] b\n",
		"## Steps\n1. A\n2. B\n",
		"# Phase 2: A\n- [ ] a\n- [ ] b\n",
		"## Step 2: A\n## Step 1: B\n",
		"## Task 1: A\n## Task 2: B\n## Also\n- [ ] C\n",
		"## Phase 1: X\n### Task 1: A\n### Task 2: B\n## Phase 2: Y\nProse.\n",
		"| ID | Description | Status |\n|-|-|-|\n| 1 | A | open |\n",
		"## Progress\n- [x] Begun\n- [ ] A\n## Plan of Work\n### Milestone 1: X\n### Milestone 2: Y\n",
	} {
		if doubts := mustParse(t, text).Doubts; len(doubts) == 0 || !strings.Contains(doubts[0], "--level") {
			t.Errorf("%q gives the doubts %q", text, doubts)
		}
		if p, err := Parse(Source{Files: []File{{"plan.md", []byte(text)}}}, Items); err != nil || len(p.Doubts) > 0 {
			t.Errorf("%q at a level that the user chose: %v, %q", text, err, p.Doubts)
		}
	}
	for _, sample := range samples {
		if p, _ := Parse(load(t, sample.file), sample.level); len(p.Doubts) > 0 {
			t.Errorf("%s is plain, but: %q", sample.file, p.Doubts)
		}
	}
	for text, want := range map[string]string{
		"# Story 2.4: S\nDepends on: Story 2.1\n## Tasks / Subtasks\n- [ ] A\n": `line 2: this depends on "Story 2.1"`,
		"---\ntitle: [A\nstatus: x\n---\n- [ ] A\n":                             "the front matter is not YAML",
		"---\na: " + strings.Repeat("[", 100_000) + "\n---\n- [ ] A\n":          "nested more than 32 deep",
		"## Tarefas\n### 1. A\n### 2. B\nComeça depois da tarefa 1, claro.\n":   "2 B does not wait for 1 A",
		"| ID | Task | Needs |\n|-|-|-|\n| 1 | A | |\n| 2 | B | 1, 7 |\n":       `"7" names no task`,
	} {
		if notes := strings.Join(mustParse(t, text).Notes, "\n"); !strings.Contains(notes, want) {
			t.Errorf("%q gives the notes %q, want %q", clip(text, 80), notes, want)
		}
	}
	if _, err := parseText("---\ntodos:\n- content: [A\n  status: completed\n---\n## Step 1: A"); err == nil || !strings.Contains(err.Error(), "cannot be read as YAML") {
		t.Errorf("got %v", err)
	}
	if _, err := parseText("Only prose."); err == nil || !strings.Contains(err.Error(), "`eki stage /plan.md`") {
		t.Errorf("got %v", err)
	}
}

func TestAStoredPlanKeepsItsCutAndItsTitles(t *testing.T) {
	for file, titles := range map[string][]string{
		"etapas.md":     {"Criar o projeto", "Guardar contatos", "Listar contatos", "Publicar o pacote"},
		"progress.md":   {"Offline reading"},
		"milestones.md": {"First release"},
		"theme.plan.md": {"Palette", "Switch", "Remember"},
	} {
		p, err := Parse(load(t, "cases/"+file), Auto, titles...)
		if err != nil || len(p.Tasks) != len(titles) || p.Tasks[0].Title != titles[0] || !strings.Contains(strings.Join(p.Doubts, ""), "--level auto") {
			t.Errorf("%s: %v, %+v", file, err, p)
		}
	}
	if p, _ := Parse(load(t, "cases/etapas.md"), Auto, "Criar o projeto", "Guardar contatos", "Listar contatos", "Servidor", "Tela"); len(p.Tasks) != 2 {
		t.Errorf("a plan that was cut afresh went back to the cut of its merged tasks: %+v", p.Tasks)
	}
	known := []Known{{ID: "p-01", Title: "Fase 1: A"}, {ID: "p-02", Title: "Fase 2: B"}}
	matched := mustMatch(t, mustParse(t, "## Fase 1: A\n- [ ] T001 a\n## Fase 2: B\n- [ ] T002 b\n"), known...)
	if second := matched.Entries[1]; len(matched.Gone) > 0 || second.ID != "p-02" || second.Title != "Fase 2: B" {
		t.Errorf("%+v", matched)
	}
	told := Brief{Done: "Estado: pendente\nDo it.\n\n" + partOf + "Fase 1: A", Context: "## Decisões\n- Small."}
	if !SameWork(told.Render(), Brief{Done: "Do it.\n\n" + partOf + "A", Decisions: "- Small."}.Render()) || SameWork(told.Render(), Brief{Done: "Do it.", Decisions: "- Big."}.Render()) {
		t.Error("work is stale only if its task is told something new")
	}
}
