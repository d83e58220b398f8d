package plan

import (
	"slices"
	"strings"
)

// maxEdges bounds the dependencies of a whole plan.
const maxEdges = 20 * MaxTasks

// edges is what one unit is said to come after.
type edges struct {
	stated bool
	at     Place
	after  []int
	lifted []int // from the dependencies of its steps
}

// link gives every task its parents: those stated, or else what the format implies.
func (r *reading) link() error {
	if err := r.checkOwnKeys(); err != nil {
		return err
	}
	names := newDirectory(r.units)
	all, total := make([]edges, len(r.units)), 0
	for i, u := range r.units {
		if r.Level == Whole {
			break
		}
		var err error
		if all[i], err = r.edgesOf(i, names); err != nil {
			return err
		}
		if total += len(all[i].after) + len(all[i].lifted); total > maxEdges {
			return tooDense(u.place())
		}
	}
	if r.Level != Whole {
		if err := r.readBlocks(names, all, maxEdges-total); err != nil {
			return err
		}
		r.readDiagrams(names, all)
	}
	order, cycle := Order(len(all), func(i int) []int { return all[i].after })
	if cycle != nil {
		return r.cycleError(cycle, all)
	}
	r.complete(order, all)
	r.noteProse(names)
	return nil
}

func tooDense(at Place) error {
	return at.errorf("a plan may have at most 20,000 dependencies; name only the tasks that come directly before")
}

func (r *reading) checkOwnKeys() error {
	seen := map[string]*unit{}
	for _, u := range r.units {
		key := sameKey(u.name.key)
		if first := seen[key]; first != nil && key != "" && r.Format == Eki && first.node.parent == u.node.parent {
			return u.place().errorf("the id %s is already used on line %d; give each task its own", u.name.key, first.place().Line)
		}
		seen[key] = u
	}
	return nil
}

// references lists the labelled places in a unit.
func (u *unit) references() (refs []reference) {
	for _, l := range u.labels {
		if l.kind == afterLabel || l.kind == dependsLabel {
			refs = append(refs, reference{u.doc.place(l.start), l.value, l.kind == afterLabel, l.tentative, !l.atMargin && u.isStep(l.within)})
		}
	}
	refs = append(refs, u.asides(u.node)...)
	u.node.walk(func(n *node) bool {
		if isBox(n) && n.name().key != "" {
			refs = append(refs, u.asides(n)...)
		}
		return true
	})
	return refs
}

// isStep says whether n is, or lies in, a numbered box of the unit.
func (u *unit) isStep(n *node) bool {
	for ; n != nil && n != u.node; n = n.parent {
		if isBox(n) && n.name().key != "" {
			return true
		}
	}
	return false
}

// asides finds remarks such as "(depends on T012)" in a node's first line.
func (u *unit) asides(n *node) (refs []reference) {
	if m := findEdgeTail(n.name().title); m != nil {
		refs = append(refs, reference{u.doc.place(n.start), m[2] + m[4], false, true, n != u.node})
	}
	if !strings.ContainsAny(n.text, "([") {
		return refs
	}
	for _, m := range edgeAside().FindAllStringSubmatch(codeSpan().ReplaceAllString(n.text, ""), 4) {
		if isProse := strings.EqualFold(m[1]+m[2], "after") && !strings.ContainsAny(m[3], "0123456789"); !isProse {
			refs = append(refs, reference{u.doc.place(n.start), m[3], strings.EqualFold(m[1]+m[2], "after:"), false, n != u.node})
		}
	}
	return refs
}

// add records that unit self comes after t.
func (e *edges) add(self int, t *target, ofStep bool) {
	for _, parent := range t.units {
		switch {
		case parent == self && (t.inner || ofStep || len(t.units) > 1):
		case ofStep:
			e.lifted = append(e.lifted, parent)
		default:
			e.after = append(e.after, parent)
		}
	}
}

