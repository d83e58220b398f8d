package plan

import (
	"fmt"
	"slices"
	"strings"
)

// shared is what a document says outside its tasks.
type shared struct {
	taken     []bool // by line: part of a task, a field or the decisions
	decisions []*node
	fields    map[*node][]label // by the heading that they apply under
	check     string            // from a section of commands that every task must pass
}

func isDecisionsHeading(n *node) bool {
	return n.isTitled("decisions", "decisions made", "decisions already made", "key decisions", "design decisions")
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
func (r *reading) share(d *document) shared {
	s := shared{taken: make([]bool, len(d.lines)), fields: map[*node][]label{}}
	for _, u := range r.units {
		for _, n := range append([]*node{u.node}, u.folded...) {
			s.take(n.span)
		}
	}
	s.decisions = d.root.outermost(func(n *node) bool {
		return isDecisionsHeading(n) && (r.Level == Whole || !slices.Contains(s.taken[n.start:n.end], true))
	})
	r.shareFields(d, s)
	var decisions []string
	for _, n := range s.decisions {
		decisions = append(decisions, d.text(span{n.body, n.end}, func(line int) bool { return !s.taken[line] || r.Level == Whole }))
		s.take(n.span)
	}
	r.Decisions = strings.TrimSpace(strings.Join(decisions, "\n\n"))
	s.check = d.validationCommands(s)
	if staged := d.stagedSections(); staged.tasks != nil {
		s.take(span{staged.start, staged.start + 1})
	}
	d.dropEmptyHeadings(d.root, s)
	r.Context = d.text(d.root.span, func(line int) bool { return !s.taken[line] })
	return s
}

// shareFields files each check and must-not outside the tasks under the heading that it applies to.
func (r *reading) shareFields(d *document, s shared) {
	const most, longest = 20, 4 << 10   // for one heading, as each is copied into every task below it
	ownFrom := d.stagedSections().start // what comes before was not written as a plan
	above := map[*node]bool{}
	for _, u := range r.units {
		for n := range u.node.parent.lineage() {
			above[n] = true
		}
	}
	var fieldLines []span
	for _, l := range d.labelsOf(d.root) {
		if s.taken[l.start] || !l.isField() || l.start < ownFrom {
			continue
		}
		owner := l.within
		for !owner.isHeading() && owner != d.root && !above[owner] {
			owner = owner.parent
		}
		if isDecisionsHeading(owner) {
			owner = d.root
		}
		if l.kind == afterLabel || !above[owner] || len(s.fields[owner]) == most || len(l.value) > longest {
			r.note(d.place(l.start), "this label belongs to no task, so it is passed on as text only")
			continue
		}
		if s.fields[owner] = append(s.fields[owner], l); !l.inLine {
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
	sections := d.root.outermost(func(n *node) bool { return n.isTitled("validation commands", "quality gates") && !s.taken[n.start] })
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

// listLeftovers reports what looks like work but lies outside every task.
func (r *reading) listLeftovers(d *document, s shared) {
	keys := map[string]bool{}
	for _, u := range r.units {
		keys[sameKey(u.name.key)] = true
	}
	var sections []*node
	boxes := map[*node]int{}
	d.root.walk(func(n *node) bool {
		switch {
		case s.taken[n.start] && n.body > n.start:
			return false
		case isBox(n) && n.box.state != 'x' && r.Level != Subitems:
			if boxes[n.parent]++; boxes[n.parent] == 1 {
				sections = append(sections, n)
			}
		case n.isHeading() && n.parent == r.units[0].node.parent && isTasksHeading(n.parent):
			r.Skipped = append(r.Skipped, Skip{d.place(n.start), tidyTitle(n.text), "a heading with no number, passed on as context"})
			return false
		}
		return !isBox(n)
	})
	for _, first := range sections {
		what := fmt.Sprintf("%d boxes", boxes[first.parent])
		if boxes[first.parent] == 1 {
			what = tidyTitle(plain(first.text))
		}
		why := "outside every task"
		if isNotWork(first.parent) {
			why = "under " + tidyTitle(first.parent.text) + ", which lists no work"
		}
		r.Skipped = append(r.Skipped, Skip{d.place(first.start), what, why + "; passed on as context"})
	}
	for _, l := range d.literals {
		if line, found := d.hiddenTask(l, keys); found && r.Level == Sections {
			r.Skipped = append(r.Skipped, Skip{d.place(line), tidyTitle(strings.TrimLeft(d.lines[line], "# ")), "inside a code fence or comment"})
		}
	}
}

// hiddenTask finds a numbered heading, other than those known, in text that is not searched for tasks.
func (d *document) hiddenTask(l literal, known map[string]bool) (int, bool) {
	for line := l.start; line < l.end; line++ {
		if title, found := strings.CutPrefix(d.lines[line], "##"); found {
			if key := cutName(strings.TrimLeft(title, "# "), true).key; key != "" && !known[sameKey(key)] {
				return line, true
			}
		}
	}
	return 0, false
}

// checkNothingHidden refuses a fence or comment that is never closed and so swallows tasks.
func (d *document) checkNothingHidden() error {
	last, open := d.leftOpen()
	if !open {
		return nil
	}
	_, hides := d.hiddenTask(last, nil)
	if !hides && !strings.Contains(d.inside(last), "- [ ]") {
		return nil
	}
	if last.isComment {
		return d.place(last.start).errorf("this comment is never closed and hides the tasks after it; end it with -->")
	}
	return d.place(last.start - 1).errorf("this code fence is never closed and hides the tasks after it; close it")
}
