package plan

import (
	"iter"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// span is a run of lines, counted from 0, up to but not including end.
type span struct{ start, end int }

// node is a heading with all that is under it, a list item, or a row.
type node struct {
	span
	body            int    // the first line after the heading or the item's opening line
	level           int    // of a heading; 0 for an item
	text            string // without the box
	box             box
	named, numbered *name // set on first use
	row             *row  // if it is the row of a table
	parent          *node
	children        []*node
}

func (n *node) isHeading() bool { return n.level > 0 }

// walk visits what is below n in order, going deeper wherever visit returns true.
func (n *node) walk(visit func(*node) bool) {
	for _, child := range n.children {
		if visit(child) {
			child.walk(visit)
		}
	}
}

// outermost finds the nodes below n that match and have no matching node above them.
func (n *node) outermost(matches func(*node) bool) (found []*node) {
	n.walk(func(child *node) bool {
		if !matches(child) {
			return true
		}
		found = append(found, child)
		return false
	})
	return found
}

// lineage is n and the nodes above it, nearest first.
func (n *node) lineage() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for at := n; at != nil && yield(at); {
			at = at.parent
		}
	}
}

// literal is a code fence or a comment: text in which no task is looked for.
type literal struct {
	span
	isComment bool
	language  string
	unclosed  bool
	within    *node
}

// document is one Markdown file as an outline. Quotes, code and comments hold no nodes.
type document struct {
	name     string
	lines    []string
	root     *node
	labels   []label
	literals []literal
	tables   []table
	matter   value // set by readMatter
}

// table is the lines of a table, from its header.
type table struct {
	span
	within *node
}

func (d *document) place(line int) Place { return Place{d.name, line + 1} }

func readDocument(name string, data []byte) (*document, error) {
	decoded, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	return parseDocument(name, decoded)
}

// readPlanFile is readDocument with the front matter, which a task.md has no use for.
func (o *outline) readPlanFile(file File) (*document, error) {
	d, err := readDocument(file.Name, file.Data)
	if err != nil {
		return nil, err
	}
	return d, d.readMatter(o)
}

func parseDocument(name, decoded string) (*document, error) {
	lines := strings.Split(decoded, "\n")
	return newDocument(name, lines, lines)
}

// newDocument finds the structure of lines in their counterparts in meant.
func newDocument(name string, lines, meant []string) (*document, error) {
	d := &document{name: name, lines: lines}
	m, err := parseMarkdown(name, meant)
	if err != nil {
		return nil, err
	}
	d.root = &node{span: span{0, len(d.lines)}}
	outliner{d, m}.blocks(m.root, d.root)
	return d, nil
}

// outliner turns the block tree into a document.
type outliner struct {
	*document
	tree markdown
}

// extent is the lines of a block, taken to reach as far as the next block or else limit.
func (o outliner) extent(block ast.Node, limit int) span {
	start := min(o.tree.firstLine(block), limit)
	if next := block.NextSibling(); next != nil {
		limit = max(start, min(limit, o.tree.firstLine(next)))
	}
	return span{start, limit}
}

func (o outliner) blocks(container ast.Node, owner *node) {
	current := owner
	for block := container.FirstChild(); block != nil; block = block.NextSibling() {
		lines := o.extent(block, owner.end)
		switch block := block.(type) {
		case *ast.Heading:
			if o.isUnderlined(block) && (o.readLabels(block, current) || o.isProseOverRule(block, current)) || owner != o.root {
				continue
			}
			current = o.heading(block, lines.start, current)
			o.readHeading(block, current)
		case *ast.Blockquote:
			o.readQuote(block, current)
		case *ast.List:
			for item := block.FirstChild(); item != nil; item = item.NextSibling() {
				o.item(item, o.extent(item, lines.end), current)
			}
		case *ast.Paragraph:
			o.readLabels(block, current)
			o.findTable(block, current)
		case *ast.CodeBlock:
			if isFence(block) {
				o.fence(block, lines, current)
			} else if o.holdsOnlyLabels(block) {
				o.readLabels(block, current)
			}
		case *ast.HTMLBlock:
			closed := strings.Contains(strings.Join(o.lines[lines.start:lines.end], "\n"), "-->")
			o.literals = append(o.literals, literal{span: lines, isComment: true, unclosed: !closed, within: current})
		}
	}
}

func (o outliner) findTable(paragraph *ast.Paragraph, within *node) {
	for number, line := range o.prose(paragraph) {
		if first := o.tree.firstLine(paragraph); number > first && strings.Contains(line, "|") && delimiterRow().MatchString(line) {
			o.tables = append(o.tables, table{span{number - 1, first + len(paragraph.Source())}, within})
			return
		}
	}
}

func (o outliner) isUnderlined(heading *ast.Heading) bool {
	return !strings.HasPrefix(o.tree.source[heading.Pos():], "#")
}

// isProseOverRule spots the last line of a task with a rule under it: a heading to Markdown, but not to its author.
func (o outliner) isProseOverRule(heading *ast.Heading, current *node) bool {
	title := &node{level: heading.Level, text: o.words(heading)}
	inTask := current.body == current.start+1 && (current.level > 2 || current.name().key != "")
	return inTask && !isTasksHeading(title) && !isDecisionsHeading(title)
}

