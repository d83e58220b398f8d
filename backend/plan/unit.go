package plan

import (
	"cmp"
	"slices"
	"strings"

	"eki/backend/slug"
)

// unit is a node of a Markdown file on its way to being a task.
type unit struct {
	doc    *document
	node   *node
	name   name
	line   string // its name as written, id and all
	labels []label
	folded []*node // checkpoints that became part of it
	skip   string
}

var checkpoint = pattern(`(?i)^{checkpoint}(?:$|[:：]|\s+[-–—(\d])`)

// outline writes out the tasks of a cut, and says what it left out.
func (c cut) outline(start outline) (*outline, error) {
	o := &outline{Format: c.format, Level: c.level, Notes: slices.Clone(start.Notes)}
	takeLetters(c.units)
	if c.format == Eki {
		if err := checkOwnKeys(c.document, c.units); err != nil {
			return nil, err
		}
	}
	units := c.gather(o)
	s := o.share(c.document, units)
	for i, u := range units {
		e := o.entryOf(u, s)
		e.follows = c.format == Checklist && i > 0 && isNextStep(units[i-1].node, u.node)
		if whole, isParent := strings.CutSuffix(e.Key, ".0"); isParent {
			e.aliases = append(e.aliases, whole)
		}
		if r := u.node.row; r != nil {
			e.Done, e.Check, e.after = r.done, cmp.Or(r.check, e.Check), r.after
		}
		if err := o.add(e); err != nil {
			return nil, err
		}
	}
	if (c.format == Table || c.format == Steps) && c.level == Items {
		o.addFiles(units, c.source.Beside)
	}
	if c.doubt != "" {
		o.doubt(c.place(c.units[0].start), "%s", c.doubt)
	}
	if c.level != Whole {
		o.listStrays(c, o.consult(c.index(s.taken)))
		o.listHeadings(c, s)
		o.listHidden(c)
		o.doubtHeadings(c)
		o.findOrder(c, s)
		o.readStatus(c)
	}
	return o, nil
}

// isNextStep spots two neighbouring boxes such as "Milestone 1" and "Milestone 2".
func isNextStep(before, n *node) bool {
	a, b := before.counted(), n.counted()
	return a.word == b.word && (means(a.word, phaseWord) || prefix(a.key) == "m" && prefix(b.key) == "m") && before.parent == n.parent && rises([]*node{before, n}) == 1
}

// gather makes units of the nodes, folding each checkpoint into the work that it checks.
func (c cut) gather(o *outline) (units []*unit) {
	var last *unit
	for _, n := range c.units[:min(len(c.units), 10*MaxTasks+1)] {
		u := &unit{doc: c.document, node: n, name: c.nameOf(n), line: n.line()}
		if n == c.root {
			u.name.title, u.line = c.title(c.source.Name())
		}
		if !isRow(n) {
			u.labels = c.labelsOf(n)
		}
		u.name.title, u.skip = tidyTitle(u.name.title), cmp.Or(c.whyNot, c.whySkipped(n, c.format))
		if u.name == (name{}) && c.text(span{n.body, n.end}, nil) == "" {
			u.skip = "empty"
		}
		if last != nil && c.format != Eki && !isRow(n) && checkpoint().MatchString(u.name.title) {
			last.folded = append(last.folded, n)
			o.skip(c.place(n.start), u.name.String(), "a checkpoint, made part of "+last.name.String())
			continue
		}
		if u.skip == "" || u.skip == isDone {
			last = u
		}
		units = append(units, u)
	}
	return units
}

// title is the document's own title if that says anything, and otherwise its name. It also gives the title as written.
func (d *document) title(fallback string) (title, line string) {
	if d.matter.field("id").text != "" {
		title = d.matter.field("title").text
	}
	if len(d.root.children) > 0 && d.root.children[0].level == 1 {
		first := d.root.children[0]
		if line = first.line(); !isTasksHeading(first) && slug.Of(first.name().title) != "" {
			title = first.name().title
		}
	}
	return cmp.Or(title, strings.ReplaceAll(fallback, "-", " ")), line
}

const partOf = "This is part of: "

// entryOf writes out a unit.
func (o *outline) entryOf(u *unit, shared shared) *entry {
	e := &entry{At: u.doc.place(u.node.start), Key: u.name.key, Title: u.name.title, WhyNot: u.skip, line: u.line}
	if _, words := cutBox(withoutComments(strings.TrimRight(e.Title, "# "))); words == "" { // nothing would be left of it in a heading
		e.Title = strings.TrimSpace("Task " + e.Key)
	}
	if o.Level != Whole {
		u.findNames(e)
		u.findReferences(e, o.Format == SpecKit && o.Level != Sections)
	}
	if e.WhyNot != "" {
		return e
	}
	labels := slices.Concat(shared.inheritedBy(u.node), u.labels)
	e.Check = cmp.Or(valueOf(u.labels, checkLabel), valueOf(labels, checkLabel), shared.check)
	if slices.ContainsFunc(u.labels, func(l label) bool { return l.kind == checkLabel && l.value != "" && isNone(l.value) }) {
		e.Check = valueOf(u.labels, checkLabel)
	}
	e.MustNot = oneLine(valueOf(labels, mustNotLabel))
	parts := []string{o.body(u, shared)}
	for _, n := range u.folded {
		parts = append(parts, "Before you finish, and without asking anyone:\n\n"+dedent(u.doc.text(n.span, nil)))
	}
	if above := u.node.parent; above != nil && !u.node.isHeading() && above.level != 1 && above.text != "" && !isTasksHeading(above) {
		parts = append(parts, partOf+tidyTitle(above.name().title))
	}
	e.Done = strings.TrimSpace(strings.Join(parts, "\n\n"))
	return e
}