func (r *reading) edgesOf(i int, names directory) (e edges, _ error) {
	for _, ref := range r.units[i].references() {
		named := false
		outside, err := names.resolve(ref, func(t *target) {
			named = true
			e.add(i, t, ref.ofStep)
		})
		if err != nil && ref.tentative {
			outside, err = ref.text, nil
		}
		switch {
		case r.units[i].skip != "": // a finished task may well name tasks that have since been deleted
		case err != nil:
			return e, err
		case outside != "" && !ref.ofStep:
			r.note(ref.Place, "%q names no task in this plan, so nothing waits for it", clip(outside, 60))
		}
		// What a spec-kit item names leaves out all that it needs from the phases before it.
		isWhole := !ref.ofStep && (r.Format != SpecKit || r.Level == Sections)
		if namesNone := outside == "" && (ref.strict || ref.text != ""); isWhole && (named || namesNone) {
			e.stated = true
		}
		if !ref.ofStep {
			e.at = ref.Place
		}
	}
	e.after, e.lifted = distinct(e.after), distinct(e.lifted)
	return e, nil
}

// readBlocks adds the edges that are stated on the parent. They add to the order of the file, as other parents may not say so.
func (r *reading) readBlocks(names directory, all []edges, left int) error {
	for i, u := range r.units {
		for _, l := range u.labels {
			if l.kind != blocksLabel || u.isStep(l.within) {
				continue
			}
			_, err := names.resolve(reference{Place: u.doc.place(l.start), text: l.value}, func(t *target) {
				left -= len(t.units)
				for _, child := range t.units {
					if child != i && !slices.Contains(all[child].after, i) {
						all[child].after, all[child].at = append(all[child].after, i), u.doc.place(l.start)
					}
				}
			})
			if left < 0 {
				return tooDense(u.doc.place(l.start))
			}
			if err != nil && u.skip == "" {
				r.note(u.doc.place(l.start), "%q names a task that is not in this plan", clip(l.value, 60))
			}
		}
	}
	return nil
}

func distinct(units []int) []int {
	slices.Sort(units)
	return slices.Compact(units)
}

// complete adds the edges that the order of the file implies. They follow order, so they cannot close a cycle.
func (r *reading) complete(order []int, all []edges) {
	rank := make([]int, len(order))
	for at, i := range order {
		rank[i] = at
	}
	unbroken := r.chained // so far, each task comes after all those before it
	for at, i := range order {
		t, e := &r.Tasks[i], all[i]
		t.After = e.after
		if r.chained && !e.stated && at > 0 && !slices.Contains(t.After, order[at-1]) {
			t.After, t.Assumed = append(t.After, order[at-1]), true
		}
		unbroken = unbroken && (at == 0 || slices.Contains(t.After, order[at-1]))
		for _, parent := range e.lifted {
			if rank[parent] > at {
				r.note(t.At, "a step of this task depends on one in %s, which comes later; the order of the file is kept", r.units[parent])
			} else if !unbroken && !slices.Contains(t.After, parent) {
				t.After = append(t.After, parent)
			}
		}
		slices.Sort(t.After)
		for _, parent := range e.after {
			if why := r.Tasks[parent].WhyNot; t.WhyNot == "" && (why == isBlocked || why == isManual || strings.HasPrefix(why, "needs ")) {
				t.WhyNot = "needs " + r.units[parent].String() + ", which no agent will do"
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

func (r *reading) cycleError(cycle []int, all []edges) error {
	var steps []string
	for _, i := range append(slices.Clone(cycle), cycle[0]) {
		u := r.units[i]
		if u.name.key == "" {
			steps = append(steps, u.String())
		} else {
			steps = append(steps, u.name.key)
		}
	}
	return all[cycle[0]].at.errorf("these tasks wait for each other in a cycle: %s; remove one of those dependencies", clip(strings.Join(steps, " after "), 300))
}
