package plan

import (
	"slices"
	"strconv"
	"strings"
)

// target is what an id or title names.
type target struct {
	units     []int
	ambiguous bool // several tasks have this name, as opposed to one heading having several tasks
	inner     bool // it names a step inside the unit
}

// directory finds units by the names that a plan uses for them.
type directory struct {
	units    []*unit
	keys     map[string]*target
	titles   map[string]*target
	prefixes map[string]bool
	budget   *int // how many more tasks may be named, repeats included
}

func newDirectory(units []*unit) directory {
	d := directory{units, map[string]*target{}, map[string]*target{}, map[string]bool{"": true}, new(10 * maxEdges)}
	keyed := slices.ContainsFunc(units, func(u *unit) bool { return u.name.key != "" && u.name.key != u.name.title })
	for i, u := range units {
		keys := append([]string{u.name.key}, u.aliases...)
		if !keyed {
			keys = append(keys, strconv.Itoa(i+1))
		}
		for _, key := range keys {
			enter(d.keys, sameKey(key), i)
			d.prefixes[prefix(sameKey(u.name.key))] = true
		}
		enter(d.titles, sameTitle(u.name.title), i)
	}
	groups := map[string]*target{}
	for i, u := range units {
		for above := range u.node.lineage() {
			if n := above.name(); n.key != "" && (above != u.node || n.word != "") {
				enter(groups, n.word+sameKey(n.key), i)
			}
		}
		u.node.walk(func(n *node) bool {
			if key := sameKey(n.name().key); isBox(n) && key != "" && !isWholeNumber(key) && d.keys[key] == nil {
				d.keys[key] = &target{units: []int{i}, inner: true}
				d.prefixes[prefix(key)] = true
			}
			return true
		})
	}
	for key, group := range groups {
		if d.keys[key] == nil {
			d.keys[key] = &target{units: group.units}
		}
	}
	return d
}

func enter(names map[string]*target, name string, unit int) {
	switch known := names[name]; {
	case name == "":
	case known == nil:
		names[name] = &target{units: []int{unit}}
	case known.units[len(known.units)-1] != unit:
		known.units, known.ambiguous = append(known.units, unit), true
	}
}

const idPattern = `#?((?:[a-z]{1,8}-?)??` + number + `[a-z]?)`

var (
	aside       = pattern(`\([^()]*\)`)
	listBreak   = pattern(`(?i)[,;、\n]|\s(?:and|&|\+|/|plus|or|then)\s`)
	leadingID   = pattern(`(?i)^(?:and\s+)?(?:(` + taskWords + `|` + phaseWords + `)s?\s*)?` + idPattern + `(?:\s*(?:-|–|\.\.+|to|through)\s*` + idPattern + `)?(?:$|[\s:.)/&+]\s*)`)
	letterID    = pattern(`^(?:((?i:` + taskWords + `|` + phaseWords + `))s? +)?([A-Z]|[IVX]{2,5})(?:$|\s*[–—:]| - )`)
	mentionedID = pattern(`(?i)\b(?:task|phase) #?\d`)
	saysNone    = pattern(`(?i)^[\W_]*(?:none|nothing|n/a|no (?:dependenc|blocker|prereq))`)
)

// reference is a label or aside that names tasks.
type reference struct {
	Place
	text      string
	strict    bool // everything in it must name a task
	tentative bool // it may be prose
	ofStep    bool // it is about a step inside the unit
}

// resolve calls found for all that ref names. It returns the part, if any, that is about something else.
func (d directory) resolve(ref reference, found func(*target)) (outside string, err error) {
	text := strings.Trim(narrow(ref.text), " |.*_`[]\"'")
	if whole := d.titles[sameTitle(clip(text, 200))]; whole != nil && d.keys[sameKey(text)] == nil {
		return "", d.accept(ref, text, whole, found)
	}
	if isNone(text) || saysNone().MatchString(clip(text, 40)) {
		return "", nil
	}
	if bare := aside().ReplaceAllString(text, ""); strings.TrimSpace(bare) != "" {
		text = bare
	}
	pieces := strings.Split(text, ",")
	if strings.Trim(text, "0123456789, ") != "" {
		pieces = listBreak().Split(text, -1)
	}
	inProse := false
	for _, piece := range pieces {
		piece = strings.Trim(piece, " .*_`[]()\"'")
		named, err := d.resolvePiece(ref, piece, found)
		switch {
		case err != nil:
			return "", err
		case named:
			inProse = strings.ContainsAny(piece, "—–:")
		case piece == "" || inProse:
		case ref.strict:
			return "", d.unknown(ref, piece)
		case outside == "":
			outside = piece
		}
	}
	return outside, nil
}

func (d directory) resolvePiece(ref reference, piece string, found func(*target)) (named bool, err error) {
	if known := d.keys[sameKey(piece)]; known != nil {
		return true, d.accept(ref, piece, known, found)
	}
	if known := d.titles[sameTitle(piece)]; known != nil {
		return true, d.accept(ref, piece, known, found)
	}
	piece = strings.NewReplacer("`", "", "*", "", "[", "", "]", "").Replace(piece)
	if m := letterID().FindStringSubmatch(clip(piece, 80)); m != nil && (m[1] != "" || d.keys[sameKey(m[2])] != nil) {
		return true, d.resolveRange(ref, strings.ToLower(m[1]), m[2], "", found)
	}
	for piece != "" {
		m := leadingID().FindStringSubmatch(clip(piece, 80))
		if m == nil {
			at := mentionedID().FindStringIndex(piece)
			if at == nil || named || at[0] == 0 {
				break
			}
			piece = piece[at[0]:]
			continue
		}
		word, rest := strings.ToLower(m[1]), piece[min(len(m[0]), len(piece)):]
		// "2 spare disks" and "ES2020" are prose.
		isCount := word == "" && prefix(m[2]) == "" && !ref.strict && !named && rest != "" && rest[0] >= 'a' && rest[0] <= 'z' && strings.HasSuffix(m[0], m[2]+" ")
		if isCount || !d.prefixes[prefix(sameKey(m[2]))] {
			break
		}
		if err := d.resolveRange(ref, word, m[2], m[3], found); err != nil {
			return false, err
		}
		named, piece = true, rest
	}
	return named, nil
}

func (d directory) resolveRange(ref reference, word, from, to string, found func(*target)) error {
	var ends []*target
	for _, id := range slices.DeleteFunc([]string{from, to}, func(id string) bool { return id == "" }) {
		known := d.keys[word+sameKey(id)]
		if known == nil && (word == "" || taskWord().MatchString(word)) {
			known = d.keys[sameKey(id)]
		}
		if known == nil {
			return d.unknown(ref, strings.TrimSpace(word+" "+id))
		}
		if err := d.accept(ref, id, known, found); err != nil {
			return err
		}
		ends = append(ends, known)
	}
	between := &target{inner: ends[0].inner}
	for i := ends[0].units[0] + 1; i < ends[len(ends)-1].units[0]; i++ {
		between.units = append(between.units, i)
	}
	return d.accept(ref, "", between, found)
}

func (d directory) accept(ref reference, text string, known *target, found func(*target)) error {
	if known.ambiguous {
		return ref.errorf("%q could mean the task at %s or the one at %s; give them different ids",
			clip(text, 60), d.units[known.units[0]].place(), d.units[known.units[1]].place())
	}
	if *d.budget -= len(known.units); *d.budget < 0 {
		return tooDense(ref.Place)
	}
	found(known)
	return nil
}

func (d directory) unknown(ref reference, text string) error {
	return ref.errorf("unknown task %q: no task in this plan has that id or title", clip(text, 60))
}
