package plan

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// cursorTodos reads a Cursor plan: the todos of its front matter or, in an older one, the boxes under its closing "To-dos".
func cursorTodos(p *page) cut {
	c := p.cut(Cursor, Items, nil)
	todos := p.matter.field("todos").parts
	for i, e := range readRecords(p.name, todos) {
		n := &node{span: span{e.At.Line - 1, e.At.Line}, body: e.At.Line, parent: p.root, text: e.Title, named: &name{key: e.Key, title: e.Title}}
		n.row = &row{status: e.WhyNot, after: e.after, done: cmp.Or(todos[i].field("content").text, e.Title)}
		c.units = append(c.units, n)
	}
	if len(c.units) == 0 && (strings.HasSuffix(p.name, ".plan.md") || cursorMark().MatchString(p.lines[0])) {
		c.units = workIn(p.titled(todoHeading), isBox)
	}
	return c.when(p.level != Sections || len(p.root.work(isNumbered)) == 0)
}

var cursorMark = pattern(`^<!-- [0-9a-f-]{36} [0-9a-f-]{36} -->`)

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// readJSON reads Taskmaster's tasks.json and Ralph's prd.json.
func readJSON(source Source, level Level) (*outline, error) {
	file := source.Files[0]
	text, err := decode(file.Name, file.Data)
	if err != nil {
		return nil, err
	}
	top, err := parseJSON(file.Name, text)
	if err != nil {
		return nil, err
	}
	o := &outline{Format: Taskmaster, Level: Items}
	top = o.chooseTag(top, source)
	list := top.field("userstories", "stories", "tasks", "features", "items")
	if len(top.parts) > 0 && top.parts[0].key == "" {
		list, top = top, value{}
	}
	records := list.parts
	if !slices.ContainsFunc(records, func(record value) bool { return titleOf(record) != "" }) {
		return nil, Place{File: file.Name}.errorf("there are no tasks in it that eki can read: it is neither Taskmaster's tasks.json nor Ralph's prd.json. " +
			"Copy it into a Markdown file, and `eki stage` has an agent write them")
	}
	if records[0].field("passes").key != "" || fold(list.key) == "userstories" {
		o.Format, records = Ralph, slices.SortedStableFunc(slices.Values(records), func(a, b value) int { return cmp.Compare(priorityOf(a), priorityOf(b)) })
	}
	o.Context = describe(top, list.key)
	for i, e := range readRecords(file.Name, records) {
		if err := o.addRecord(e, records[i].field("subtasks").parts, level); err != nil {
			return nil, err
		}
	}
	if level == Whole {
		o.merge(cmp.Or(top.field("project", "projectname", "name").text, source.Name()))
	}
	return o, nil
}

// chooseTag picks one of the lists that Taskmaster keeps side by side: the one in use, else master, else the first.
func (o *outline) chooseTag(top value, source Source) value {
	tags := slices.DeleteFunc(slices.Clone(top.parts), func(tag value) bool { return tag.key == "" || len(tag.field("tasks").parts) == 0 })
	if len(tags) == 0 || top.field("tasks", "userstories").key != "" {
		return top
	}
	named := func(name string) int { return slices.IndexFunc(tags, func(tag value) bool { return tag.key == name }) }
	at := named(source.Tag)
	if at < 0 {
		at = max(0, named("master"))
	}
	if len(tags) > 1 {
		o.note(Place{File: source.Files[0].Name}, "of its %d tags, only %q was read; eki follows the one that is in use in Taskmaster", len(tags), clip(tags[at].key, 60))
	}
	return tags[at]
}

// priorityOf is Ralph's order of work. A story without a number comes last.
func priorityOf(story value) float64 {
	if priority, err := strconv.ParseFloat(story.field("priority").text, 64); err == nil {
		return priority
	}
	return math.Inf(1)
}

func titleOf(record value) string {
	return cmp.Or(record.field("title").text, record.field("content", "name", "story").text, record.field("description").text, record.text)
}

// readRecords makes a task of each record. Once one of them has a field for dependencies, those without it have none.
func readRecords(file string, records []value) (entries []*entry) {
	isOrdered := slices.ContainsFunc(records, func(record value) bool { return slices.ContainsFunc(record.parts, isDependencies) })
	for _, record := range records {
		e := &entry{At: Place{file, record.line}, Key: clip(oneLine(record.field("id").text), 40), Title: tidyTitle(clip(titleOf(record), 400)), Done: describe(record, "")}
		switch status := record.field("status").text; {
		case record.field("passes", "completed", "done").text == "true":
			e.WhyNot = isDone
		case status == "blocked":
			e.WhyNot = isBlocked
		default:
			e.WhyNot = reasonFor(status)
		}
		if isOrdered {
			e.after = []reference{{Place: e.At, isComplete: true}}
		}
		for _, field := range record.parts {
			if !isDependencies(field) {
				continue
			}
			for _, id := range field.texts() {
				e.after = append(e.after, reference{Place: Place{file, field.line}, text: id, tentative: true})
			}
		}
		e.Title = cmp.Or(e.Title, oneLine("Task "+e.Key))
		entries = append(entries, e)
	}
	return entries
}

