package plan

import (
	"cmp"
	"slices"
	"strings"
)

// taskHeadings reads headings such as "Task 3: ..." and "US-001: ...".
func taskHeadings(p *page) cut {
	if tasks := p.root.work(func(n *node) bool { return n.isHeading() && n.name().word == "task" }); len(tasks) > 0 {
		return p.cut(Headings, Sections, tasks)
	}
	tasks := p.root.work(func(n *node) bool { return n.isHeading() && (n.name().isTask() || isTaskPrefix(prefix(n.name().key))) })
	return p.cut(Headings, Sections, tasks).when(!p.isSpecKit())
}

// phaseHeadings reads headings such as "Phase 1" and "Étape 2".
func phaseHeadings(p *page) cut { return p.stages(p.root.work(isPhase)) }

// anyPhases is the last resort, and keeps the cut of a stored plan whose one task is its title.
func anyPhases(p *page) cut { return p.cut(Headings, Sections, p.root.work(isPhase)) }

// countedHeadings reads a run of headings that share any other word and count up, such as "Sprint 1" or "Этап 2".
func countedHeadings(p *page) cut {
	run := countedRun(p.root.work(isCounted))
	c := p.stages(run)
	if c.counted = true; len(run) > 0 && len(workIn(run, isBox)) == 0 && !slices.ContainsFunc(run, p.isTracked) {
		return c.unsure("headings such as %q count up, so each was taken for a task; `--level plan` makes one task of the whole file", clip(run[0].text, 40))
	}
	return c
}

// numberedHeadings reads headings with a number and no word, if they divide the boxes, have a status, or stand under one such as "Steps".
func numberedHeadings(p *page) cut {
	run := workIn(p.titled(stepsHeading), isNumbered)
	if len(run) < 2 {
		run = p.root.work(func(n *node) bool { return isPart(n) && (len(n.work(isBox)) > 0 || p.isTracked(n)) })
	}
	return p.stages(run).when(len(run) > 1 && countsUp(run)).
		unsure("the numbered headings were taken for steps to do in order; `--level item` makes a task of each box under them, `--level plan` one of the whole file")
}

// isTracked says whether a heading has a status or dependencies, as a task does and a chapter does not.
func (d *document) isTracked(n *node) bool {
	return slices.ContainsFunc(d.labelsIn(n.span), func(l label) bool { return (l.kind == statusLabel || l.kind == dependsLabel) && l.section() == n })
}

// stages takes headings for the tasks, unless the plan's boxes are a list of tasks that lies elsewhere.
func (p *page) stages(run []*node) cut {
	holdsBoxes := len(p.boxes) == 0 || 2*len(workIn(run, isBox)) > len(p.boxes)
	isList := len(workIn(p.titled(tasksHeading, todoHeading), isBox)) > 0 || mostly(p.boxes, isDotted)
	namesStages := len(p.boxes) > 0 && len(run) > 1 && p.boxes[0].name().word != "" && p.boxes[0].name().word == run[0].name().word
	return p.cut(Headings, Sections, run).when(namesStages || !mostly(p.boxes, isWholeNumber) && (holdsBoxes || len(run) > 1 && !isList))
}

// A heading that is the only one of its kind, such as the title "Phase 2", is not the task if it holds a run of others.
func insideTaskHeading(p *page) cut { return inside(taskHeadings(p)) }

func insidePhase(p *page) cut { return inside(phaseHeadings(p)) }

func inside(c cut) cut {
	if len(c.units) != 1 {
		return cut{}
	}
	c.units, c.counted = runIn(c.units[0]), true
	return c
}

// runIn finds the first run of two or more steps below n.
func runIn(n *node) []*node {
	switch phases := n.work(isPhase); len(phases) {
	case 0:
		return countedRun(n.work(isCounted))
	case 1:
		return runIn(phases[0])
	default:
		return phases
	}
}

func isCounted(n *node) bool {
	if !n.isHeading() || n.level == 1 && len(n.parent.children) == 1 {
		return false
	}
	return n.counted().key != "" && !means(countedWord(n), asideWord)
}

func countedWord(n *node) string { return cmp.Or(n.counted().word, prefix(n.counted().key)) }

// countedRun picks, of the headings that share a word and count up, those that take up most of the file.
func countedRun(headings []*node) (longest []*node) {
	runs, lines, best := map[string][]*node{}, map[string]int{}, ""
	for _, n := range headings {
		word := countedWord(n)
		runs[word], lines[word] = append(runs[word], n), lines[word]+n.end-n.start
	}
	for word, run := range runs {
		if len(run) > 1 && countsUp(run) && (longest == nil || lines[word] > lines[best] || lines[word] == lines[best] && word < best) {
			longest, best = run, word
		}
	}
	return longest
}

// countsUp allows for a gap or a late addition, but not for a count that mostly stands still or falls, as a changelog's does.
func countsUp(run []*node) bool {
	return 2*rises(run) > len(run)-1
}

// rises counts the nodes whose number is higher than that of the one before.
func rises(run []*node) (count int) {
	for i := 1; i < len(run); i++ {
		if slices.Compare(countOf(run[i]), countOf(run[i-1])) > 0 {
			count++
		}
	}
	return count
}

func countOf(n *node) []int { return numbersIn(cmp.Or(n.name().key, n.counted().key)) }

var loneStage = pattern(`(?i)^{phase} ?\d{1,3} ?[:：.–—-].{0,80}[^.…]$`)

// boldHeadings reads the document again, taking bold lines such as "**2. Title**", and lone ones such as "Phase 2: Title", for headings.
func boldHeadings(p *page) cut {
	meant := slices.Clone(p.lines)
	for i, line := range meant {
		isAlone := len(p.boxes) > 0 && (i == 0 || isBlank(meant[i-1])) && loneStage().MatchString(clip(line, 200))
		if !strings.HasPrefix(line, "**") && !strings.HasPrefix(line, "__") && !isAlone {
			continue
		}
		switch n := (&node{level: 2, text: strings.TrimSpace(line)}); {
		case n.isTitled(tasksHeading, decidedHeading):
			meant[i] = "## " + line
		case isPhase(n) && !n.name().isTask():
			meant[i] = "##### " + line
		case isNumbered(n) || isCounted(n):
			meant[i] = "###### " + line
		}
	}
	if slices.Equal(meant, p.lines) {
		return cut{}
	}
	d, err := newDocument(p.name, p.lines, meant)
	if err != nil {
		return cut{}
	}
	bold := newPage(d, p.source, p.level)
	for _, reader := range []func(*page) cut{ownWithOrder, taskHeadings, ownFormat, phaseHeadings, countedHeadings} {
		if c := reader(bold); len(c.units) > 0 {
			return c
		}
	}
	return cut{}
}
