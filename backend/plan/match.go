package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sizes past which shared text is not copied into every task.md.
const (
	maxInlineContext = 16 << 10
	maxWrittenBytes  = 64 << 20
)

// Known is a task that an earlier import of the plan made.
type Known struct {
	ID      string
	Key     string
	Title   string
	HasWork bool // finished work, which other tasks may stand on
}

// Entry is a task of the plan under the id that it keeps for life.
type Entry struct {
	Task
	ID      string
	Parents []string
	Text    string // task.md; empty if the task is skipped, and listed only because work on it exists
}

// Import is a plan made ready to store.
type Import struct {
	Entries []Entry  // in plan order
	Gone    []string // known tasks that the plan no longer asks for
	Context string   // what was too long for task.md, and goes into each prompt instead
}

// Match gives each task its id and its task.md. A known task is recognised by the author's id and
// title together, else by its title (it was renumbered), else by its id (it was reworded).
func (p Plan) Match(name string, known []Known) (Import, error) {
	p.Tasks = withKnownTitles(p.Tasks, known)
	ids, gone := p.assign(name, known)
	result := Import{Gone: gone}
	shared := Brief{Decisions: p.Decisions, Context: p.Context}
	if len(p.Context) > maxInlineContext {
		result.Context, shared.Context = strings.TrimSpace(section(contextTitle, p.Context))+"\n\n", ""
	}
	sharedText, written := shared.renderShared(), 0
	parents := p.parentsAmong(ids)
	for i, t := range p.Tasks {
		if ids[i] == "" {
			continue
		}
		entry := Entry{Task: t, ID: ids[i], Parents: []string{}}
		for _, parent := range parents[i] {
			entry.Parents = append(entry.Parents, ids[parent])
		}
		if t.WhyNot == "" {
			entry.Text = Brief{Title: t.Title, After: entry.Parents, Check: t.Check, MustNot: t.MustNot, Done: t.Done}.renderOwn() + sharedText
		}
		if written += len(entry.Text); written > maxWrittenBytes {
			return Import{}, t.At.errorf("with the decisions copied into each, the task files would pass %d MiB; shorten the decisions or split the plan", maxWrittenBytes>>20)
		}
		result.Entries = append(result.Entries, entry)
	}
	return result, nil
}

// withKnownTitles lets a task that is stored under its whole line, such as "Etapa 1 — Servidor", keep that title.
func withKnownTitles(tasks []Task, known []Known) []Task {
	titles := map[string]string{}
	for _, k := range known {
		titles[sameTitle(k.Title)] = k.Title
	}
	delete(titles, "")
	tasks = slices.Clone(tasks)
	for i, t := range tasks {
		if len(titles) > 0 && titles[sameTitle(t.Title)] == "" {
			tasks[i].Title = cmp.Or(titles[sameTitle(t.line)], titles[sameTitle(tidyTitle(t.line))], t.Title)
		}
	}
	return tasks
}

// assign gives an id to every open task, and to a skipped one that has work which others may stand on.
func (p Plan) assign(name string, known []Known) (ids, gone []string) {
	ids = make([]string, len(p.Tasks))
	matched := p.recognise(known)
	kept, last := map[string]bool{}, 0
	for _, k := range known {
		n, _ := strconv.Atoi(k.ID[strings.LastIndexByte(k.ID, '-')+1:])
		last = max(last, n)
	}
	for i, t := range p.Tasks {
		switch k := matched[i]; {
		case k != nil && (t.WhyNot == "" || k.HasWork && isFinished(t.WhyNot)):
			ids[i], kept[k.ID] = k.ID, true
		case t.WhyNot == "":
			last++
			ids[i] = fmt.Sprintf("%s-%02d", name, last)
		}
	}
	for _, k := range known {
		if !kept[k.ID] {
			gone = append(gone, k.ID)
		}
	}
	return ids, gone
}

func (p Plan) recognise(known []Known) []*Known {
	matched := make([]*Known, len(p.Tasks))
	taken := make([]bool, len(known))
	for _, identity := range []func(key, title string) string{
		func(key, title string) string { return sameKey(key) + "\n" + sameTitle(title) },
		func(_, title string) string { return sameTitle(title) },
		func(key, _ string) string { return sameKey(key) },
	} {
		waiting := map[string][]int{}
		for k := range known {
			if id := identity(known[k].Key, known[k].Title); !taken[k] && id != "" {
				waiting[id] = append(waiting[id], k)
			}
		}
		// Open tasks choose first, so that a finished item of the same name does not take their place.
		for _, open := range []bool{true, false} {
			for i, t := range p.Tasks {
				if id := identity(t.Key, t.Title); matched[i] == nil && open == (t.WhyNot == "") && len(waiting[id]) > 0 {
					k := waiting[id][0]
					matched[i], taken[k], waiting[id] = &known[k], true, waiting[id][1:]
				}
			}
		}
	}
	return matched
}

// parentsAmong routes each edge past the tasks that have no id, so that skipping one does not break a chain.
func (p Plan) parentsAmong(ids []string) [][]int {
	parents := make([][]int, len(p.Tasks))
	order, _ := Order(len(p.Tasks), func(i int) []int { return p.Tasks[i].After })
	for _, i := range order {
		for _, parent := range p.Tasks[i].After {
			if ids[parent] != "" {
				parents[i] = append(parents[i], parent)
			} else {
				parents[i] = append(parents[i], parents[parent]...)
			}
		}
		parents[i] = distinct(parents[i])
	}
	return parents
}

// SameText says whether two versions of a task.md say the same.
// Ticking a box, rewrapping a line or saving with other line ends changes nothing.
func SameText(a, b string) bool {
	if a == b {
		return true
	}
	untick := strings.NewReplacer("[x]", "[ ]", "[X]", "[ ]", "[~]", "[ ]", "[/]", "[ ]", "[-]", "[ ]", "\uFEFF", "")
	return oneLine(untick.Replace(a)) == oneLine(untick.Replace(b))
}

// SameWork is SameText for the task and the decisions alone. A change to the plan's other prose is no reason to pay again,
// nor is a new status, a new name for the heading above, or calling a decision what the task was already told.
func SameWork(before, now string) bool {
	was, wasDecided, wasContext := cutWork(before)
	is, isDecided, _ := cutWork(now)
	return SameText(was, is) && (SameText(wasDecided, isDecided) || wasDecided == "" && strings.Contains(oneLine(wasContext), oneLine(isDecided)))
}

func cutWork(brief string) (own, decisions, context string) {
	brief, context, _ = strings.Cut(brief, "\n## "+contextTitle+"\n")
	brief, decisions, _ = strings.Cut(brief, "\n## "+decisionsTitle+"\n")
	return strings.Join(slices.DeleteFunc(strings.Split(brief, "\n"), func(line string) bool {
		_, labels := cutLabels(strings.TrimLeft(line, "- "))
		return strings.HasPrefix(line, partOf) || len(labels) == 1 && labels[0].kind == statusLabel && !labels[0].inLine
	}), "\n"), decisions, context
}
