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
	done      string
	check     string
	hasStatus bool // its table has a column for that, or for dependencies
}

// orderedTable reads a table with a column of dependencies, unless it only sums up the plan's phases or stands apart from them.
func orderedTable(p *page) cut {
	rows, phases := p.rowsThat(func(r *row) bool { return r.isSure && len(r.after) > 0 }), p.root.work(isPhase)
	return p.table(rows).when(len(phases) == 0 || 2*len(workIn(phases, isRow)) > len(rows) && !slices.ContainsFunc(rows, func(n *node) bool { return n.row.word != "" && !n.row.isTask() }))
}

// taskTable reads a table that says it is about tasks, if that is more of a list than the plan's boxes are.
func taskTable(p *page) cut {
	rows := p.rowsThat(func(r *row) bool { return r.isSure })
	return p.table(rows).when(len(rows) > len(p.boxes))
}

func anyTable(p *page) cut {
	return p.table(p.rowsThat(func(r *row) bool { return r.key != "" && r.hasStatus })).
		unsure("the rows of a table were taken for tasks; `--level plan` makes one task of the whole file")
}

func (p *page) rowsThat(holds func(*row) bool) []*node {
	return slices.DeleteFunc(slices.Clone(p.rows), func(n *node) bool { return !holds(n.row) })
}

// table makes a task of each row or, where a heading of the same name says more about it, of that heading.
// If several tables list a task, the first does, and the others add to it.
func (p *page) table(rows []*node) cut {
	c := p.cut(Table, Items, nil)
	c.counted = true
	headings := map[string]*node{}
	p.root.walk(func(n *node) bool {
		if name := c.nameOf(n); len(rows) > 0 && n.isHeading() && len(n.outermost(isRow)) == 0 {
			headings[sameTitle(name.title)] = n
			if prefix(name.key) != "" || name.isTask() {
				headings[sameKey(name.key)] = n
			}
		}
		return n.isHeading()
	})
	delete(headings, "")
	listed, taken := map[string]*node{}, map[*node]bool{}
	for _, n := range rows {
		if first := listed[n.row.id()]; first != nil && n.row.key != "" && (prefix(n.row.key) != "" || n.row.title == "" || sameTitle(first.row.title) == sameTitle(n.row.title)) {
			continue
		}
		listed[n.row.id()] = n
		if heading := cmp.Or(headings[sameKey(n.row.key)], headings[sameTitle(n.row.title)]); heading != nil && !taken[heading] {
			n, taken[heading] = heading, true
		}
		c.units = append(c.units, n)
	}
	return c
}

var (
	delimiterRow = pattern(`^[ |]*:?-+:? *(\| *:?-+:? *)+[ |]*$`)
	link         = pattern(`\[([^\[\]]*)\]\(([^()]*)\)`)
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
	isUnderTasks := false
	for n := range within.lineage() {
		if isUnderTasks = n.isTitled(tasksHeading, todoHeading); isUnderTasks || isNumbered(n) && !means(n.name().word, phaseWord) {
			break // a table inside a task is about something else
		}
	}
	for _, name := range c.header {
		kind := senseOf(name, dependsLabel, afterLabel, statusLabel, doneMark, checkLabel, idLabel, idColumn, titleLabel, titleColumn, detailColumn, taskWord, phaseWord).meaning
		subject, rest, _ := strings.Cut(plain(name), " ") // as in "Task ID" and "Step name"
		if kind == "" && means(subject, taskWord, phaseWord) {
			kind = senseOf(rest, idLabel, idColumn, titleLabel, titleColumn, detailColumn).meaning
		}
		switch kind = cmp.Or(kind, opensWith(name, dependsLabel, statusLabel)); {
		case kind == "" && strings.HasSuffix(plain(name), "#"), kind == idColumn:
			kind = idLabel
		case kind == afterLabel && !c.has(titleLabel, titleColumn, taskWord), kind == afterLabel && slices.ContainsFunc(header, func(h string) bool { return means(h, beforeLabel) }):
			kind = ""
		case kind == afterLabel:
			kind = dependsLabel
		}
		c.kinds, c.isSure = append(c.kinds, kind), c.isSure || means(subject, taskWord)
	}
	c.isSure = c.isSure || c.has(dependsLabel) && c.has(idLabel, phaseWord) || isUnderTasks && c.has(idLabel, statusLabel, doneMark, dependsLabel)
	return c
}

func (c columns) has(among ...meaning) bool {
	return slices.ContainsFunc(c.kinds, func(kind meaning) bool { return slices.Contains(among, kind) })
}

func (c columns) isAboutTasks() bool {
	return c.has(taskWord, phaseWord, titleLabel, titleColumn, detailColumn) || c.has(idLabel) && c.has(dependsLabel, statusLabel)
}

// read gives nothing for a row that names nothing, such as a total or a subheading.
func (c columns) read(cells []string, at Place) *row {
	r := &row{listing: listing{isSure: c.isSure}, hasStatus: c.has(statusLabel, doneMark, dependsLabel)}
	var details []string
	found, filled := map[meaning]name{}, 0
	for i, kind := range c.kinds {
		cell := ""
		if i < len(cells) && cells[i] != "" {
			cell, filled = cells[i], filled+1
		}
		text := plain(lineBreak().ReplaceAllString(link().ReplaceAllString(cell, "$1"), ", "))
		if kind != dependsLabel {
			r.link = cmp.Or(r.link, linkIn(cell))
		}
		if b, words := cutBox(text); i == 0 && !c.has(statusLabel, doneMark) && (b.state != 0 && words == "" || strings.Trim(text, "✅✔☑✓\ufe0f") == "" && text != "") {
			kind = doneMark
		}
		switch kind {
		case "":
			found[kind] = cmp.Or(found[kind], name{title: text})
		case dependsLabel:
			r.after = append(r.after, reference{Place: at, text: text, tentative: true, isComplete: len(text) < 2 || isIDList(text)})
			continue
		case statusLabel, doneMark:
			r.status = cmp.Or(r.status, reasonFor(text))
			if kind == doneMark && (strings.EqualFold(text, "x") || strings.EqualFold(text, "yes") || startsWithDate().MatchString(text)) {
				r.status = isDone
			}
			continue
		case checkLabel:
			if isOneCommand(cell) {
				r.check = command(cell)
			}
		case idLabel, taskWord, phaseWord, titleLabel, titleColumn, detailColumn:
			b, text := cutBox(text)
			r.status = cmp.Or(r.status, (&node{box: b, text: strings.Trim(cell, "* ")}).marked(Table))
			if n := c.nameIn(i, text); n.title == "" && kind != phaseWord && kind != detailColumn {
				found[idLabel] = cmp.Or(n, found[idLabel])
			} else if _, seen := found[kind]; !seen {
				found[kind] = n
			}
		}
		if !isNone(text) {
			details = append(details, "- "+plain(c.header[i])+": "+cell)
		}
	}
	named := cmp.Or(found[titleLabel], found[taskWord], found[titleColumn], found[detailColumn])
	r.name = cmp.Or(found[idLabel], named, found[phaseWord])
	if r.key == "" && !c.has(taskWord, idLabel) && found[phaseWord].key != "" {
		r.name = found[phaseWord]
	}
	r.title, r.done = cmp.Or(named.title, r.title, found[phaseWord].title, found[""].title), strings.Join(details, "\n")
	if r.name == (name{}) || filled < 2 && len(c.kinds) > 2 && (r.title == "" || r.key == "" && c.has(idLabel) || strings.HasPrefix(cells[0], "**")) || r.key == "" && c.has(idLabel) && fold(r.title) == "total" {
		return nil
	}
	return r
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
