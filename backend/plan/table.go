package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// row is a line of a table that may be about a task, or a record that stands for one.
type row struct {
	listing
	done        string
	check       string
	hasStatus   bool // its table has a column for that, or for dependencies
	isNamedTask bool // its table has a column such as "Task"
}

var (
	delimiterRow = pattern(`^[ |]*:?-+:? *(\| *:?-+:? *)+[ |]*$`)
	link         = pattern(`\[([^\[\]]*)\]\(([^()]*)\)`)
	isYes        = pattern(`(?i)^(?:x|y|yes|\d{4}-\d\d-\d\d.*)$`)
	lineBreak    = pattern(`(?i)<br */?>`)
)

// linkIn is the name of the first file that text links to.
func linkIn(text string) string {
	if m := link().FindStringSubmatch(text); m != nil {
		return path.Base(m[2])
	}
	return ""
}

// readTables gives the document a node for each row that may be about a task.
func (d *document) readTables() {
	for _, t := range d.tables {
		columns := readColumns(cells(d.lines[t.start], 0), t.within)
		for line := t.start + 2; line < t.end && strings.Contains(d.lines[line], "|") && columns.isAboutTasks(); line++ {
			n := &node{span: span{line, line + 1}, body: line + 1, parent: t.within}
			if n.row = columns.read(cells(d.lines[line], len(columns.header)), d.place(line)); n.row != nil {
				n.row.node, n.named, n.text = n, &n.row.name, n.row.title
				t.within.children = append(t.within.children, n)
			}
		}
	}
	byLine := func(n *node) bool {
		slices.SortStableFunc(n.children, func(a, b *node) int { return a.start - b.start })
		return true
	}
	if len(d.tables) > 0 && byLine(d.root) {
		d.root.walk(byLine)
	}
}

// cells splits a row. If it has more than the header's number, the extra bars are those that people leave unescaped in code.
func cells(line string, wanted int) []string {
	line = strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(line, "\u00a0", " "), `\|`, "\x00"))
	if line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"); strings.Count(line, "|") >= wanted {
		line = codeSpan().ReplaceAllStringFunc(line, func(code string) string { return strings.ReplaceAll(code, "|", "\x00") })
	}
	all := strings.Split(line, "|")
	for i, cell := range all {
		all[i] = strings.TrimSpace(strings.ReplaceAll(cell, "\x00", "|"))
	}
	return all
}

// columns is the header of a table, and what each cell of it means.
type columns struct {
	header []string
	kinds  []meaning
	isSure bool
}

func readColumns(header []string, within *node) columns {
	const most = 64
	c := columns{header: header[:min(len(header), most)]}
	namesTasks := false
	for i, name := range c.header {
		subject, _, _ := strings.Cut(plain(name), " ")
		c.kinds = append(c.kinds, c.kindOf(i))
		namesTasks = namesTasks || c.kinds[i] != "" && means(subject, taskWord)
	}
	isUnderTasks := false
	for n := range within.lineage() {
		if isUnderTasks = n.isTitled(tasksHeading, todoHeading); isUnderTasks || isNumbered(n) && !means(n.name().word, phaseWord) {
			break // a table inside a task is about something else
		}
	}
	// One sign is not enough: there are tables of issues and their remedies, and of packages and what they depend on.
	isTracked := c.has(idLabel, statusLabel, doneMark, dependsLabel)
	c.isSure = isTracked && (namesTasks || isUnderTasks) || namesTasks && isUnderTasks || c.has(dependsLabel) && c.has(idLabel, phaseWord)
	return c
}

func (c columns) kindOf(column int) meaning {
	name := plain(c.header[column])
	if subject, rest, _ := strings.Cut(name, " "); means(subject, taskWord, phaseWord) && rest != "" {
		name = rest // as in "Task ID" and "Step name"
	}
	kind := senseOf(name, dependsLabel, afterLabel, statusLabel, doneMark, checkLabel, idLabel, idColumn, titleLabel, titleColumn, detailColumn, taskWord, phaseWord).meaning
	switch {
	case kind == idColumn || name == "#":
		return idLabel
	case kind == afterLabel && slices.ContainsFunc(c.header, func(other string) bool { return means(other, beforeLabel) }):
		return ""
	case kind == afterLabel:
		return dependsLabel
	case column == 0 && fold(name) == "":
		return doneMark // ticks, under a tick or under nothing
	}
	return cmp.Or(kind, opensWith(name, dependsLabel, statusLabel))
}

