// Package plan reads the task lists that people write, and writes the task.md files made from them.
// Apart from Load it touches nothing: text goes in, and tasks come out with the reasons for them.
//
// A plan passes through four steps:
//
//  1. A file becomes a tree of headings, items and labels (document.go), or of JSON or YAML values (value.go).
//     Every word that is looked for, in every language, is in words.go.
//  2. The reader of its format (read_*.go, listed in parse.go) makes an outline of it (outline.go).
//     A Markdown reader only picks the nodes that are tasks (cut.go); unit.go writes them out.
//  3. graph.go turns the names in the outline into edges.
//  4. match.go gives each task the id that it keeps for life, and brief.go its task.md.
package plan

import (
	"fmt"
	"strings"
)

// Limits on one plan. A folder of task files counts as one plan.
const (
	MaxBytes = 2 << 20
	MaxTasks = 1000
	maxDepth = 32 // lists and quotes inside one another
)

// Format names the convention that a plan follows.
type Format string

// The formats that Parse tells apart.
const (
	Eki        Format = "eki"
	SpecKit    Format = "spec-kit"
	Kiro       Format = "Kiro"
	OpenSpec   Format = "OpenSpec"
	Headings   Format = "task headings"
	Folder     Format = "task files"
	Checklist  Format = "checklist"
	Steps      Format = "numbered steps"
	Table      Format = "task table"
	Story      Format = "BMAD story"
	ExecPlan   Format = "ExecPlan"
	Cursor     Format = "Cursor"
	Taskmaster Format = "Taskmaster"
	Ralph      Format = "Ralph"
)

// Level is the part of a plan that becomes one task.
type Level string

// Auto leaves the choice to the format.
const (
	Auto     Level = "auto"
	Whole    Level = "plan"
	Sections Level = "section"
	Items    Level = "item"
	Subitems Level = "subitem"
)

// Plan is what a document or folder says is to be done.
type Plan struct {
	Format    Format
	Level     Level
	Decisions string
	Context   string // the text outside the tasks, which applies to them all
	Tasks     []Task // in the author's order, skipped ones included
	Skipped   []Skip
	Notes     []string // what was assumed or could not be used
	Doubts    []string // why the cut or the order may not be the one meant; each names a --level
}

// Task is one unit of a plan.
type Task struct {
	At      Place
	Key     string // the author's id; empty if there is none
	Title   string
	Done    string // what done means
	MustNot string
	Check   string
	After   []int  // indexes into Plan.Tasks
	Assumed bool   // After comes from the order of the file alone
	WhyNot  string // why it is not to be run; empty if it is
	line    string // its heading or item as written, id and all
}

// Place is a line of a file.
type Place struct {
	File string
	Line int // from 1; 0 is the whole file
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s, line %d", p.File, p.Line)
}

func (p Place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", p, fmt.Sprintf(format, args...))
}

// Skip is something that looks like work and did not become a task.
type Skip struct {
	At   Place
	What string
	Why  string
}

// clip shortens text to fit in a message or a title.
func clip(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return strings.TrimSpace(text[:i]) + "…"
		}
	}
	return text
}
