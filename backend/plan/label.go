package plan

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// label is a line such as "after: 1", with the list or fence that continues it.
type label struct {
	span
	kind         meaning
	value        string
	within       *node
	atMargin     bool // not indented
	inLine       bool // something stands before it on its line
	tentative    bool // it may be prose, so an unknown id in it is no error
	loose        bool // not plainly "name: value" at the start of a line
	isTranslated bool
	isYAML       bool
}

// settle gives the label its kind, and says whether it is one. Translated words are common in prose,
// so they are eki's own fields only with a value that is plainly ids or code.
func (l *label) settle(s sense) bool {
	l.kind, l.isTranslated = s.meaning, !s.isEnglish
	l.loose = l.loose || l.isTranslated
	if l.isTranslated && l.kind == afterLabel && !isIDList(l.value) && !saysNone(l.value) {
		l.kind, l.tentative = dependsLabel, true
	}
	return l.kind != "" && (!l.isTranslated || l.kind != checkLabel || isOneCommand(l.value))
}

// isOnBox spots a label indented under a box. One at the margin belongs to the heading, whatever Markdown says.
func (l label) isOnBox() bool {
	return !l.atMargin && (isBox(l.within) || l.within.parent != nil && isBox(l.within.parent))
}

// partOf is the numbered heading below n that the label stands under, if any. A file's first heading is its title, however it is numbered.
func (l label) partOf(n *node) *node {
	for at := l.within; at != nil && at != n; at = at.parent {
		if isPart(at) && (n.parent != nil || at != n.children[0]) {
			return at
		}
	}
	return nil
}

// section is the heading that the label stands under.
func (l label) section() *node {
	n := l.within
	for !n.isHeading() && n.parent != nil {
		n = n.parent
	}
	return n
}

// isSetting says whether the label is surely meant for eki, and so is no part of a title.
func (l label) isSetting() bool { return l.isField() || l.kind == dependsLabel }

// isField says whether task.md has a line of its own for this label.
func (l label) isField() bool {
	return l.kind == afterLabel || l.kind == checkLabel || l.kind == mustNotLabel
}

func (o outliner) holdsOnlyLabels(block ast.Node) bool {
	for _, line := range o.prose(block) {
		if l, _ := parseLabel(line); line != "" && !l.isField() {
			return false
		}
	}
	return true
}

// readLabels records the labels among a block's lines, and says whether there were any.
func (o outliner) readLabels(block ast.Node, within *node) bool {
	before, previous, inComment := len(o.labels), "", false
	for number, line := range o.prose(block) {
		_, labels := cutLabels(line)
		var last *label
		if len(o.labels) > before && o.labels[len(o.labels)-1].end == number {
			last = &o.labels[len(o.labels)-1]
		}
		switch {
		case len(labels) > 0 && !inComment && (last != nil || !continuesSentence(previous, line, labels[0])):
			for _, l := range labels {
				l.span, l.within, l.loose = span{number, number + 1}, within, l.loose || block.Kind() == ast.KindHeading && within.start == number || isQuoted(block)
				l.atMargin = strings.HasPrefix(o.tree.source[o.tree.starts[number]:], line)
				o.labels = append(o.labels, l)
			}
		case last != nil && last.wrapsOnto(line):
			last.value += " " + line
			last.end++
		case last != nil && last.continuesOn(line):
			last.value = strings.TrimSpace(last.value + "\n" + strings.TrimPrefix(line, "- "))
			last.end++
		}
		if open, shut := strings.LastIndex(line, "<!--"), strings.LastIndex(line, "-->"); open != shut {
			inComment = open > shut && !strings.Contains(line, "`")
		}
		previous = line
	}
	if len(o.labels) == before {
		return false
	}
	last, lines := &o.labels[len(o.labels)-1], o.tree.segments(block)
	if last.value == "" && last.end-1 == o.tree.lineAt(lines[len(lines)-1].Start) {
		o.continueLabel(last, block.NextSibling())
	}
	return true
}

func isQuoted(block ast.Node) bool {
	for ; block != nil; block = block.Parent() {
		if block.Kind() == ast.KindBlockquote {
			return true
		}
	}
	return false
}

// readQuote takes the labels from a quote, which holds no tasks.
func (o outliner) readQuote(block ast.Node, within *node) {
	for inner := block.FirstChild(); inner != nil; inner = inner.NextSibling() {
		if inner.Kind() == ast.KindParagraph {
			o.readLabels(inner, within)
		}
		o.readQuote(inner, within)
	}
}