func (c columns) has(among ...meaning) bool {
	return slices.ContainsFunc(c.kinds, func(kind meaning) bool { return slices.Contains(among, kind) })
}

func (c columns) isAboutTasks() bool {
	return c.has(taskWord, phaseWord, titleLabel, titleColumn, detailColumn) || c.has(idLabel) && c.has(dependsLabel, statusLabel)
}

// read gives nothing for a row that names nothing, only heads the rows below it, or adds them up.
func (c columns) read(cells []string, at Place) *row {
	r := &row{isSure: c.isSure, hasStatus: c.has(statusLabel, doneMark, dependsLabel), isNamedTask: c.has(taskWord)}
	if len(c.kinds) > 1 && strings.HasPrefix(cells[0], "**") && strings.Join(cells[1:], "") == "" {
		return nil
	}
	cells = append(cells, make([]string, len(c.kinds))...)
	var details []string
	names := map[meaning]name{}
	for i, kind := range c.kinds {
		text := plain(lineBreak().ReplaceAllString(link().ReplaceAllString(cells[i], "$1"), ", "))
		switch kind {
		case dependsLabel:
			r.after = append(r.after, reference{Place: at, text: text, tentative: true, isComplete: text == "" || isIDList(text)})
			continue
		case statusLabel, doneMark:
			r.status = cmp.Or(r.status, statusIn(kind, text))
			continue
		case checkLabel:
			if isOneCommand(cells[i]) {
				r.check = command(cells[i])
			}
		case "":
			names[kind] = cmp.Or(names[kind], name{title: text})
		default:
			b, words := cutBox(text)
			r.status = cmp.Or(r.status, (&node{box: b, text: strings.Trim(cells[i], "* ")}).marked(Table))
			if n := c.nameIn(i, words); n.title == "" && kind != phaseWord && kind != detailColumn {
				names[idLabel] = cmp.Or(n, names[idLabel])
			} else {
				names[kind] = cmp.Or(names[kind], n)
			}
		}
		if r.link = cmp.Or(r.link, linkIn(cells[i])); !isNone(text) {
			details = append(details, "- "+plain(c.header[i])+": "+cells[i])
		}
	}
	if r.name, r.done = c.nameOf(names), strings.Join(details, "\n"); r.name == (name{}) || fold(r.key+r.title) == "total" {
		return nil
	}
	return r
}

// statusIn reads a cell of a column such as "Status", or such as "Done", in which a cross or a date is enough.
func statusIn(kind meaning, text string) string {
	if kind == doneMark && isYes().MatchString(text) {
		return isDone
	}
	return reasonFor(text)
}

// nameOf picks a row's id and title from what its cells say. A phase is the row's own only if nothing in the row is a task.
func (c columns) nameOf(names map[meaning]name) name {
	titled, phase := cmp.Or(names[titleLabel], names[taskWord], names[titleColumn], names[detailColumn]), names[phaseWord]
	n := cmp.Or(names[idLabel], titled, phase)
	if n.key == "" && phase.key != "" && !c.has(taskWord, idLabel) {
		n = phase
	}
	if n != (name{}) {
		n.title = cmp.Or(titled.title, n.title, phase.title, names[""].title)
	}
	return n
}

// nameIn reads a cell that names a task: "Add the table", "T3: Add the table", or an id alone, with the word from its header.
func (c columns) nameIn(column int, text string) name {
	kind, id := c.kinds[column], strings.Trim(text, "`#. ")
	if isNone(text) {
		return name{}
	}
	n := cutName(text, kind == phaseWord)
	if n.key == "" && kind != titleLabel && kind != detailColumn && !strings.Contains(id, " ") && (kind == idLabel || len(id) < 20 && isIDList(id)) {
		n = name{key: clip(id, 40)}
	}
	if n.key == "" && kind == phaseWord {
		n = countedName(text)
	}
	if word, _, _ := strings.Cut(plain(c.header[column]), " "); n.word == "" && n.key != "" && prefix(n.key) == "" && means(word, phaseWord) {
		n.word = strings.ToLower(word)
	}
	return n
}