// body is a unit's own text, without its fields and without the parts that are not to be done.
func (o *outline) body(u *unit, shared shared) string {
	dropped := make([]bool, u.node.end-u.node.start)
	drop := func(s span) {
		for line := max(s.start, u.node.start); line < min(s.end, u.node.end); line++ {
			dropped[line-u.node.start] = true
		}
	}
	for _, l := range u.labels {
		if !l.inLine && (l.isField() && !l.isTranslated || l.kind == statusLabel && !l.isOnBox()) {
			drop(l.span)
		}
	}
	if u.node == u.doc.root {
		for _, n := range shared.decisions {
			drop(n.span)
		}
	}
	u.node.walk(func(n *node) bool {
		if !isBox(n) {
			return true
		}
		why := n.marked(o.Format)
		if why != "" && why != isDone {
			drop(n.span)
			o.skip(u.doc.place(n.start), clip(plain(n.text), 80), why)
		}
		return why == ""
	})
	from := u.node.start
	if u.node.isHeading() {
		from = u.node.body
	}
	return dedent(u.doc.text(span{from, u.node.end}, func(line int) bool { return !dropped[line-u.node.start] }))
}

// findNames lists what else the plan may call a unit: by a checkpoint in it, by its phase, or by one of its steps.
func (u *unit) findNames(e *entry) {
	for _, n := range u.folded {
		e.aliases = append(e.aliases, n.name().key)
	}
	if u.name.word != "" {
		e.groups = append(e.groups, u.name.id())
	}
	for above := range u.node.parent.lineage() {
		if above.name().key != "" {
			e.groups = append(e.groups, above.name().id())
		}
	}
	u.node.walk(func(n *node) bool {
		if isStep(n) && !isWholeNumber(sameKey(n.name().key)) {
			e.steps = append(e.steps, n.name().key)
		} else if isPart(n) && !isWholeNumber(n.name().id()) {
			e.steps = append(e.steps, n.name().id())
		}
		return true
	})
}

func isStep(n *node) bool { return (isBox(n) || isRow(n) && n.row.isSure) && n.name().key != "" }

// inStep says whether n is, or lies in, a numbered box of the unit.
func (u *unit) inStep(n *node) bool {
	for ; n != nil && n != u.node; n = n.parent {
		if isStep(n) {
			return true
		}
	}
	return false
}

// findReferences lists the places in a unit that name other tasks.
func (u *unit) findReferences(e *entry, partial bool) {
	for _, l := range u.labels {
		ref := reference{Place: u.doc.place(l.start), text: l.value}
		switch {
		case l.kind == afterLabel || l.kind == dependsLabel:
			ref.strict, ref.tentative, ref.ofStep = l.kind == afterLabel, l.tentative, !l.atMargin && u.inStep(l.within) || l.kind == dependsLabel && u.node.isHeading() && l.partOf(u.node) != nil
			ref.isComplete = l.isYAML && (l.value == "" || isIDList(l.value))
			e.after = append(e.after, ref)
		case l.kind == blocksLabel && !u.inStep(l.within):
			e.blocks = append(e.blocks, ref)
		}
	}
	e.after = append(e.after, u.asides(u.node)...)
	u.node.walk(func(n *node) bool {
		if isStep(n) {
			e.after = append(e.after, u.asides(n)...)
		}
		return true
	})
	for i := range e.after {
		e.after[i].partial = partial
	}
	for line := u.node.start; line < u.node.end && u.skip == "" && !isRow(u.node) && len(e.mentions) < maxMentions; line++ {
		e.mentions = append(e.mentions, u.doc.mentionsIn(line)...)
	}
}

// asides finds remarks such as "(depends on T012)" in a node's first line.
func (u *unit) asides(n *node) (refs []reference) {
	ref := reference{Place: u.doc.place(n.start), ofStep: n != u.node}
	if m := findEdgeTail(n.name().title); m != nil {
		refs = append(refs, reference{Place: ref.Place, text: m[2] + m[4], tentative: true, ofStep: ref.ofStep})
	}
	if !strings.ContainsAny(n.text, "([（") {
		return refs
	}
	for _, m := range edgeAside().FindAllStringSubmatch(narrow(codeSpan().ReplaceAllString(n.text, "")), 4) {
		isOwn := strings.EqualFold(m[1], "after")
		ref.text, ref.strict, ref.tentative = m[3], isOwn && m[2] != "", !isOwn && means(m[1], afterLabel)
		if isProse := means(m[1], afterLabel) && !ref.strict && !strings.ContainsAny(m[3], "0123456789"); !isProse {
			refs = append(refs, ref)
		}
	}
	return refs
}
