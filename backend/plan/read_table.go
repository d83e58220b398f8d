package plan

import (
	"cmp"
	"slices"
)

// orderedTable reads a table with a column of dependencies, unless it only sums up the plan's phases or stands apart from them.
func orderedTable(p *page) cut {
	rows, phases := p.rowsThat(func(r *row) bool { return r.isSure && len(r.after) > 0 }), p.root.work(isPhase)
	sumsUp := slices.ContainsFunc(rows, func(n *node) bool { return means(n.row.word, phaseWord) })
	return p.table(rows).when(len(phases) == 0 || !sumsUp && 2*len(workIn(phases, isRow)) > len(rows))
}

// taskTable reads a table that says it is about tasks, if that is more of a list than the plan's boxes are.
func taskTable(p *page) cut {
	rows := p.rowsThat(func(r *row) bool { return r.isSure })
	return p.table(rows).when(len(rows) > len(p.boxes))
}

// anyTable is the last resort: rows that have ids and statuses, or that a column calls tasks.
func anyTable(p *page) cut {
	return p.table(p.rowsThat(func(r *row) bool { return r.key != "" && r.hasStatus || r.isNamedTask })).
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
		// Plain numbers may start again in each table.
		first, isUnique := listed[n.row.id()], prefix(n.row.key) != "" || n.row.title == ""
		if first != nil && n.row.key != "" && (isUnique || sameTitle(first.row.title) == sameTitle(n.row.title)) {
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
