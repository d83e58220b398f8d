package plan

import (
	"fmt"
	"slices"
	"strings"
)

// doubt says that the cut or the order may not be the author's, and how to choose another.
func (o *outline) doubt(at Place, format string, args ...any) {
	const most = 3
	if len(o.Doubts) < most {
		o.Doubts = append(o.Doubts, at.String()+": "+fmt.Sprintf(format, args...))
	}
}

// index lists the boxes and rows that are not taken, any of which may give the status or the order of a task.
func (d *document) index(taken []bool) (index []listing) {
	d.root.walk(func(n *node) bool {
		switch {
		case taken != nil && taken[n.start] && n.body > n.start:
			return false
		case isRow(n):
			if l := n.row.listing; n.row.hasStatus {
				index = append(index, l)
			}
		case isBox(n):
			l := listing{name: n.name(), node: n, status: n.marked(Checklist), link: linkIn(n.text)}
			if l.key == "" {
				l.name = n.counted()
			}
			index = append(index, l)
		}
		return !isBox(n)
	})
	return index
}

// listStrays reports the open boxes and rows that lie outside every task, and name none.
func (o *outline) listStrays(c cut, strays []*node) {
	count := map[*node]int{}
	strays = slices.DeleteFunc(strays, func(n *node) bool {
		isOpen := isBox(n) && n.box.state != 'x' && c.level != Subitems || isRow(n) && n.row.isSure && n.row.status == ""
		if isOpen {
			count[n.parent]++
		}
		return !isOpen || count[n.parent] > 1
	})
	for _, first := range strays {
		what, why := tidyTitle(plain(first.text)), "outside every task"
		if n := count[first.parent]; n > 1 && isRow(first) {
			what = fmt.Sprintf("%d rows", n)
		} else if n > 1 {
			what = fmt.Sprintf("%d boxes", n)
		}
		if isNotWork(first.parent) {
			why = "under " + tidyTitle(first.parent.text) + ", which lists no work"
		} else if c.format != Eki && c.format != Cursor && c.format != Story && len(o.Doubts) == 0 {
			o.doubt(c.place(first.start), "this looks like work, but lies outside every task; `--level plan` makes one task of the whole file")
		}
		o.skip(c.place(first.start), what, why+"; passed on as context")
	}
}

// listHidden reports the numbered headings inside fences and comments.
func (o *outline) listHidden(c cut) {
	keys := map[string]bool{}
	for _, e := range o.entries {
		keys[sameKey(e.Key)] = true
	}
	for _, l := range c.literals {
		if line, found := c.hiddenTask(l, keys); found && c.level == Sections {
			o.skip(c.place(line), tidyTitle(strings.TrimLeft(c.lines[line], "# ")), "inside a code fence or comment")
		}
	}
}

// doubtHeadings points out headings that are not one run, and a single one that holds a whole plan.
func (o *outline) doubtHeadings(c cut) {
	differs := func(of func(*node) any) bool {
		return slices.ContainsFunc(c.units, func(n *node) bool { return of(n) != of(c.units[0]) })
	}
	isMixed := differs(func(n *node) any { return fold(n.name().word) })
	if c.format == Headings && len(countOf(c.units[0])) > 0 && (isMixed || !differs(func(n *node) any { return n.parent }) && rises(c.units) < len(c.units)-1) {
		o.doubt(c.place(c.units[0].start), "these headings do not count up as one run, and the order of the file was kept; after: lines state another, and `--level plan` makes one task of them all")
	}
	if only := c.units[0]; len(c.units) == 1 && c.format == Headings && o.entries[0].WhyNot == "" && len(only.work(isBox))+len(only.work(isNumbered)) > 1 {
		o.doubt(c.place(only.start), "all that is under this heading was taken for one task; `--level item` makes a task of each box or step in it")
	}
}

