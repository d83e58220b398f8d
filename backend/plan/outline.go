package plan

import (
	"fmt"
	"slices"
)

// outline is what every reader produces: tasks, and what the plan says of their order. The graph is made from it alone.
type outline struct {
	Plan     // without its Tasks
	entries  []*entry
	drawings []drawing
	unread   []Place // sections about the order, from which none was taken
}

// entry is a task whose dependencies are still names.
type entry struct {
	Task
	aliases  []string // further names that other tasks may call it by
	groups   []string // the ids of the phases that it is, or is part of
	steps    []string // the ids of the steps inside it
	after    []reference
	blocks   []reference
	mentions []reference // an order stated in prose, which makes no edge
	follows  bool        // it is the next of a run of steps in a list that has no other order
	isStuck  bool        // it needs a task that no agent will do
}

func (e *entry) String() string { return clip(oneLine(e.Key+" "+e.Title), 80) }

// reference is a label, cell, field or aside that names tasks.
type reference struct {
	Place
	text       string
	strict     bool // everything in it must name a task
	tentative  bool // it may be prose, or name a task that is kept elsewhere
	ofStep     bool // it is about a step inside the task
	isComplete bool // it is a field, so the task needs nothing else in this plan
	partial    bool // it leaves out what the task needs from those before it
}

// chained says whether a task that names no others follows the one before it.
func (o *outline) chained() bool {
	return o.Format != Checklist && (o.Format != Eki || o.Level != Sections)
}

func (o *outline) note(at Place, format string, args ...any) {
	const most = 50
	if len(o.Notes) < most {
		o.Notes = append(o.Notes, at.String()+": "+fmt.Sprintf(format, args...))
	}
}

func (o *outline) skip(at Place, what, why string) {
	o.Skipped = append(o.Skipped, Skip{at, what, why})
}

// add takes one more task, within the limits. Finished ones pile up in an old backlog, so theirs is looser.
func (o *outline) add(e *entry) error {
	if o.entries = append(o.entries, e); len(o.entries) > 10*MaxTasks {
		return o.checkCount()
	}
	return nil
}

func (o *outline) checkCount() error {
	open := 0
	for i, e := range o.entries {
		if e.WhyNot == "" {
			open++
		}
		if open > MaxTasks || i == 10*MaxTasks {
			return e.At.errorf("a plan may have at most 1,000 tasks to do, and 10,000 in all; split it, or group them with --level")
		}
	}
	return nil
}

// consult applies an index: the rows and boxes outside the tasks that give their status and order.
// A task is finished if all that name it say so. It returns the nodes that named no task.
func (o *outline) consult(index []listing) (unused []*node) {
	names := newDirectory(o.entries)
	status := map[*entry]string{}
	for _, l := range index {
		t := names.listedAs(l)
		if t == nil {
			unused = append(unused, l.node)
			continue
		}
		e := o.entries[t.entries[0]]
		if earlier, seen := status[e]; seen && earlier != l.status {
			l.status = ""
		}
		status[e], e.after = l.status, append(e.after, l.after...)
		if len(l.after) > 0 {
			e.aliases = append(e.aliases, l.key, l.id())
		}
	}
	for e, why := range status {
		if e.WhyNot == "" {
			e.WhyNot = why
		}
	}
	return unused
}

// listing is a line of an index.
type listing struct {
	name
	node   *node
	status string
	after  []reference
	link   string // the file that it points to
	isSure bool   // its number is a task's, and not that of a risk or a question
}

// listedAs finds the one task that a line of an index stands for.
func (d directory) listedAs(l listing) *target {
	found := []*target{d.keys[sameKey(l.link)], d.keys[l.id()], d.titles[sameTitle(l.title)]}
	if l.word == "" && prefix(l.key) == "" && !l.isSure {
		found[1] = nil
	} else if l.word == "" || l.isTask() {
		found = append(found, d.keys[sameKey(l.key)])
	}
	if at := slices.IndexFunc(found, func(t *target) bool { return t != nil && len(t.entries) == 1 && !t.inner }); at >= 0 {
		return found[at]
	}
	return nil
}

// keeps says whether most of these titles are among the outline's, or most of its open tasks among them.
func (o *outline) keeps(titles []string) bool {
	stored, kept, open := map[string]bool{}, 0, 0
	for _, title := range titles {
		stored[sameTitle(title)] = title != ""
	}
	for _, e := range o.entries {
		isKept := stored[sameTitle(e.Title)] || stored[sameTitle(e.line)]
		if isKept {
			kept++
		}
		if isKept || e.WhyNot == "" {
			open++
		}
	}
	return 2*kept > min(len(titles), open)
}
