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
	r.readDiagrams(names, all)
	order, cycle := Order(len(all), func(i int) []int { return all[i].after })
	if cycle != nil {
		return r.cycleError(cycle, all)
	}
	r.complete(order, all)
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

// references lists the labelled places in a unit, and for each whether it is the unit's own or a step's.
func (u *unit) references(visit func(ref reference, own bool) error) (err error) {
	for _, l := range u.labels {
		if l.kind != afterLabel && l.kind != dependsLabel {
			continue
		}
		own := true
		for n := range l.within.lineage() {
			if n == u.node {
				break
			}
			own = own && (l.atMargin || !isBox(n) || n.name().key == "")
		}
		if err := visit(reference{u.doc.place(l.start), l.value, l.kind == afterLabel}, own); err != nil {
			return err
		}
	}
	asides := func(n *node) bool {
		if err != nil || n != u.node && (!isBox(n) || n.name().key == "") || !strings.ContainsAny(n.text, "([") {
			return err == nil
		}
		for _, m := range edgeAside().FindAllStringSubmatch(codeSpan().ReplaceAllString(n.text, ""), 4) {
			if err == nil && (m[2] != "" || !strings.EqualFold(m[1], "after") || strings.ContainsAny(m[3], "0123456789")) {
				err = visit(reference{u.doc.place(n.start), m[3], strings.EqualFold(m[1]+m[2], "after:")}, n == u.node)
			}
		}
		return true
	}
	asides(u.node)
	u.node.walk(asides)
	return err
}

func (r *reading) edgesOf(i int, names directory) (edges, error) {
	var e edges
	u := r.units[i]
	seen := map[int]bool{}
	err := u.references(func(ref reference, own bool) error {
		named := false
		outside, err := names.resolve(ref, func(t *target) {
			named = true
			for _, parent := range t.units {
				switch {
				case seen[parent] || parent == i && (t.inner || !own || len(t.units) > 1):
				case own:
					e.after, seen[parent] = append(e.after, parent), true
				case !slices.Contains(e.lifted, parent):
					e.lifted = append(e.lifted, parent)
				}
			}
		})
		// A finished task may well name tasks that have since been deleted.
		if u.skip != "" {
			err, outside = nil, ""
		}
		if outside != "" && own {
			r.note(ref.Place, "%q names no task in this plan, so nothing waits for it", clip(outside, 60))
		}
		// A step's own order says nothing of what else it needs from the sections before it.
		if own && (named || outside == "" && (ref.strict || ref.text != "")) && (r.Format != SpecKit || r.Level == Sections) {
			e.stated, e.at = true, ref.Place
		}
		return err
	})
	return e, err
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
			if why := r.Tasks[parent].Skip; t.Skip == "" && (why == isBlocked || why == isManual || strings.HasPrefix(why, "needs ")) {
				t.Skip = "needs " + r.units[parent].String() + ", which no agent will do"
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