// listHeadings reports the headings that stand beside the tasks, or beside their phases, and hold none.
func (o *outline) listHeadings(c cut, s shared) {
	first := c.units[0]
	c.root.walk(func(n *node) bool {
		switch {
		case !n.isHeading() || s.taken[n.start]:
			return false
		case s.above[n]:
		case n.parent == first.parent && isTasksHeading(n.parent):
			o.skip(c.place(n.start), tidyTitle(n.text), "a heading with no number, passed on as context")
			return false
		case isPhase(n) && isPhase(first.parent) && n.name().word == first.parent.name().word && c.whySkipped(n, c.format) == "" && c.format != Cursor:
			o.skip(c.place(n.start), tidyTitle(n.text), "holds no task; passed on as context")
			o.doubt(c.place(n.start), "the tasks were taken from the headings beside this one, which has none; `--level plan` makes one task of the whole file")
			return false
		}
		return true
	})
}

// findOrder collects what the document says about the order outside its tasks.
func (o *outline) findOrder(c cut, s shared) {
	for _, l := range c.literals {
		isWaves := l.language == "json" && c.format == Kiro && strings.Contains(c.inside(l), `"waves"`)
		if (isWaves || l.language == "mermaid" && isAboutOrder(l.within)) && c.stagedSections().tasks == nil {
			o.drawings = append(o.drawings, drawing{c.place(l.start - 1), isWaves, c.lines[l.start:l.end]})
		}
	}
	for _, n := range c.root.outermost(isAboutOrder) {
		if !s.taken[n.start] {
			o.unread = append(o.unread, c.place(n.start))
		}
	}
	outside := slices.DeleteFunc(slices.Clone(c.labelsOf(c.root)), func(l label) bool { return s.taken[l.start] || !s.above[l.section()] && c.format != Story })
	for _, l := range outside {
		if l.kind == dependsLabel && !isNone(l.value) && !saysNone(l.value) && (mentionedID().MatchString(l.value) || c.format == Story && isIDList(l.value)) {
			o.note(c.place(l.start), "this depends on %q, and no task waits for that; see that it is done first", clip(oneLine(l.value), 120))
		}
	}
}

// readStatus skips a plan that says it is done, unless its tasks say for themselves which of them are.
func (o *outline) readStatus(c cut) {
	status := strings.TrimRight(statusOf(c.labelsIn(span{0, c.units[0].start}), c.root), "0123456789-:()TZ .")
	if c.format != Eki && means(status, doneMark, doneStatus) && !slices.ContainsFunc(o.entries, func(e *entry) bool { return e.WhyNot == isDone }) {
		for _, e := range o.entries {
			e.WhyNot = isDone
		}
		o.note(Place{File: c.name}, "its status is %q, so none of its tasks is run; change that line if there is work left", clip(status, 40))
	}
}

var orderWord = pattern(`(?i){order}`)

func isAboutOrder(n *node) bool { return n.isHeading() && orderWord().MatchString(n.name().title) }

const maxMentions = 200 // each costs a walk through the graph

var (
	mayMention = pattern(`(?i)after|depend|blocked|need|require|follow|once|[^\x00-\x7f]|\bnach\b|\btras\b|depois|requer|requiere|bloque`)
	mention    = pattern(`(?i)(?:^|[^a-z])(?:{after}|{depends}|depend on|need|require|follow|once)[\s:*]*?(?: d[aeo]| l[ae])?` +
		`( ?(?:{task}|{phase})s? ?#?[\w.-]+|[ *]#?[a-z]{0,8}-?\d[\w.-]*(?:$|[,;)]| and | is ))`)
)

// mentionsIn finds an order that is stated where no label is.
func (d *document) mentionsIn(line int) (refs []reference) {
	text := clip(d.lines[line], 1000)
	if !strings.ContainsAny(text, "0123456789") || len(d.labelsIn(span{line, line + 1})) > 0 || !mayMention().MatchString(text) {
		return nil
	}
	for _, m := range mention().FindAllStringSubmatch(text, 4) {
		refs = append(refs, reference{Place: d.place(line), text: strings.TrimSuffix(strings.TrimSuffix(m[1], " and "), " is ")})
	}
	return refs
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
	switch _, hides := d.hiddenTask(last, nil); {
	case !hides && !strings.Contains(d.inside(last), "- [ ]"):
		return nil
	case last.isComment:
		return d.place(last.start).errorf("this comment is never closed and hides the tasks after it; end it with -->")
	}
	return d.place(last.start - 1).errorf("this code fence is never closed and hides the tasks after it; close it")
}
