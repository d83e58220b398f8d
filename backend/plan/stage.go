package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// stageMark tells eki's sections from any of the same name that the document already had.
const stageMark = "<!-- Written by eki stage. Edit freely. -->"

const noDecisions = "- None beyond what the text above says."

// Decision is a question that has been settled.
type Decision struct {
	Question string
	Answer   string
	IsBet    bool // nobody chose it: it is the recommendation, taken unseen
}

// Draft is a task as an agent proposes it.
type Draft struct {
	Title   string `json:"title"`
	Done    string `json:"done"`
	MustNot string `json:"must_not"`
	Check   string `json:"check"`
	After   []int  `json:"after"` // places in the list, from 1
}

// staged is where an earlier stage wrote.
type staged struct {
	span
	tasks *node
}

func (d *document) stagedSections() staged {
	for _, l := range slices.Backward(d.literals) {
		if !l.isComment || l.start >= len(d.lines) || strings.TrimSpace(d.lines[l.start]) != stageMark {
			continue
		}
		after := d.root.outermost(func(n *node) bool { return n.start > l.start && isTasksHeading(n) })
		if len(after) > 0 {
			return staged{span{l.start, after[0].end}, after[0]}
		}
	}
	return staged{}
}

// Stageable reads a document that is to be staged. It gives its text, and whether it has been staged before.
func Stageable(file File) (text string, again bool, err error) {
	if isJSON(file.Name) {
		return "", false, Place{File: file.Name}.errorf("tasks cannot be added to the end of JSON; copy it into a Markdown file, and stage that")
	}
	d, err := readDocument(file.Name, file.Data)
	if err != nil {
		return "", false, err
	}
	text = strings.Join(d.lines, "\n")
	if written, _ := codecOf(file.Data).NewEncoder().String(asSaved(file.Data)); written != string(file.Data) {
		return "", false, Place{File: file.Name}.errorf("this is damaged UTF-16, which cannot be written back as it is; save it as UTF-8")
	}
	if strings.TrimSpace(text) == "" {
		return "", false, Place{File: file.Name}.errorf("it is empty; write down what you want first")
	}
	return text, d.stagedSections().tasks != nil, nil
}

// Stage ends a document with its decisions and tasks. An earlier stage's decisions are kept and its tasks replaced.
// Every other byte stays as it was, and the result is proven to parse into exactly these tasks.
func Stage(file File, decisions []Decision, drafts []Draft) ([]byte, error) {
	d, err := readDocument(file.Name, file.Data)
	if err != nil {
		return nil, err
	}
	sections, err := renderStaged(d.earlierDecisions(), decisions, drafts)
	if err != nil {
		return nil, err
	}
	staged, err := codecOf(file.Data).NewEncoder().String(d.splice(asSaved(file.Data), sections))
	if err != nil {
		return nil, err
	}
	p, err := Parse(Source{Path: file.Name, Files: []File{{file.Name, []byte(staged)}}}, Auto)
	if err != nil {
		return nil, err
	}
	if p.Format != Eki || len(p.Tasks) != len(drafts) {
		return nil, fmt.Errorf("the %d tasks proposed were read back as %d", len(drafts), len(p.Tasks))
	}
	if at := slices.IndexFunc(p.Tasks, func(t Task) bool { return t.WhyNot != "" }); at >= 0 {
		return nil, fmt.Errorf("task %d would be skipped as %s; word it as work still to do", at+1, p.Tasks[at].WhyNot)
	}
	return []byte(staged), nil
}

// asSaved keeps the line ends, and the byte order mark as a character, so that encoding gives back the very same bytes.
func asSaved(data []byte) string {
	text, _ := codecOf(data).NewDecoder().String(string(data)) // it replaces what it cannot read
	return text
}

func codecOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

var lineEnd = pattern(`\r\n|\r|\n`)

// splice puts sections into the original text, with that text's own line ends.
func (d *document) splice(original, sections string) string {
	ends := lineEnd().FindAllStringIndex(original, -1)
	newline := "\n"
	if len(ends) > 0 {
		newline = original[ends[0][0]:ends[0][1]]
	}
	offset := func(line int) int {
		if line == 0 {
			return len(original) - len(strings.TrimPrefix(original, "\uFEFF"))
		}
		if line > len(ends) {
			return len(original)
		}
		return ends[line-1][1]
	}
	if old := d.stagedSections(); old.tasks != nil {
		rest := original[offset(old.end):]
		if rest != "" {
			sections += "\n"
		}
		return original[:offset(old.start)] + strings.ReplaceAll(sections, "\n", newline) + rest
	}
	gap := d.closer() + "\n\n"
	if d.lines[len(d.lines)-1] == "" {
		gap = gap[1:]
	}
	return original + strings.ReplaceAll(gap+sections, "\n", newline)
}

// earlierDecisions is what stands above the tasks of an earlier stage, edits included.
func (d *document) earlierDecisions() string {
	old := d.stagedSections()
	if old.tasks == nil {
		return ""
	}
	return d.text(span{old.start + 1, old.tasks.start}, func(line int) bool { return d.lines[line] != noDecisions })
}

func renderDecisions(earlier string, decisions []Decision) string {
	const heading = "## Decisions"
	text := cmp.Or(earlier, heading)
	for _, decision := range decisions {
		line := "- " + oneLine(decision.Question+" "+decision.Answer)
		if decision.IsBet {
			line += " (bet: recommended, not confirmed)"
		}
		if line = nested(line); !strings.Contains(text, line) {
			text += "\n" + line
		}
	}
	if text == heading {
		text += "\n" + noDecisions
	}
	return text
}

func renderStaged(earlier string, decisions []Decision, drafts []Draft) (string, error) {
	if len(drafts) == 0 {
		return "", errors.New("no tasks were proposed")
	}
	var out strings.Builder
	out.WriteString(stageMark + "\n\n" + renderDecisions(earlier, decisions) + "\n\n## Tasks\n")
	for i, draft := range drafts {
		if oneLine(draft.Title) == "" {
			return "", fmt.Errorf("task %d has no title", i+1)
		}
		fmt.Fprintf(&out, "\n### %d. %s\n\n%s", i+1, oneLine(draft.Title), draft.render())
	}
	return out.String(), nil
}

func (draft Draft) render() string {
	var after []string
	for _, parent := range draft.After {
		after = append(after, strconv.Itoa(parent))
	}
	var fields string
	if len(after) > 0 {
		fields += fieldLine("after", strings.Join(after, ", "))
	}
	if mustNot := oneLine(draft.MustNot); mustNot != "" {
		fields += mustNotLine(mustNot)
	}
	if check := strings.TrimSpace(draft.Check); check != "" {
		fields += checkLine(check)
	}
	return strings.TrimSpace(nested(draft.Done)+"\n\n"+fields) + "\n"
}

// nested makes a model's text safe under a heading: it opens no section and sets no label of any kind.
func nested(text string) string {
	d, err := parseDocument("", "\n"+strings.TrimSpace(lineEnd().ReplaceAllString(text, "\n")))
	if err != nil {
		return oneLine(text)
	}
	for _, l := range d.labels {
		d.lines[l.start] = escapeLabels(d.lines[l.start])
	}
	d.root.walk(func(n *node) bool {
		if n.isHeading() {
			clear(d.lines[n.start:n.body])
			d.lines[n.start] = "\n**" + strings.ReplaceAll(plain(n.text), ":", `\:`) + "**\n"
		}
		return true
	})
	return inert(strings.TrimLeft(strings.Join(d.lines, "\n"), "\n"))
}