// readHeading takes the labels from a heading's line, or from below one such as "Blocked by".
func (o outliner) readHeading(block ast.Node, n *node) {
	prose, labels := cutLabels(n.text)
	kind, next := kindOfLabel(strings.TrimRight(clip(n.text, 32), ":：")).meaning, block.NextSibling()
	l := label{span: span{n.start, n.body}, kind: kind, within: n, atMargin: true, loose: true, tentative: true, inLine: kind != dependsLabel}
	switch {
	case prose != "" && len(labels) > 0, len(labels) == 1 && isIDList(labels[0].value):
		o.readLabels(block, n)
	case len(labels) == 1 && labels[0].kind == statusLabel:
		l.kind, l.value = statusLabel, labels[0].value
		o.labels = append(o.labels, l)
	case next != nil && (kind == dependsLabel || kind == statusLabel && next.Kind() == ast.KindParagraph):
		if next.Kind() == ast.KindParagraph {
			l.value = o.words(next)
		}
		o.continueLabel(&l, next)
		o.labels = append(o.labels, l)
	}
}

// fullLine is the length past which a line may have been wrapped.
const fullLine = 55

// continuesSentence spots prose such as "run the\ncheck: it must pass" or "give up\nafter 3.", where a line only happens to start like a label.
func continuesSentence(previous, line string, l label) bool {
	word := previous[strings.LastIndexByte(previous, ' ')+1:]
	wrapped := len(previous) > fullLine && !strings.ContainsAny(word, ".:!?") && !strings.ContainsAny(line, ":：")
	return !l.inLine && (wrapped || leadsOn(previous))
}

// maxLabelLines bounds a label, whose value is copied for each line that is added to it.
const maxLabelLines = 200

// wrapsOnto says whether the label is a sentence that ran out of room.
func (l *label) wrapsOnto(line string) bool {
	unfinished := l.end-l.start < maxLabelLines && l.value != "" && !strings.HasSuffix(l.value, ".") && !strings.HasPrefix(line, "**")
	return unfinished && (l.kind == dependsLabel && len(l.value) > fullLine || l.kind == mustNotLabel && line != "" && line[0] >= 'a' && line[0] <= 'z' && len(l.value) > fullLine/2)
}

// continuesOn says whether the next line is more of this label's list or command.
func (l *label) continuesOn(line string) bool {
	switch {
	case l.end-l.start >= maxLabelLines:
		return false
	case l.kind == checkLabel && l.value == "":
		return strings.HasPrefix(line, "`")
	case l.kind == checkLabel:
		return strings.HasSuffix(l.value, `\`) || strings.HasSuffix(l.value, "&&") || strings.HasSuffix(l.value, "|")
	case l.kind == afterLabel || l.kind == dependsLabel:
		return strings.HasPrefix(line, "- ") || l.value == "" && strings.IndexAny(line, "#0123456789") == 0 ||
			strings.HasSuffix(l.value, ",") || strings.HasSuffix(l.value, " and")
	}
	return false
}

// continueLabel gives an empty label the fence or the plain list that follows it.
func (o outliner) continueLabel(l *label, next ast.Node) {
	var parts []string
	switch next := next.(type) {
	case *ast.CodeBlock:
		if l.kind != checkLabel || !isFence(next) {
			return
		}
		inside := o.insideFence(next)
		l.value, l.end = "```\n"+dedent(strings.Join(o.lines[inside.start:inside.end], "\n")), min(inside.end+1, len(o.lines))
	case *ast.List:
		for item := next.FirstChild(); item != nil && item.ChildCount() == 1; item = item.NextSibling() {
			words := o.words(item.FirstChild())
			if _, isLabel := parseLabel(words); isLabel || words == "" || hasBox(words) || l.kind == checkLabel && soundsLikeProse().MatchString(clip(words, 20)) {
				break
			}
			parts = append(parts, words)
			for number, line := range o.prose(item.FirstChild()) {
				if _, isLabel := parseLabel(line); isLabel {
					break
				}
				l.end = number + 1
			}
		}
		l.value = joinValues(l.kind, parts)
	}
}

func isNone(value string) bool {
	value = strings.Trim(value, " .。*_`()[]-–—")
	return value == "" || means(value, noneWord)
}

// labelsIn lists the labels that start within s.
func (d *document) labelsIn(s span) []label {
	from := func(line int) int {
		return sort.Search(len(d.labels), func(i int) bool { return d.labels[i].start >= line })
	}
	return d.labels[from(s.start):from(s.end)]
}

// labelsOf lists a node's labels, less any "After:" that answers a "Before:".
func (d *document) labelsOf(n *node) (labels []label) {
	before := false
	for _, l := range d.labelsIn(n.span) {
		if l.kind != afterLabel && (l.kind != dependsLabel || !l.inLine && !l.tentative) || !before {
			labels = append(labels, l)
		}
		before = l.kind == beforeLabel
	}
	return labels
}

// valueOf joins the values of all the labels of one kind.
func valueOf(labels []label, kind meaning) string {
	var values []string
	for _, l := range labels {
		if l.kind == kind && !isNone(l.value) {
			values = append(values, l.value)
		}
	}
	return joinValues(kind, values)
}

// dedent removes the indent that all lines share.
func dedent(text string) string {
	lines := strings.Split(text, "\n")
	shared := len(text)
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(shared, len(line)):]
	}
	return strings.Join(lines, "\n")
}
