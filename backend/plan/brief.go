package plan

import (
	"slices"
	"strings"
	"unicode"
)

const decisionsTitle, contextTitle = "Decisions already made", "From the plan"

// Brief is everything that goes into a task.md.
type Brief struct {
	Title     string
	After     []string // task ids
	Check     string
	MustNot   string
	Done      string
	Decisions string
	Context   string
}

// Fields are the parts of a task.md that eki acts on. The rest is for the agent.
type Fields struct {
	Title   string
	After   []string
	Check   string
	MustNot string
}

// Render gives the text of task.md. All three fields are written, even if empty, to show what can be filled in.
func (b Brief) Render() string {
	return b.renderOwn() + b.renderShared()
}

func (b Brief) renderOwn() string {
	return "# " + oneLine(b.Title) + "\n\n" +
		fieldLine("after", strings.Join(b.After, ", ")) + mustNotLine(b.MustNot) + checkLine(b.Check) +
		section("What done means", b.Done)
}

// renderShared is the part that is the same for every task of a plan.
func (b Brief) renderShared() string {
	return section(decisionsTitle, b.Decisions) + section(contextTitle, b.Context)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func fieldLine(name, value string) string { return strings.TrimSpace(name+": "+value) + "\n" }

// mustNotLine keeps the text from starting another label, or a comment that would hide the check below it.
func mustNotLine(text string) string {
	return fieldLine("must not", strings.ReplaceAll(labelName().ReplaceAllString(oneLine(text), `$1\$2`), "<!--", `<!\--`))
}

// checkLine fences a command that would not be read back as it is from one line.
func checkLine(check string) string {
	l, _ := parseLabel("check: " + check)
	if command(l.value) == check && !strings.ContainsAny(check, "\n\u00a0") && !l.continuesOn("") {
		return fieldLine("check", check)
	}
	return "check:\n" + fenced("sh", check) + "\n"
}

// fenced puts text in a fence that nothing in it can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + text + "\n" + fence
}

func section(title, body string) string {
	if body = inert(body); body == "" {
		return ""
	}
	return "\n## " + title + "\n\n" + body + "\n"
}

// inert makes text safe to set among other text: no line of it reads as a field, and it leaves no fence open.
func inert(text string) string {
	text = strings.TrimRight(text, " \t\n")
	lower := strings.ToLower(text)
	if !slices.ContainsFunc([]string{"after", "check", "must", "```", "~~~", "<!--"}, func(s string) bool { return strings.Contains(lower, s) }) {
		return text
	}
	// The blank line keeps an opening rule from being taken for front matter.
	d, err := parseDocument("", "\n"+text)
	if err != nil {
		return text
	}
	for _, l := range d.labels {
		if l.isField() && !l.loose {
			d.lines[l.start] = escapeLabels(d.lines[l.start])
		}
	}
	return strings.Join(d.lines[1:], "\n") + d.closer()
}

// closer is the line that ends a fence or comment left open at the end of the document, or nothing.
func (d *document) closer() string {
	last, open := d.leftOpen()
	switch {
	case !open:
		return ""
	case last.isComment:
		return "\n-->"
	}
	opening := strings.TrimLeft(d.lines[last.start-1], " \t\u00a0")
	return "\n" + opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
}

// leftOpen finds a fence or comment that swallows the rest of the document. One inside an item ends with the item.
func (d *document) leftOpen() (literal, bool) {
	if len(d.literals) == 0 {
		return literal{}, false
	}
	last := d.literals[len(d.literals)-1]
	return last, last.unclosed && (last.within == d.root || last.within.isHeading())
}

// ParseBrief reads a task.md, which its user may have edited. It also gives the file as clean text.
func ParseBrief(data []byte) (Fields, string, error) {
	const name = "task.md"
	if len(data) > 2*MaxBytes {
		return Fields{}, "", Place{File: name}.errorf("it is larger than %d MiB; shorten it", 2*MaxBytes>>20)
	}
	d, err := readDocument(name, data)
	if err != nil {
		return Fields{}, "", err
	}
	if len(d.root.children) == 0 || !d.root.children[0].isHeading() || d.root.children[0].text == "" {
		return Fields{}, "", d.place(0).errorf("there is no title; start the file with a line such as \"# Add the locale table\"")
	}
	title := d.root.children[0]
	header := span{title.body, title.end}
	if at := slices.IndexFunc(title.children, (*node).isHeading); at >= 0 {
		header.end = title.children[at].start
	}
	// Below the header is the plan's own text, in which only a plain label can be the user's.
	labels := slices.DeleteFunc(d.labels, func(l label) bool {
		return (l.start < header.start || l.start >= header.end) && (l.loose || !l.isField())
	})
	fields := Fields{Title: oneLine(title.text), Check: valueOf(labels, checkLabel), MustNot: valueOf(labels, mustNotLabel)}
	for _, l := range labels {
		if l.kind != afterLabel && l.kind != dependsLabel || isNone(l.value) {
			continue
		}
		for _, id := range strings.FieldsFunc(strings.ToLower(narrow(l.value)), isIDSeparator) {
			if id != "and" && !slices.Contains(fields.After, id) {
				fields.After = append(fields.After, id)
			}
			if len(fields.After) > MaxTasks {
				return Fields{}, "", d.place(l.start).errorf("after: names more than %d tasks", MaxTasks)
			}
		}
	}
	return fields, strings.Join(d.lines, "\n"), nil
}

func isIDSeparator(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
