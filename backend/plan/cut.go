package plan

import (
	"fmt"
	"slices"
)

// page is a Markdown plan, with what several readers look for in it.
type page struct {
	*document
	source Source
	level  Level // that the user chose
	boxes  []*node
	rows   []*node
}

func newPage(d *document, source Source, level Level) *page {
	d.readTables()
	return &page{d, source, level, d.root.work(isBox), d.root.work(isRow)}
}

// cut is a Markdown reader's answer: the nodes that are the tasks. It has none if the file is not of that reader's format.
type cut struct {
	*page
	format  Format
	level   Level
	units   []*node
	counted bool   // their ids come with a word that eki does not know, as in "Sprint 1"
	whyNot  string // what the file's own status says of them all
	doubt   string
}

func (p *page) cut(format Format, level Level, units []*node) cut {
	return cut{page: p, format: format, level: level, units: units}
}

// when is c if its reader's condition holds, and otherwise no cut.
func (c cut) when(holds bool) cut {
	if !holds {
		c.units = nil
	}
	return c
}

// unsure records that the cut is a guess, and names another.
func (c cut) unsure(format string, args ...any) cut {
	c.doubt = fmt.Sprintf(format, args...)
	return c
}

func (c cut) nameOf(n *node) name {
	if n.name().key == "" && c.counted {
		return n.counted()
	}
	return n.name()
}

func isBox(n *node) bool { return !n.isHeading() && n.box.state != 0 }

func isRow(n *node) bool { return n.row != nil }

func isTasksHeading(n *node) bool { return n.isTitled(tasksHeading) }

func isDecisionsHeading(n *node) bool { return n.isTitled(decidedHeading) }

func isPhase(n *node) bool { return n.isHeading() && n.name().word != "" }

func isNumbered(n *node) bool { return n.isHeading() && n.name().key != "" }

// isNotWork spots a heading whose boxes describe the result and are not things to do.
func isNotWork(n *node) bool {
	return n.isHeading() && n.name().word == "" && opensWith(n.name().title, criteriaHeading) != "" || isDecisionsHeading(n)
}

// work finds the outermost nodes below n that match, outside the sections that hold no work.
func (n *node) work(matches func(*node) bool) []*node {
	found := n.outermost(func(n *node) bool { return matches(n) || isNotWork(n) })
	return slices.DeleteFunc(found, func(n *node) bool { return !matches(n) })
}

// workIn is work, for several sections.
func workIn(sections []*node, matches func(*node) bool) (found []*node) {
	for _, section := range sections {
		found = append(found, section.work(matches)...)
	}
	return found
}

// titled finds the outermost headings that mean one of these things.
func (d *document) titled(among ...meaning) []*node {
	return d.root.outermost(func(n *node) bool { return n.isTitled(among...) })
}

// mostly says whether more than half of the nodes have a key that passes the test.
func mostly(nodes []*node, test func(key string) bool) bool {
	passed := 0
	for _, n := range nodes {
		if key := n.name().key; key != "" && test(key) {
			passed++
		}
	}
	return 2*passed > len(nodes)
}

// at cuts the document at the level that the user chose.
func (c cut) at(level Level) cut {
	if level == Auto || level == c.level {
		return c
	}
	var items []*node
	for _, unit := range c.units {
		inner := unit.work(isBox)
		if len(inner) == 0 {
			inner = unit.work(func(n *node) bool { return isRow(n) && n.row.isSure || isPhase(n) })
		}
		if len(inner) == 0 || c.level == Items {
			inner = []*node{unit}
		}
		items = append(items, inner...)
	}
	c.level, c.units = level, items
	switch level {
	case Whole:
		c.units = []*node{c.root}
	case Sections:
		return c.bySection()
	case Subitems:
		c.units = leaves(items)
	}
	return c
}

// bySection cuts at the outermost headings that divide the units among them, if there are any.
func (c cut) bySection() cut {
	holds := map[*node]bool{}
	for _, unit := range c.units {
		for n := range unit.lineage() {
			holds[n] = true
		}
	}
	for top := c.root; ; {
		sections := slices.DeleteFunc(slices.Clone(top.children), func(n *node) bool { return !holds[n] })
		isMixed := slices.ContainsFunc(sections, func(n *node) bool { return !n.isHeading() })
		switch {
		case len(sections) == 0 || isMixed && top == c.root:
			c.level = Items
			return c
		case isMixed:
			sections = []*node{top}
		case len(sections) == 1 && !isPhase(sections[0]):
			top = sections[0]
			continue
		}
		c.level, c.units = Sections, sections
		return c
	}
}

func leaves(boxes []*node) (found []*node) {
	for _, b := range boxes {
		if inner := b.outermost(isBox); len(inner) > 0 && !b.isHeading() {
			found = append(found, leaves(inner)...)
		} else {
			found = append(found, b)
		}
	}
	return found
}
