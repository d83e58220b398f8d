package plan

import (
	"slices"
	"strings"
)

var (
	orderWords = []string{"after", "depend", "blocked", "need", "require", "follow", "once"}
	mention    = pattern(`(?i)\b(?:after|depends? on|blocked by|needs?|requires?|follows?|once)[\s:*]+` +
		`((?:` + taskWords + `|` + phaseWords + `)s? #?[\w.-]+|#?[a-z]{0,8}-?\d[\w.-]*(?:$|[,;)]| and | is ))`)
)

// noteProse points out an order that is stated where no label is, and that the graph does not keep.
// Only labels make edges, but no dependency is to be lost without a word.
func (r *reading) noteProse(names directory) {
	if r.Level == Whole {
		return
	}
	left := 200 // each costs a walk through the graph
	for i, u := range r.units {
		for line := u.node.start; line < u.node.end && r.Tasks[i].WhyNot == "" && left > 0; line++ {
			for _, parent := range names.mentionedIn(u.doc, line) {
				if left--; left > 0 && parent != i && r.Tasks[parent].WhyNot == "" && !r.comesAfter(i, parent) && !r.comesAfter(parent, i) {
					r.note(u.doc.place(line), "this is not a label, so %s does not wait for %s; an after: line under it would see to that", u, r.units[parent])
				}
			}
		}
	}
	if d := r.units[0].doc; !r.chained && !slices.ContainsFunc(r.Tasks, func(t Task) bool { return len(t.After) > 0 }) {
		for _, n := range d.root.outermost(isUnderDependencies) {
			if !slices.ContainsFunc(r.units, func(u *unit) bool { return u.node.start <= n.start && n.start < u.node.end }) {
				r.note(d.place(n.start), "no order was taken from this section; put an after: line under each task that has to wait")
			}
		}
	}
}

func (d directory) mentionedIn(doc *document, line int) (units []int) {
	text := strings.ToLower(clip(doc.lines[line], 1000))
	if !strings.ContainsAny(text, "0123456789") || !slices.ContainsFunc(orderWords, func(word string) bool { return strings.Contains(text, word) }) ||
		len(doc.labelsIn(span{line, line + 1})) > 0 {
		return nil
	}
	for _, m := range mention().FindAllStringSubmatch(text, 4) {
		id := strings.TrimSuffix(strings.TrimSuffix(m[1], " and "), " is ")
		_, _ = d.resolve(reference{text: id}, func(t *target) { units = append(units, t.units...) }) // prose may name anything
	}
	return units
}

func (r *reading) comesAfter(task, ancestor int) bool {
	seen := make([]bool, len(r.Tasks))
	for todo := []int{task}; len(todo) > 0 && !seen[ancestor]; todo = todo[1:] {
		for _, parent := range r.Tasks[todo[0]].After {
			if !seen[parent] {
				seen[parent], todo = true, append(todo, parent)
			}
		}
	}
	return seen[ancestor]
}
