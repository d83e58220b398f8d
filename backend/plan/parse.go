package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Parse finds the tasks of a plan. Having none is an error; having none left to do is not.
// stored is the titles of the tasks that the plan already has. If its file can be cut in several ways, the one that keeps them wins.
func Parse(source Source, level Level, stored ...string) (Plan, error) {
	if !slices.Contains([]Level{Auto, Whole, Sections, Items, Subitems}, level) {
		return Plan{}, fmt.Errorf("there is no level %q; use %s, %s, %s, %s or %s", level, Auto, Whole, Sections, Items, Subitems)
	}
	o, err := read(source, level, stored)
	if err == nil {
		err = o.checkCount()
	}
	if err == nil {
		err = o.link()
	}
	if err != nil {
		return Plan{}, err
	}
	for _, e := range o.entries {
		if o.Tasks = append(o.Tasks, e.Task); e.WhyNot != "" {
			o.skip(e.At, e.String(), e.WhyNot)
		}
	}
	if level != Auto {
		o.Doubts = nil // the user has chosen
	}
	slices.SortStableFunc(o.Skipped, func(a, b Skip) int { return cmp.Or(cmp.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line) })
	return o.Plan, nil
}

func read(source Source, level Level, stored []string) (*outline, error) {
	size := 0
	for _, file := range source.Files {
		size += len(file.Data)
	}
	switch {
	case size > MaxBytes:
		return nil, tooLarge(source.Path)
	case source.IsFolder:
		return readFolder(source, level)
	case isJSON(source.Path):
		return readJSON(source, level)
	}
	return readMarkdown(source, level, stored)
}

// readers are the ways to cut a Markdown file into tasks. The more deliberate a sign is, the earlier it is tried.
var readers = [...]func(*page) cut{
	cursorTodos, ownWithOrder, bmadStory, execPlan, insideTaskHeading, taskHeadings, specKit, ownFormat, openSpecFolder,
	orderedTable, insidePhase, phaseHeadings, countedHeadings, parentBoxes, openSpec, kiro, boldHeadings, phaseItems, numberedHeadings, taskTable, checklist,
	listedSteps, taskFile, anyTable, anyOwnFormat, anyPhases,
}

func readMarkdown(source Source, level Level, stored []string) (*outline, error) {
	var start outline
	d, err := start.readPlanFile(source.Files[0])
	if err == nil {
		err = d.checkNothingHidden()
	}
	if err != nil {
		return nil, err
	}
	p := newPage(d, source, level)
	if c := stagedTasks(p); len(c.units) > 0 {
		return c.at(level).outline(start)
	}
	var first *outline
	var firstErr error
	for _, reader := range readers {
		c := reader(p)
		if len(c.units) == 0 {
			continue
		}
		o, err := c.at(level).outline(start)
		isFirst := first == nil && firstErr == nil
		if isFirst {
			first, firstErr = o, err
		}
		if len(stored) == 0 || isFirst && err == nil && o.keeps(stored) {
			break
		}
		if err == nil && o.keeps(stored) {
			o.Doubts = []string{"this plan is cut as it was when its tasks were made, so that they keep their ids; `--level auto` cuts it afresh"}
			return o, nil
		}
	}
	if first == nil && firstErr == nil {
		return nil, Place{File: d.name}.errorf("there are no tasks in it that eki can read. `eki stage %s` has an agent write them; "+
			"or add \"- [ ]\" items, or headings such as \"### 1. Title\" under \"## Tasks\"", shellWord(source.Path))
	}
	return first, firstErr
}

func shellWord(path string) string {
	if strings.ContainsAny(path, " \t\"'`$&;|<>()[]{}*?!#\\") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
