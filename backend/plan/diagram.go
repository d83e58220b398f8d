package plan

import (
	"encoding/json"
	"slices"
	"strings"
)

// drawing is a Kiro block of waves, or a Mermaid graph under a heading about dependencies.
type drawing struct {
	at      Place
	isWaves bool
	lines   []string
}

// readDrawings takes the order from the first drawing.
// They are drawn more loosely than labels are written, so one that does not fit is set aside, not refused.
func (o *outline) readDrawings(names directory, all []edges) {
	if len(o.drawings) == 0 {
		return
	}
	first, read := o.drawings[0], names.mermaid
	if first.isWaves {
		read = names.waves
	}
	drawn := read(first.lines)
	if _, cycle := Order(len(all), func(i int) []int { return slices.Concat(all[i].after, drawn[i]) }); len(drawn) == 0 || cycle != nil {
		o.note(first.at, "this graph gives no order for whole tasks, so it is passed on as advice only")
		return
	}
	for i, parents := range drawn {
		if !all[i].stated {
			all[i].stated, all[i].after = true, distinct(append(all[i].after, parents...))
		}
	}
	o.note(first.at, "the order comes from this graph")
}

// waves lifts waves of steps to the units that hold them. It gives nothing if those units overlap in time.
func (d directory) waves(lines []string) map[int][]int {
	var graph struct {
		Waves []struct{ Tasks []json.RawMessage }
	}
	if json.Unmarshal([]byte(strings.Join(lines, "\n")), &graph) != nil {
		return nil
	}
	during := map[int]span{}
	for at, wave := range graph.Waves {
		for _, id := range wave.Tasks {
			if known := d.keys[sameKey(strings.Trim(string(id), `"`))]; known != nil {
				s, seen := during[known.entries[0]]
				if !seen {
					s.start = at
				}
				during[known.entries[0]] = span{s.start, at}
			}
		}
	}
	// A unit that the waves leave out could belong anywhere.
	for i, u := range d.entries {
		if _, placed := during[i]; !placed && u.WhyNot == "" || len(during) > MaxTasks {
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
		drawn[to.entries[0]] = append(drawn[to.entries[0]], from.entries[0])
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
	for _, known := range []*target{d.keys[n.id()], d.titles[sameTitle(label)], d.keys[sameKey(id)]} {
		if known != nil && len(known.entries) == 1 && !known.inner {
			return known
		}
	}
	return nil
}
