package plan

import (
	"slices"
	"strconv"
	"strings"
)

// shape is the format of a document and the nodes that are its tasks.
type shape struct {
	format Format
	level  Level
	units  []*node
}

// chained says whether a task that names no others follows the one before it.
func (s shape) chained() bool {
	return s.format != Checklist && (s.format != Eki || s.level != Sections)
}

func isBox(n *node) bool { return !n.isHeading() && n.box.state != 0 }

func isTasksHeading(n *node) bool { return n.isTitled("tasks", "task list", "implementation tasks") }

var (
	notWork = pattern(`^(?:(?:success|acceptance|exit|completion) criteria|definition of done|done when|out of scope|non goals|` +
		`open questions|(?:review|validation|acceptance) checklist|review acceptance checklist)\b`)
	specKitKey = pattern(`^[Tt]\d{3,}[a-z]?$`)
)

// isNotWork spots a heading whose boxes describe the result and are not things to do.
func isNotWork(n *node) bool {
	return n.isHeading() && n.name().word == "" && notWork().MatchString(sameTitle(n.name().title)) || isDecisionsHeading(n)
}

// work finds the outermost nodes below n that match, outside the sections that hold no work.
func (n *node) work(matches func(*node) bool) []*node {
	found := n.outermost(func(n *node) bool { return matches(n) || isNotWork(n) })
	return slices.DeleteFunc(found, func(n *node) bool { return !matches(n) })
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

func isDotted(key string) bool { return prefix(key) == "" && strings.Contains(key, ".") }

func isWholeNumber(key string) bool { return prefix(key) == "" && !isDotted(key) }

// detect decides the format. The more deliberate a sign of tasks is, the earlier it is tried.
func (d *document) detect(path string) shape {
	if staged := d.stagedSections(); staged.tasks != nil {
		if units := d.ownTasks(staged.tasks); len(units) > 0 {
			return shape{Eki, Sections, d.withStrays(units)}
		}
	}
	boxes := d.root.work(isBox)
	own, decided := d.ownFormat(), len(d.root.outermost(isDecisionsHeading)) > 0
	// "Task 1" and "Phase 1" are written to be done in order, and one label on one of them does not undo that.
	if len(own) > 0 && (own[0].name().word != "" || prefix(own[0].name().key) == "us") && (!decided || !slices.ContainsFunc(own, d.hasAfter)) {
		own = nil
	}
	headings := d.taskHeadings()
	dotted, isSpecKit := mostly(boxes, isDotted), mostly(boxes, specKitKey().MatchString)
	switch {
	case len(own) > 0 && slices.ContainsFunc(own, d.hasAfter):
		return shape{Eki, Sections, own}
	case len(headings) > 0 && (headings[0].isTitledTask() || !isSpecKit):
		return shape{Headings, Sections, headings}
	case isSpecKit:
		return sectionsOr(SpecKit, d.phases(boxes), boxes)
	case len(own) > 0 && (!dotted || decided):
		return shape{Eki, Sections, own}
	case len(boxes) > 0 && strings.Contains(path, "openspec/changes/"):
		return shape{OpenSpec, Whole, []*node{d.root}}
	}
	if phases := d.root.work(isPhase); len(phases) > 0 && (len(boxes) == 0 || holdMost(phases, boxes)) && !mostly(boxes, isWholeNumber) {
		return shape{Headings, Sections, phases}
	}
	switch {
	case dotted:
		return shape{OpenSpec, Whole, []*node{d.root}}
	case mostly(boxes, isWholeNumber):
		return shape{Kiro, Items, boxes}
	case len(boxes) == 0:
		boxes = d.listedTasks()
	}
	return shape{Checklist, Items, boxes}
}

func (n *node) isTitledTask() bool { return n.name().word == "task" }

func isPhase(n *node) bool { return n.isHeading() && n.name().word != "" }

func holdMost(sections, boxes []*node) bool {
	held := 0
	for _, section := range sections {
		held += len(section.work(isBox))
	}
	return 2*held > len(boxes)
}

func sectionsOr(format Format, sections, boxes []*node) shape {
	if len(sections) == 0 {
		return shape{format, Items, boxes}
	}
	return shape{format, Sections, sections}
}

// ownFormat finds the headings under "Tasks" or, without that, numbered headings that carry eki's labels.
func (d *document) ownFormat() []*node {
	var units []*node
	for _, section := range d.root.outermost(isTasksHeading) {
		if inner := section.outermost(isTasksHeading); len(inner) > 0 {
			section = inner[0]
		}
		units = append(units, d.ownTasks(section)...)
	}
	if len(units) > 0 {
		return d.withStrays(units)
	}
	numbered := d.root.work(func(n *node) bool { return n.isHeading() && n.name().key != "" && n.name().word == "" })
	if slices.ContainsFunc(numbered, d.hasFields) {
		return numbered
	}
	return nil
}

// withStrays adds the headings that carry on the numbering after a heading of the wrong level has ended "Tasks".
func (d *document) withStrays(units []*node) []*node {
	d.root.walk(func(n *node) bool {
		last := units[len(units)-1]
		if n.isHeading() && n.start >= last.end {
			if number, err := strconv.Atoi(last.name().key); err == nil && sameKey(n.name().key) == strconv.Itoa(number+1) {
				units = append(units, n)
			}
		}
		return n.isHeading()
	})
	return units
}

func (d *document) ownTasks(section *node) []*node {
	headings := section.work((*node).isHeading)
	if numbered := section.work(func(n *node) bool { return n.isHeading() && n.name().key != "" && !isGroup(n) }); len(numbered) > 0 {
		// A heading without a number is still a task if it has a task's labels.
		return section.work(func(n *node) bool {
			return n.isHeading() && !isGroup(n) && (n.name().key != "" || n.parent == numbered[0].parent && d.hasFields(n))
		})
	}
	// Plain headings over boxes sort a checklist, unless something else shows them to be tasks.
	if len(section.work(isBox)) > 0 && !d.hasOwnSigns(headings) {
		return nil
	}
	return headings
}

// isGroup spots a phase that holds task headings, and so is not a task itself.
func isGroup(n *node) bool {
	return isPhase(n) && !n.name().isTask() && slices.ContainsFunc(n.children, func(c *node) bool { return c.isHeading() && c.name().key != "" })
}

func (d *document) hasOwnSigns(units []*node) bool {
	return slices.ContainsFunc(units, d.hasFields) || len(d.root.outermost(isDecisionsHeading)) > 0
}

// hasFields says whether a heading has one of eki's labels, other than on a box below it.
func (d *document) hasFields(n *node) bool {
	return slices.ContainsFunc(d.labelsOf(n), func(l label) bool { return l.isField() && !isOnBox(l) })
}

func (d *document) hasAfter(n *node) bool {
	return slices.ContainsFunc(d.labelsOf(n), func(l label) bool { return l.kind == afterLabel && !isOnBox(l) })
}

// isOnBox spots a label indented under a box. One at the margin belongs to the heading, whatever Markdown says.
func isOnBox(l label) bool {
	return !l.atMargin && (isBox(l.within) || l.within.parent != nil && isBox(l.within.parent))
}

// taskHeadings finds headings such as "Task 3: ..." and "US-001: ...".
func (d *document) taskHeadings() []*node {
	isTask := func(n *node) bool { return n.isHeading() && (n.name().isTask() || isTaskPrefix(prefix(n.name().key))) }
	if tasks := d.root.work(func(n *node) bool { return n.isHeading() && n.isTitledTask() }); len(tasks) > 0 {
		return tasks
	}
	return d.root.work(isTask)
}

// phases finds the outermost headings that divide the boxes among them.
func (d *document) phases(boxes []*node) []*node {
	holds := map[*node]bool{}
	for _, b := range boxes {
		for n := range b.lineage() {
			holds[n] = true
		}
	}
	for top := d.root; ; {
		sections := slices.DeleteFunc(slices.Clone(top.children), func(n *node) bool { return !holds[n] })
		switch {
		case len(sections) == 0:
			return nil
		case slices.ContainsFunc(sections, func(n *node) bool { return !n.isHeading() }):
			if top == d.root {
				return nil
			}
			return []*node{top}
		case len(sections) > 1 || isPhase(sections[0]):
			return sections
		}
		top = sections[0]
	}
}

// listedTasks finds the entries of a list without boxes under a "Tasks" heading.
func (d *document) listedTasks() (items []*node) {
	for _, section := range d.root.outermost(func(n *node) bool { return isTasksHeading(n) || n.isTitled("todo", "to do") }) {
		items = append(items, section.work(func(n *node) bool {
			_, isLabel := parseLabel(n.text)
			return !n.isHeading() && n.text != "" && !isLabel
		})...)
	}
	return items
}

// at cuts the document at the level that the user chose.
func (s shape) at(d *document, level Level) shape {
	if level == Auto || level == s.level || len(s.units) == 0 {
		return s
	}
	var boxes []*node
	for _, unit := range s.units {
		if inner := unit.work(isBox); len(inner) > 0 && s.level != Items {
			boxes = append(boxes, inner...)
		} else {
			boxes = append(boxes, unit)
		}
	}
	switch level {
	case Whole:
		return shape{s.format, Whole, []*node{d.root}}
	case Sections:
		return sectionsOr(s.format, d.phases(boxes), boxes)
	case Subitems:
		return shape{s.format, Subitems, leaves(boxes)}
	}
	return shape{s.format, Items, boxes}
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
