package plan

import (
	"slices"
	"strings"
)

// shared is what a document says outside its tasks.
type shared struct {
	taken     []bool         // by line: part of a task, a field or the decisions
	above     map[*node]bool // the nodes that hold tasks
	decisions []*node
	fields    map[*node][]label // by the heading that they apply under
	check     string            // from a section of commands that every task must pass
}

func (s shared) take(lines span) {
	for line := lines.start; line < lines.end; line++ {
		s.taken[line] = true
	}
}

// inheritedBy lists the fields of the headings above n, and those for the whole plan.
func (s shared) inheritedBy(n *node) (labels []label) {
	for above := range n.parent.lineage() {
		labels = append(labels, s.fields[above]...)
	}
	return labels
}

// share sets the plan's decisions and context.
func (o *outline) share(d *document, units []*unit) shared {
	s := shared{taken: make([]bool, len(d.lines)), above: map[*node]bool{}, fields: map[*node][]label{}}
	if o.Format == Cursor && frontMatterEnd(d.lines) > 0 {
		s.take(span{0, frontMatterEnd(d.lines) + 1})
	}
	for _, u := range units {
		for _, n := range append([]*node{u.node}, u.folded...) {
			s.take(n.span)
		}
		for n := range u.node.parent.lineage() {
			s.above[n] = true
		}
	}
	s.decisions = d.root.outermost(func(n *node) bool {
		return isDecisionsHeading(n) && (o.Level == Whole || !slices.Contains(s.taken[n.start:n.end], true))
	})
	o.shareFields(d, s)
	var decisions []string
	for _, n := range s.decisions {
		decisions = append(decisions, d.text(span{n.body, n.end}, func(line int) bool { return !s.taken[line] || o.Level == Whole }))
		s.take(n.span)
	}
	o.Decisions = strings.TrimSpace(strings.Join(decisions, "\n\n"))
	s.check = d.validationCommands(s)
	if staged := d.stagedSections(); staged.tasks != nil {
		s.take(span{staged.start, staged.start + 1})
	}
	for _, t := range d.tables {
		if t.end > t.start+2 && s.taken[t.start+2] && s.taken[t.end-1] {
			s.take(t.span)
		}
	}
	d.dropEmptyHeadings(d.root, s)
	o.Context = d.text(d.root.span, func(line int) bool { return !s.taken[line] })
	if o.Format == Cursor {
		o.Context = strings.TrimSpace(d.matter.field("overview").text + "\n\n" + o.Context)
	}
	return s
}

// shareFields files each check and must-not outside the tasks under the heading that it applies to.
func (o *outline) shareFields(d *document, s shared) {
	const most, longest = 20, 4 << 10   // for one heading, as each is copied into every task below it
	ownFrom := d.stagedSections().start // what comes before was not written as a plan
	var fieldLines []span
	for _, l := range d.labelsOf(d.root) {
		if s.taken[l.start] || !l.isField() || l.start < ownFrom {
			continue
		}
		owner := l.within
		for !owner.isHeading() && owner != d.root && !s.above[owner] {
			owner = owner.parent
		}
		if isDecisionsHeading(owner) {
			owner = d.root
		}
		if l.kind == afterLabel || !s.above[owner] || len(s.fields[owner]) == most || len(l.value) > longest {
			o.note(d.place(l.start), "this label belongs to no task, so it is passed on as text only")
			continue
		}
		if s.fields[owner] = append(s.fields[owner], l); !l.inLine && !l.isTranslated {
			fieldLines = append(fieldLines, l.span)
		}
	}
	for _, lines := range fieldLines {
		s.take(lines)
	}
}

// validationCommands reads a section that lists the commands which every task must pass.
func (d *document) validationCommands(s shared) string {
	const most = 20
	sections := d.root.outermost(func(n *node) bool { return n.isTitled(commandsHeading) && !s.taken[n.start] })
	if len(sections) == 0 {
		return ""
	}
	var commands []string
	for _, item := range sections[0].children {
		if strings.HasPrefix(item.text, "`") && !item.isHeading() {
			commands = append(commands, item.text)
		}
	}
	for _, l := range d.literals {
		if l.within == sections[0] && !l.isComment && slices.Contains([]string{"", "sh", "bash", "shell"}, l.language) {
			commands = append(commands, "```\n"+d.inside(l))
		}
	}
	return joinValues(checkLabel, commands[:min(most, len(commands))])
}

func (d *document) inside(l literal) string { return strings.Join(d.lines[l.start:l.end], "\n") }

// dropEmptyHeadings takes out the headings that are left with nothing under them.
func (d *document) dropEmptyHeadings(parent *node, s shared) {
	for _, n := range parent.children {
		if !n.isHeading() || s.taken[n.start] {
			continue
		}
		d.dropEmptyHeadings(n, s)
		if (n.level > 1 || isTasksHeading(n)) && d.text(span{n.body, n.end}, func(line int) bool { return !s.taken[line] }) == "" {
			s.take(n.span)
		}
	}
}