func isDependencies(field value) bool { return means(field.key, dependsLabel, afterLabel) }

// addRecord adds a task with its subtasks as steps or, at the lowest level, the subtasks in its place.
func (o *outline) addRecord(e *entry, subtasks []value, level Level) error {
	steps := readRecords(e.At.File, subtasks)
	isSplit := level == Subitems && len(steps) > 0
	finished := len(steps) > 0
	for _, step := range steps {
		step.Key = e.Key + "." + strings.TrimPrefix(step.Key, e.Key+".")
		for i, ref := range step.after {
			if _, err := strconv.Atoi(ref.text); err == nil { // a bare number is a sibling's
				step.after[i].text = e.Key + "." + ref.text
			}
			step.after[i].ofStep = !isSplit
		}
		finished = finished && (step.WhyNot == isDone || step.WhyNot == isCancelled)
		if isSplit {
			step.after, step.groups, step.WhyNot = append(step.after, e.after...), []string{sameKey(e.Key)}, cmp.Or(e.WhyNot, step.WhyNot)
			step.Done = strings.TrimSpace(step.Done + "\n\n" + partOf + e.Title + "\n\n" + e.Done)
			o.Level, o.entries = Subitems, append(o.entries, step)
			continue
		}
		e.steps, e.after = append(e.steps, step.Key), append(e.after, step.after...)
		if step.WhyNot == "" || isFinished(step.WhyNot) {
			e.Done += "\n\n" + step.asBox()
		} else if e.WhyNot == "" {
			o.skip(step.At, step.String(), step.WhyNot)
		}
	}
	if isSplit {
		return nil
	}
	if e.Done = strings.TrimSpace(e.Done); finished {
		e.WhyNot = cmp.Or(e.WhyNot, isDone)
	}
	return o.add(e)
}

func (e *entry) asBox() string {
	box := "- [ ] "
	if e.WhyNot != "" {
		box = "- [x] "
	}
	return strings.TrimSpace(box + oneLine(e.Key+" "+e.Title) + "\n\n  " + strings.ReplaceAll(e.Done, "\n", "\n  "))
}

// merge makes one task of them all.
func (o *outline) merge(title string) {
	whole := &entry{At: Place{File: o.entries[0].At.File}, Title: tidyTitle(title), WhyNot: isDone}
	var boxes []string
	for _, e := range o.entries {
		if e.WhyNot == "" {
			whole.WhyNot = ""
		}
		if e.WhyNot == "" || isFinished(e.WhyNot) {
			boxes = append(boxes, e.asBox())
		} else {
			o.skip(e.At, e.String(), e.WhyNot)
		}
	}
	whole.Done, o.entries, o.Level = strings.Join(boxes, "\n\n"), []*entry{whole}, Whole
}

// describe writes out a record for an agent. It leaves out what eki acts on, and the bookkeeping that changes as work goes on.
func describe(record value, except string) string {
	omitted := strings.Fields("id title status passes completed done priority subtasks parentid parenttaskid branchname meta metadata " +
		"created updated createdat updatedat completedat complexity recommendedsubtasks expansionprompt")
	var parts []string
	for _, field := range record.parts {
		text := flatten(field, "", 0)
		if text == "" || field.key == except || isDependencies(field) || slices.Contains(omitted, fold(field.key)) {
			continue
		}
		if !means(field.key, detailColumn) {
			gap := " "
			if field.text == "" {
				gap = "\n"
			}
			text = spaced(field.key) + ":" + gap + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n\n")
}

// flatten writes a value as text, and its parts as a list.
func flatten(v value, indent string, depth int) string {
	const deepest = 3
	lines := []string{v.text}
	for _, part := range v.parts {
		if text := ""; depth < deepest {
			if text = flatten(part, indent+"  ", depth+1); part.text == "" {
				text = "\n" + text
			}
			lines = append(lines, indent+"- "+strings.TrimPrefix(part.key+": ", ": ")+text)
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

var capital = pattern(`\B\p{Lu}`)

// spaced turns acceptanceCriteria into "acceptance criteria".
func spaced(key string) string { return strings.ToLower(capital().ReplaceAllString(key, " $0")) }