// prose is each line of a block, without its bullet or indent, by line number.
func (o outliner) prose(block ast.Node) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, at := range o.tree.segments(block) {
			if !yield(o.tree.lineAt(at.Start), strings.TrimSpace(o.tree.source[at.Start:at.Stop])) {
				return
			}
		}
	}
}

// words is a block's lines as one, up to its first label.
func (o outliner) words(block ast.Node) string {
	var parts []string
	for _, line := range o.prose(block) {
		if _, isLabel := parseLabel(line); len(parts) > 0 && (isLabel || strings.HasPrefix(line, "</")) {
			break
		}
		parts = append(parts, line)
	}
	return withoutComments(strings.Join(parts, " "))
}

func (o outliner) heading(block *ast.Heading, line int, current *node) *node {
	for current.level >= block.Level {
		current.end = line
		current = current.parent
	}
	n := &node{span: span{line, len(o.lines)}, body: line + 1, level: block.Level, parent: current}
	if o.isUnderlined(block) {
		n.body = min(n.body+len(block.Source()), n.end)
	}
	n.box, n.text = cutBox(o.words(block))
	current.children = append(current.children, n)
	return n
}

func (o outliner) item(block ast.Node, lines span, parent *node) {
	n := &node{span: lines, body: min(lines.start+1, lines.end), parent: parent}
	if first := block.FirstChild(); first != nil && first.Kind() != ast.KindCodeBlock && first.Kind() != ast.KindHTMLBlock {
		n.box, n.text = cutBox(o.words(first))
	}
	if whole := parent.wholeOf(n); whole != nil {
		n.parent, whole.end = whole, n.end
	}
	n.parent.children = append(n.parent.children, n)
	o.blocks(block, n)
}

// wholeOf finds the box "2." when the box "2.1" follows it without an indent, as Kiro often writes it.
func (n *node) wholeOf(part *node) *node {
	if len(n.children) == 0 || !isBox(part) {
		return nil
	}
	last := n.children[len(n.children)-1]
	if isBox(last) && last.end == part.start && last.name().key != "" && strings.HasPrefix(part.name().key, strings.TrimSuffix(last.name().key, ".0")+".") {
		return last
	}
	return nil
}

func (o outliner) fence(block *ast.CodeBlock, lines span, within *node) {
	inside := o.insideFence(block)
	language := strings.TrimLeft(o.lines[inside.start-1], " \t`~")
	o.literals = append(o.literals, literal{
		span: inside, language: strings.ToLower(strings.TrimSpace(language)), unclosed: inside.end >= lines.end, within: within,
	})
}

// insideFence is the lines between a fence's opening and its closing line.
func (o outliner) insideFence(block *ast.CodeBlock) span {
	start := o.tree.firstLine(block) + 1
	end := start
	if lines := o.tree.segments(block); len(lines) > 0 {
		end = o.tree.lineAt(lines[len(lines)-1].Start) + 1
	}
	for end < len(o.lines) && isBlank(o.lines[end]) {
		end++
	}
	return span{start, end}
}

// withoutComments drops <!-- comments --> that are not inside inline code.
func withoutComments(line string) string {
	var kept strings.Builder
	inCode := false
	for {
		before, rest, found := strings.Cut(line, "<!--")
		comment, after, closed := strings.Cut(rest, "-->")
		if !found || !closed {
			return strings.TrimSpace(kept.String() + line)
		}
		kept.WriteString(before)
		if inCode = inCode != (strings.Count(before, "`")%2 == 1); inCode {
			kept.WriteString("<!--" + comment + "-->")
		}
		line = after
	}
}

// box is the mark at the start of an item or heading.
type box struct {
	state    byte // 0 if there is no box, a space if it is empty
	optional bool // a star follows it
}

func hasBox(text string) bool {
	b, _ := cutBox(text)
	return b.state != 0
}

func cutBox(text string) (box, string) {
	if !strings.HasPrefix(text, "[") {
		return box{}, text
	}
	end := strings.IndexByte(text[:min(len(text), 8)], ']')
	if end < 0 || strings.IndexAny(text[end+1:], "(:") == 0 {
		return box{}, text
	}
	var b box
	switch mark := strings.TrimSpace(text[1:end]); mark {
	case "":
		b.state = ' '
	case "x", "X", "✓", "✔", "✅":
		b.state = 'x'
	case "~", "/", "!", "-", ">", "?", "*", ".":
		b.state = mark[0]
	default:
		return box{}, text
	}
	rest := text[end+1:]
	for _, star := range []string{"* ", `\* `, " * "} {
		if after, found := strings.CutPrefix(rest, star); found {
			b.optional, rest = true, after
		}
	}
	return b, strings.TrimSpace(rest)
}

// text joins the lines of s that keep, if there is one, accepts, without the blank lines and rules at either end.
func (d *document) text(s span, keep func(line int) bool) string {
	var lines []string
	gap := false
	for i := s.start; i < s.end; i++ {
		line := strings.TrimRight(d.lines[i], " \t\u00a0")
		switch {
		case keep != nil && !keep(i):
			gap = true
		case line == "" && gap && (len(lines) == 0 || lines[len(lines)-1] == ""):
		default:
			lines, gap = append(lines, line), false
		}
	}
	for len(lines) > 0 && lines[0] == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && strings.Trim(lines[len(lines)-1], "-") == "" {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "\n")
}
