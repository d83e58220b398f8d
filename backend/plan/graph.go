package plan

import (
	"cmp"
	"slices"
	"strings"
)

// maxEdges bounds the dependencies of a whole plan.
const maxEdges = 20 * MaxTasks

// edges is what one task is said to come after.
type edges struct {
	stated bool
	at     Place
	after  []int
	lifted []int // from the dependencies of its steps
}

// link gives every task its parents: those stated, or else what the format implies.
func (o *outline) link() error {
	names := newDirectory(o.entries)
	all, total := make([]edges, len(o.entries)), 0
	for i, e := range o.entries {
		if err := o.readAfter(i, names, &all[i]); err != nil {
			return err
		}
		if total += len(all[i].after) + len(all[i].lifted) + o.readBlocks(i, names, all); total > maxEdges || *names.budget < 0 {
			return tooDense(e.At)
		}
	}
	o.readDrawings(names, all)
	order, cycle := Order(len(all), func(i int) []int { return all[i].after })
	if cycle != nil {
		return o.cycleError(cycle, all)
	}
	o.complete(order, all)
	o.noteProse(names)
	return nil
}

func tooDense(at Place) error {
	return at.errorf("a plan may have at most 20,000 dependencies; name only the tasks that come directly before")
}

func (o *outline) readAfter(self int, names directory, e *edges) error {
	for _, ref := range o.entries[self].after {
		found, outside, err := names.resolve(ref)
		if err != nil && ref.tentative {
			outside, err = ref.text, nil
		}
		switch {
		case o.entries[self].WhyNot != "": // a finished task may well name tasks that have since been deleted
		case err != nil:
			return err
		case outside != "" && !ref.ofStep:
			o.note(ref.Place, "%q names no task in this plan, so nothing waits for it", clip(outside, 60))
		}
		for _, t := range found {
			for _, parent := range t.entries {
				switch {
				case parent == self && (t.inner || ref.ofStep || len(t.entries) > 1):
				case ref.ofStep:
					e.lifted = append(e.lifted, parent)
				default:
					e.after = append(e.after, parent)
				}
			}
		}
		if !ref.ofStep {
			namesNone := outside == "" && (ref.strict || ref.text != "")
			e.at, e.stated = ref.Place, e.stated || !ref.partial && (len(found) > 0 || namesNone || ref.isComplete)
		}
	}
	e.after, e.lifted = distinct(e.after), distinct(e.lifted)
	return nil
}

// readBlocks adds the edges that are stated on the parent, and counts them. They add to the order of the file, as other parents may not say so.
func (o *outline) readBlocks(self int, names directory, all []edges) (added int) {
	for _, ref := range o.entries[self].blocks {
		found, _, err := names.resolve(ref)
		if err != nil && o.entries[self].WhyNot == "" {
			o.note(ref.Place, "%q names a task that is not in this plan", clip(ref.text, 60))
		}
		for _, t := range found {
			for _, child := range t.entries {
				if child != self {
					all[child].after, all[child].at, added = append(all[child].after, self), ref.Place, added+1
				}
			}
		}
	}
	return added
}

func distinct(tasks []int) []int {
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

// complete adds the edges that the order of the file implies. They follow order, so they cannot close a cycle.
func (o *outline) complete(order []int, all []edges) {
	rank := make([]int, len(order))
	for at, i := range order {
		rank[i] = at
	}
	unbroken := o.chained() // so far, each task comes after all those before it
	for at, i := range order {
		t, e := o.entries[i], all[i]
		t.After = slices.Clone(e.after)
		if (o.chained() || t.follows && at > 0 && order[at-1] == i-1) && !e.stated && at > 0 && !slices.Contains(t.After, order[at-1]) {
			t.After, t.Assumed = append(t.After, order[at-1]), true
		}
		unbroken = unbroken && (at == 0 || slices.Contains(t.After, order[at-1]))
		for _, parent := range e.lifted {
			if rank[parent] > at {
				o.note(t.At, "a step of this task depends on one in %s, which comes later; the order of the file is kept", o.entries[parent])
			} else if !unbroken {
				t.After = append(t.After, parent)
			}
		}
		t.After = distinct(t.After)
		for _, parent := range e.after {
			if p := o.entries[parent]; t.WhyNot == "" && (p.isStuck || p.WhyNot == isBlocked || p.WhyNot == isManual || p.WhyNot == isDeferred) {
				t.WhyNot, t.isStuck = "needs "+p.String()+", which no agent will do", true
			}
		}
	}
}

// Order sorts 0..n-1 so that parents come first and otherwise nothing moves.
// If that cannot be done it returns a cycle, each member of which comes after the next.
func Order(n int, parents func(int) []int) (order, cycle []int) {
	const visiting, placed = 1, 2
	state := make([]byte, n)
	var path []int
	var visit func(i int) bool
	visit = func(i int) bool {
		if state[i] == visiting {
			cycle = path[slices.Index(path, i):]
		}
		if state[i] != 0 {
			return state[i] == placed
		}
		state[i], path = visiting, append(path, i)
		for _, parent := range parents(i) {
			if !visit(parent) {
				return false
			}
		}
		state[i], path, order = placed, path[:len(path)-1], append(order, i)
		return true
	}
	for i := range n {
		if !visit(i) {
			return nil, cycle
		}
	}
	return order, nil
}

func (o *outline) cycleError(cycle []int, all []edges) error {
	var steps []string
	for _, i := range append(slices.Clone(cycle), cycle[0]) {
		steps = append(steps, cmp.Or(o.entries[i].Key, o.entries[i].String()))
	}
	return all[cycle[0]].at.errorf("these tasks wait for each other in a cycle: %s; remove one of those dependencies", clip(strings.Join(steps, " after "), 300))
}

// noteProse points out an order that is stated where no label is, and that the graph does not keep.
// Only labels make edges, but no dependency is to be lost without a word.
func (o *outline) noteProse(names directory) {
	left := maxMentions
	for i, e := range o.entries {
		for _, ref := range e.mentions[:max(0, min(len(e.mentions), left))] {
			found, _, _ := names.resolve(ref) // prose may name anything
			for _, t := range found {
				for _, parent := range t.entries {
					if left--; left > 0 && parent != i && e.WhyNot == "" && o.entries[parent].WhyNot == "" && !o.comesAfter(i, parent) && !o.comesAfter(parent, i) {
						o.note(ref.Place, "this is not a label, so %s does not wait for %s; an after: line under it would see to that", e, o.entries[parent])
					}
				}
			}
		}
	}
	if !o.chained() && !slices.ContainsFunc(o.entries, func(e *entry) bool { return len(e.After) > 0 }) {
		for _, at := range o.unread {
			o.note(at, "no order was taken from this section; put an after: line under each task that has to wait")
		}
	}
}

func (o *outline) comesAfter(task, ancestor int) bool {
	seen := make([]bool, len(o.entries))
	for todo := []int{task}; len(todo) > 0 && !seen[ancestor]; todo = todo[1:] {
		for _, parent := range o.entries[todo[0]].After {
			if !seen[parent] {
				seen[parent], todo = true, append(todo, parent)
			}
		}
	}
	return seen[ancestor]
}
