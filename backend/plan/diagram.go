package plan

import (
	"encoding/json"
	"slices"
	"strings"
)

// readDiagrams takes the order from a waves block or a Mermaid graph under a heading about dependencies.
// They are drawn more loosely than labels are written, so one that does not fit is set aside, not refused.
func (r *reading) readDiagrams(names directory, all []edges) {
	d := r.units[0].doc
	if r.Format == Folder || d.stagedSections().tasks != nil {
		return
	}
	for _, l := range d.literals {
		var drawn map[int][]int
		switch {
		case l.language == "json" && r.Format == Kiro && strings.Contains(d.inside(l), `"waves"`):
			drawn = names.waves(d.inside(l))
		case l.language == "mermaid" && isUnderDependencies(l.within):
			drawn = names.mermaid(d.lines[l.start:l.end])
		default:
			continue
		}
		_, cycle := Order(len(all), func(i int) []int { return append(slices.Clone(all[i].after), drawn[i]...) })
		if len(drawn) == 0 || cycle != nil {
			r.note(d.place(l.start-1), "this graph gives no order for whole tasks, so it is passed on as advice only")
			return
		}
		for i, parents := range drawn {
			if !all[i].stated {
				all[i].stated, all[i].after = true, distinct(append(all[i].after, parents...))
			}
		}
		r.note(d.place(l.start-1), "the order comes from this graph")
		return
	}
}

func isUnderDependencies(n *node) bool {
	title := sameTitle(n.name().title)
	return n.isHeading() && (strings.Contains(title, "dependenc") || strings.Contains(title, "execution order"))
}

// waves lifts waves of steps to the units that hold them. It gives nothing if those units overlap in time.
func (d directory) waves(block string) map[int][]int {
	var graph struct {
		Waves []struct{ Tasks []json.RawMessage }
	}
	if json.Unmarshal([]byte(block), &graph) != nil {
		return nil
	}
	during := map[int]span{}
	for at, wave := range graph.Waves {
		for _, id := range wave.Tasks {
			if known := d.keys[sameKey(strings.Trim(string(id), `"`))]; known != nil {
				s, seen := during[known.units[0]]
				if !seen {
					s.start = at
				}
				during[known.units[0]] = span{s.start, at}
			}
		}
	}
	// A unit that the waves leave out could belong anywhere.
	for i, u := range d.units {
		if _, placed := during[i]; !placed && u.skip == "" || len(during) > MaxTasks {
			return nil
		}
	}
	return directParents(during)
}

func directParents(during map[int]span) map[int][]int {
	drawn, total := map[int][]int{}, 0
	for i, own := range during {
		latest := -1 // the start of the last unit to begin before this one ends
		for j, other := range during {
			if i != j && other.start < own.end {
				if own.start < other.end {
					return nil
				}
				latest = max(latest, other.start)
			}
		}
		drawn[i] = nil
		for j, other := range during {
			if i != j && other.start < own.end && (other.end > latest || other.start == latest) {
				drawn[i] = append(drawn[i], j)
			}
		}
		if total += len(drawn[i]); total > maxEdges {
			return nil
		}
	}
	return drawn
}

var (
	arrow       = pattern(`\s*(?:-->|==>|-\.->)(?:\|[^|]*\|)?\s*`)
	mermaidNode = pattern(`^([\w.-]+)\s*(?:[\[({]+"?([^\])}"]*))?`)
)

// mermaid reads arrows between nodes that carry a unit's id. It gives nothing if any arrow is about something else.
func (d directory) mermaid(lines []string) map[int][]int {
	units := map[string]*target{}
	var arrows [][2]string
	for _, line := range lines[:min(len(lines), 2*MaxTasks)] {
		var previous []string
		for _, side := range arrow().Split(strings.TrimSpace(clip(line, 400)), -1) {
			ids := d.mermaidNodes(side, units)
			for _, from := range previous {
				for _, to := range ids {
					arrows = append(arrows, [2]string{from, to})
				}
			}
			if previous = ids; len(arrows) > maxEdges {
				return nil
			}
		}
	}
	drawn := map[int][]int{}
	for _, a := range arrows {
		from, to := units[a[0]], units[a[1]]
		if from == nil || to == nil {
			return nil
		}
		drawn[to.units[0]] = append(drawn[to.units[0]], from.units[0])
	}
	return drawn
}

// mermaidNodes lists the nodes at one end of an arrow, and enters the unit of each in units.
func (d directory) mermaidNodes(side string, units map[string]*target) (ids []string) {
	for text := range strings.SplitSeq(mermaidLabel().ReplaceAllStringFunc(side, withoutAmpersands), "&") {
		if m := mermaidNode().FindStringSubmatch(strings.TrimSpace(text)); m != nil {
			if ids = append(ids, m[1]); m[2] != "" || units[m[1]] == nil {
				units[m[1]] = d.drawnAs(m[1], m[2])
			}
		}
	}
	return ids
}

var mermaidLabel = pattern(`[\[({][^\])}]*`)

func withoutAmpersands(label string) string { return strings.ReplaceAll(label, "&", " ") }

// drawnAs finds the one unit that a node's label or id names.
func (d directory) drawnAs(id, label string) *target {
	n := cutName(label, true)
	for _, known := range []*target{d.keys[n.word+sameKey(n.key)], d.titles[sameTitle(label)], d.keys[sameKey(id)]} {
		if known != nil && len(known.units) == 1 && !known.inner {
			return known
		}
	}
	return nil
}
