package plan

import (
	"slices"
	"strings"
)

var specKitKey = pattern(`^[Tt]\d{3,}[a-z]?$`)

func (p *page) isSpecKit() bool { return mostly(p.boxes, specKitKey().MatchString) }

// specKit reads boxes such as "T012", and makes a task of each phase.
func specKit(p *page) cut { return p.cut(SpecKit, Items, p.boxes).when(p.isSpecKit()).bySection() }

// openSpec reads boxes such as "1.1", which are the parts of one change.
func openSpec(p *page) cut {
	return p.cut(OpenSpec, Whole, []*node{p.root}).when(mostly(p.boxes, isDotted))
}

func openSpecFolder(p *page) cut {
	return p.cut(OpenSpec, Whole, []*node{p.root}).when(len(p.boxes) > 0 && strings.Contains(p.source.Path, "openspec/changes/"))
}

// kiro reads boxes such as "1.", with their sub-tasks inside.
func kiro(p *page) cut { return p.cut(Kiro, Items, p.boxes).when(mostly(p.boxes, isWholeNumber)) }

// parentBoxes reads boxes such as "1.0", whose sub-tasks are 1.1 and so on.
func parentBoxes(p *page) cut {
	return p.cut(Steps, Items, p.boxes).when(mostly(p.boxes, func(key string) bool { return strings.HasSuffix(key, ".0") }))
}

// phaseItems reads entries such as "- Phase 1", each with its boxes inside.
func phaseItems(p *page) cut {
	items := p.root.work(func(n *node) bool { return isListed(n) && !isBox(n) && n.name().word != "" && len(n.work(isBox)) > 0 })
	return p.cut(Steps, Items, items).when(len(items) > 1 && 2*len(workIn(items, isBox)) > len(p.boxes))
}

// bmadStory reads the steps of one story: what stands under "Tasks / Subtasks", and what its review asked for.
func bmadStory(p *page) cut {
	sections := p.root.outermost(func(n *node) bool { return n.isHeading() && opensWith(n.name().title, storyHeading) != "" })
	if titles := p.root.work(isPhase); len(sections) == 0 && len(titles) == 1 && titles[0].name().isTask() && isDotted(titles[0].name().key) {
		sections = titles[0].outermost(isTasksHeading)
	}
	if len(sections) != 1 {
		return cut{}
	}
	sections = p.root.outermost(func(n *node) bool {
		return n == sections[0] || n.isHeading() && strings.HasPrefix(fold(n.text), "reviewfollowups")
	})
	c := p.cut(Story, Items, workIn(sections, func(n *node) bool { return isBox(n) || isNumbered(n) && !isGroup(n) }))
	if len(c.units) == 0 {
		c.units = workIn(sections, isListed)
	}
	// A story in review may have been sent back with more to do.
	if why := reasonFor(statusOf(p.labelsIn(span{0, sections[0].start}), p.root)); why != isInReview {
		c.whyNot = why
	}
	return c
}

// execPlan reads a Codex ExecPlan. Its Progress list says what is done, so the milestones are the tasks only if that list follows them.
func execPlan(p *page) cut {
	progress := p.root.outermost(func(n *node) bool {
		return n.isHeading() && !isPhase(n) && opensWith(n.name().title, progressHeading) != ""
	})
	if len(progress) == 0 || len(p.titled(execPlanHeading)) == 0 {
		return cut{}
	}
	boxes := progress[0].work(isBox)
	c := p.cut(ExecPlan, Sections, runIn(progress[0]))
	if c.counted = true; len(c.units) > 0 || len(boxes) == 0 {
		return c
	}
	// A milestone that was added later often stands out of place.
	run := runIn(p.root)
	run = slices.DeleteFunc(slices.Clone(run), func(n *node) bool { return n.name().word != run[0].name().word })
	c.units = slices.SortedStableFunc(slices.Values(run), func(a, b *node) int { return slices.Compare(countOf(a), countOf(b)) })
	open := map[string]bool{}
	for _, milestone := range c.units {
		open[c.nameOf(milestone).id()] = true
	}
	isBegun, isFollowed := false, false
	for _, b := range boxes {
		_, names := open[c.nameOf(b).id()]
		isBegun, isFollowed = isBegun || b.box.state == 'x', isFollowed || names && b.box.state != 'x'
	}
	if len(c.units) > 0 && (isFollowed || !isBegun || p.level == Sections) {
		return c
	}
	list := p.cut(ExecPlan, Items, boxes)
	for _, b := range boxes {
		delete(open, c.nameOf(b).id())
	}
	if len(open) > 0 {
		return list.unsure("the Progress list does not follow the milestones, so its boxes were taken for the tasks; `--level section` takes the milestones")
	}
	return list
}

// checklist reads any other boxes or, without any, the entries of a list under "Tasks".
func checklist(p *page) cut {
	c := p.cut(Checklist, Items, p.boxes)
	if len(c.units) == 0 {
		c.units = workIn(p.titled(tasksHeading, todoHeading), isListed)
	}
	open := slices.DeleteFunc(slices.Clone(c.units), func(n *node) bool { return p.whySkipped(n, Checklist) != "" })
	if len(open) > 1 && open[0].parent != open[len(open)-1].parent {
		return c.unsure("each item was taken for a task that waits for no other, though they stand under several headings; " +
			"`--level section` makes a task of each heading, `--level plan` one of the whole file")
	}
	return c
}

func isListed(n *node) bool {
	_, isLabel := parseLabel(n.text)
	return !n.isHeading() && !isRow(n) && n.text != "" && !isLabel
}

// listedSteps reads a numbered list under a heading such as "Steps".
func listedSteps(p *page) cut {
	steps := workIn(p.titled(stepsHeading), isListed)
	steps = slices.DeleteFunc(steps, func(n *node) bool {
		return strings.IndexAny(p.lines[n.start], "0123456789") != 0 || n.parent != steps[0].parent
	})
	return p.cut(Steps, Items, steps).when(len(steps) > 1).
		unsure("the numbered list was taken for steps to do in order; `--level plan` makes one task of the whole file")
}

// taskFile reads one file of a tracker such as Backlog.md, named by itself.
func taskFile(p *page) cut {
	return p.cut(Folder, Whole, []*node{p.root}).when(p.matter.field("id").text != "" && p.matter.field("title").text != "" && p.matter.field("status").text != "")
}
