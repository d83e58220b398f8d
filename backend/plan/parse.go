package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"eki/backend/slug"
)

// unit is a task while it is being read.
type unit struct {
	doc     *document
	node    *node
	name    name
	aliases []string // further names that other tasks may call it by
	labels  []label
	folded  []*node // checkpoints that became part of it
	skip    string
}

func (u *unit) place() Place { return u.doc.place(u.node.start) }

func (u *unit) String() string { return clip(strings.TrimSpace(u.name.key+" "+u.name.title), 80) }

// reading is a plan while it is being read.
type reading struct {
	Plan
	units   []*unit
	chained bool
}

func (r *reading) note(at Place, format string, args ...any) {
	const most = 50
	if len(r.Notes) < most {
		r.Notes = append(r.Notes, at.String()+": "+fmt.Sprintf(format, args...))
	}
}

// Parse finds the tasks of a plan. Having none is an error; having none left to do is not.
func Parse(source Source, level Level) (Plan, error) {
	if !slices.Contains([]Level{Auto, Whole, Sections, Items, Subitems}, level) {
		return Plan{}, fmt.Errorf("there is no level %q; use %s, %s, %s, %s or %s", level, Auto, Whole, Sections, Items, Subitems)
	}
	size := 0
	for _, file := range source.Files {
		size += len(file.Data)
	}
	if size > MaxBytes {
		return Plan{}, tooLarge(source.Path)
	}
	r := &reading{}
	read := r.readFile
	if source.IsFolder {
		read = r.readFolder
	}
	if err := read(source, level); err != nil {
		return Plan{}, err
	}
	if err := r.link(); err != nil {
		return Plan{}, err
	}
	for i, u := range r.units {
		if why := r.Tasks[i].WhyNot; why != "" {
			r.Skipped = append(r.Skipped, Skip{u.place(), u.String(), why})
		}
	}
	slices.SortStableFunc(r.Skipped, func(a, b Skip) int { return cmp.Or(cmp.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line) })
	return r.Plan, nil
}

func tooLarge(path string) error {
	return Place{File: path}.errorf("a plan may be at most %d MiB; split it", MaxBytes>>20)
}

func tooMany(at Place) error {
	return at.errorf("a plan may have at most 1,000 tasks; split it, or group them with --level")
}

func (r *reading) readFile(source Source, level Level) error {
	d, err := readDocument(source.Files[0].Name, source.Files[0].Data)
	if err != nil {
		return err
	}
	if err := d.checkNothingHidden(); err != nil {
		return err
	}
	found := d.detect(source.Path)
	if found.format == Checklist {
		if bold, err := d.withBoldHeadings(); err == nil && bold != d && bold.detect(source.Path).level == Sections {
			d, found = bold, bold.detect(source.Path)
		}
	}
	if found = found.at(d, level); len(found.units) == 0 {
		return Place{File: d.name}.errorf("there are no tasks in it. Add headings such as \"### 1. Title\" under \"## Tasks\", " +
			"or \"- [ ]\" items, or have them written with eki stage")
	}
	r.Format, r.Level, r.chained = found.format, found.level, found.chained()
	if err := r.gather(d, found.units); err != nil {
		return err
	}
	if r.Level == Whole {
		r.units[0].name = name{title: d.title(source.Name())}
	}
	shared := r.share(d)
	for _, u := range r.units {
		r.Tasks = append(r.Tasks, r.task(u, shared))
	}
	r.listLeftovers(d, shared)
	return nil
}

// gather makes units of the nodes, folding each checkpoint into the work that it checks.
func (r *reading) gather(d *document, nodes []*node) error {
	var last *unit
	open := 0
	takeLetters(nodes)
	for _, n := range nodes {
		u := &unit{doc: d, node: n, name: n.name(), labels: d.labelsOf(n)}
		u.name.title = tidyTitle(u.name.title)
		u.skip = u.whySkipped(r.Format)
		if u.name == (name{}) && n != d.root && d.text(span{n.body, n.end}, func(int) bool { return true }) == "" {
			u.skip = "empty"
		}
		if last != nil && r.Format != Eki && checkpoint().MatchString(u.name.title) {
			last.folded, last.aliases = append(last.folded, n), append(last.aliases, u.name.key)
			r.Skipped = append(r.Skipped, Skip{u.place(), u.String(), "a checkpoint, made part of " + last.String()})
			continue
		}
		if u.skip == "" || u.skip == isDone {
			last = u
		}
		if u.skip == "" {
			open++
		}
		// Finished items pile up in an old backlog, so they have a looser limit of their own.
		if r.units = append(r.units, u); open > MaxTasks || len(r.units) > 10*MaxTasks {
			return tooMany(u.place())
		}
	}
	return nil
}

// title is the document's first heading if that says anything, and otherwise its name.
func (d *document) title(fallback string) string {
	if len(d.root.children) > 0 {
		first := d.root.children[0]
		title := tidyTitle(first.name().title)
		if first.level == 1 && !isTasksHeading(first) && title != "" && (slug.Of(title) != "" || fallback == "") {
			return title
		}
	}
	return strings.ReplaceAll(fallback, "-", " ")
}

// task writes out a unit. Its edges come later.
func (r *reading) task(u *unit, shared shared) Task {
	t := Task{At: u.place(), Key: u.name.key, Title: u.name.title, WhyNot: u.skip}
	if _, words := cutBox(withoutComments(strings.TrimRight(t.Title, "# "))); words == "" { // nothing would be left of it in a heading
		t.Title = strings.TrimSpace("Task " + t.Key)
	}
	if t.WhyNot != "" {
		return t
	}
	labels := slices.Concat(shared.inheritedBy(u.node), u.labels)
	t.Check = cmp.Or(valueOf(u.labels, checkLabel), valueOf(labels, checkLabel), shared.check)
	if slices.ContainsFunc(u.labels, func(l label) bool { return l.kind == checkLabel && l.value != "" && isNone(l.value) }) {
		t.Check = valueOf(u.labels, checkLabel)
	}
	t.MustNot = oneLine(valueOf(labels, mustNotLabel))
	parts := []string{r.body(u, shared)}
	for _, n := range u.folded {
		parts = append(parts, "Before you finish, and without asking anyone:\n\n"+dedent(u.doc.text(n.span, func(int) bool { return true })))
	}
	if above := u.node.parent; above != nil && !u.node.isHeading() && above.level != 1 && above.text != "" && !isTasksHeading(above) {
		parts = append(parts, "This is part of: "+tidyTitle(above.name().title))
	}
	t.Done = strings.TrimSpace(strings.Join(parts, "\n\n"))
	return t
}

// body is a unit's own text, without its fields and without the parts that are not to be done.
func (r *reading) body(u *unit, shared shared) string {
	dropped := make([]bool, u.node.end-u.node.start)
	drop := func(s span) {
		for line := max(s.start, u.node.start); line < min(s.end, u.node.end); line++ {
			dropped[line-u.node.start] = true
		}
	}
	for _, l := range u.labels {
		if !l.inLine && (l.isField() || l.kind == statusLabel && !isOnBox(l)) {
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
		why := n.marked(r.Format)
		if why != "" && why != isDone {
			drop(n.span)
			r.Skipped = append(r.Skipped, Skip{u.doc.place(n.start), clip(plain(n.text), 80), why})
		}
		return why == ""
	})
	from := u.node.start
	if u.node.isHeading() {
		from = u.node.body
	}
	return dedent(u.doc.text(span{from, u.node.end}, func(line int) bool { return !dropped[line-u.node.start] }))
}
