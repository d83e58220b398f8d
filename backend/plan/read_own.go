package plan

import (
	"slices"
	"strconv"
)

// stagedTasks reads what eki stage wrote, whatever else the document holds.
func stagedTasks(p *page) cut {
	if staged := p.stagedSections(); staged.tasks != nil {
		return p.cut(Eki, Sections, p.withStrays(p.ownTasks(staged.tasks)))
	}
	return cut{}
}

// anyOwnFormat finds the headings under "Tasks" or, without that, numbered headings that carry eki's labels.
func anyOwnFormat(p *page) cut {
	var units []*node
	for _, section := range p.titled(tasksHeading) {
		if inner := section.outermost(isTasksHeading); len(inner) > 0 {
			section = inner[0]
		}
		units = append(units, p.ownTasks(section)...)
	}
	if len(units) > 0 {
		return p.cut(Eki, Sections, p.withStrays(units))
	}
	units = p.root.work(func(n *node) bool { return isNumbered(n) && !isPhase(n) })
	return p.cut(Eki, Sections, units).when(slices.ContainsFunc(units, p.hasFields))
}

// ownWithOrder is eki's format where an after: line leaves no doubt of it.
// "Task 1" and "Phase 1" are written to be done in order, and one label on one of them does not undo that.
func ownWithOrder(p *page) cut {
	c := anyOwnFormat(p)
	return c.when(slices.ContainsFunc(c.units, p.hasAfter) && (p.isDecided() || !countsSteps(c.units)))
}

func ownFormat(p *page) cut {
	c := anyOwnFormat(p)
	isStaged := len(workIn(p.root.work(isPhase), isTasksHeading)) > 1 // each phase has a list of its own
	return c.when(len(c.units) > 0 && !countsSteps(c.units) && !isStaged && (p.isDecided() || !mostly(p.boxes, isDotted)))
}

func countsSteps(units []*node) bool {
	return isPhase(units[0]) || prefix(units[0].name().key) == "us" || units[0].counted().word != "" && len(countedRun(units)) == len(units)
}

func (d *document) isDecided() bool { return len(d.titled(decidedHeading)) > 0 }

// withStrays adds the headings that carry on the numbering after a heading of the wrong level has ended "Tasks".
func (d *document) withStrays(units []*node) []*node {
	d.root.walk(func(n *node) bool {
		if last := len(units) - 1; last >= 0 && n.isHeading() && n.start >= units[last].end {
			if number, err := strconv.Atoi(units[last].name().key); err == nil && sameKey(n.name().key) == strconv.Itoa(number+1) {
				units = append(units, n)
			}
		}
		return n.isHeading()
	})
	return units
}

func (d *document) ownTasks(section *node) []*node {
	if numbered := section.work(func(n *node) bool { return isNumbered(n) && !isGroup(n) }); len(numbered) > 0 {
		// A heading without a number is still a task if it has a task's labels.
		return section.work(func(n *node) bool {
			return n.isHeading() && !isGroup(n) && (isNumbered(n) || n.parent == numbered[0].parent && d.hasFields(n))
		})
	}
	// Plain headings over boxes or tables sort a list, unless something else shows them to be tasks.
	headings := section.work((*node).isHeading)
	isList := len(section.work(func(n *node) bool { return isBox(n) || isRow(n) && n.row.isSure })) > 0
	if isList && !slices.ContainsFunc(headings, d.hasFields) && !d.isDecided() {
		return nil
	}
	return headings
}

// isGroup spots a phase that holds task headings, and so is not a task itself.
func isGroup(n *node) bool {
	return isPhase(n) && !n.name().isTask() && slices.ContainsFunc(n.children, isNumbered)
}

// hasFields says whether a heading has one of eki's labels, other than on a box below it.
func (d *document) hasFields(n *node) bool {
	return slices.ContainsFunc(d.labelsOf(n), func(l label) bool { return l.isField() && !l.isOnBox() })
}

func (d *document) hasAfter(n *node) bool {
	return slices.ContainsFunc(d.labelsOf(n), func(l label) bool { return l.kind == afterLabel && !l.isOnBox() })
}

// checkOwnKeys refuses an id that is used twice in one list.
func checkOwnKeys(d *document, units []*node) error {
	seen := map[string]*node{}
	for _, n := range units {
		key := sameKey(n.name().key)
		if first := seen[key]; first != nil && key != "" && first.parent == n.parent {
			return d.place(n.start).errorf("the id %s is already used on line %d; give each task its own", n.name().key, first.start+1)
		}
		seen[key] = n
	}
	return nil
}
