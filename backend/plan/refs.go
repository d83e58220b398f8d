package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// target is what an id or title names.
type target struct {
	entries   []int
	ambiguous bool // several tasks have this name, as opposed to one heading having several tasks
	inner     bool // it names a step inside the task
}

// directory finds tasks by the names that a plan uses for them.
type directory struct {
	entries  []*entry
	keys     map[string]*target
	titles   map[string]*target
	prefixes map[string]bool
	firsts   map[string]int // the lowest number of each series of ids
	budget   *int           // how many more tasks may be named, repeats included
}

func newDirectory(entries []*entry) directory {
	d := directory{entries, map[string]*target{}, map[string]*target{}, map[string]bool{"": true}, map[string]int{}, new(10 * maxEdges)}
	keyed := slices.ContainsFunc(entries, func(e *entry) bool { return e.Key != "" && e.Key != e.Title })
	aliases, steps, groups := map[string]*target{}, map[string]*target{}, map[string]*target{}
	for i, e := range entries {
		enter(d.keys, sameKey(e.Key), i)
		enter(d.titles, sameTitle(e.Title), i)
		d.prefixes[prefix(sameKey(e.Key))] = true
		if !keyed {
			enter(d.keys, strconv.Itoa(i+1), i)
		}
		for _, alias := range e.aliases {
			enter(aliases, sameKey(alias), i)
		}
		for _, step := range e.steps {
			steps[sameKey(step)], d.prefixes[prefix(sameKey(step))] = cmp.Or(steps[sameKey(step)], &target{entries: []int{i}, inner: true}), true
		}
		for _, group := range e.groups {
			enter(groups, group, i)
			groups[group].ambiguous = false
		}
	}
	for _, further := range []map[string]*target{aliases, steps, groups} {
		for key, t := range further {
			d.keys[key] = cmp.Or(d.keys[key], t)
		}
	}
	for key := range d.keys {
		series, n := cutSeries(key)
		if first, seen := d.firsts[series]; !seen || n < first {
			d.firsts[series] = n
		}
	}
	return d
}

func enter(names map[string]*target, name string, task int) {
	switch known := names[name]; {
	case name == "":
	case known == nil:
		names[name] = &target{entries: []int{task}}
	case known.entries[len(known.entries)-1] != task:
		known.entries, known.ambiguous = append(known.entries, task), true
	}
}

// cutSeries splits an id such as 2.4 or t12 before its last number.
func cutSeries(id string) (series string, n int) {
	series = strings.TrimRight(id, "0123456789")
	n, _ = strconv.Atoi(id[len(series):])
	return series, n
}

// isElsewhere tells an id from another file, such as story 1.4 in epic 2, from one that is mistyped.
func (d directory) isElsewhere(id string) bool {
	series, n := cutSeries(id)
	first, known := d.firsts[series]
	return !known || n < first
}

const idPattern = `#?((?:[a-z]{1,8}-?)??` + number + `[a-z]?)`

var (
	aside       = pattern(`\([^()]*\)`)
	listBreak   = pattern(`(?i)[,;、・\n]|\s(?:{and}|&|\+|/|plus|or|then)\s|[和与及と]`)
	leadingID   = pattern(`(?i)^(?:{and}\s+)?(?:(` + stepWord + `)` + plural + `\s*)?` + idPattern + `(?:\s*(?:[-–~〜]|\.\.+|to|through|bis|à| a )\s*` + idPattern + `)?(?:$|[\s:.)/&+]\s*|[^\x00-\x{2fff}])`)
	letterID    = pattern(`^(?:((?i:` + stepWord + `))s? +)?([A-Z]|[IVX]{2,5})(?:$|\s*[–—:]| - )`)
	mentionedID = pattern(`(?i)(?:\b|[^\x00-\x7f]|^)(` + stepWord + `|stories)` + plural + ` ?#?\d`)
)

func saysNone(text string) bool { return opensWith(text, noneWord) != "" }

// search is one reference while it is being resolved.
type search struct {
	directory
	reference
	found   []*target
	outside string // the first part that is about something else
}

// resolve finds all that ref names. It also returns the part, if any, that is about something else.
func (d directory) resolve(ref reference) (found []*target, outside string, err error) {
	s := &search{directory: d, reference: ref}
	text := strings.Trim(narrow(ref.text), " |.。*_`[]\"'")
	if whole := cmp.Or(d.keys[sameKey(text)], d.titles[sameTitle(clip(text, 200))]); whole != nil {
		err := s.accept(text, whole)
		return s.found, "", err
	}
	if isNone(text) || saysNone(text) {
		return nil, "", nil
	}
	if bare := aside().ReplaceAllString(text, ""); strings.TrimSpace(bare) != "" {
		text = bare
	}
	pieces := strings.Split(text, ",")
	if strings.Trim(text, "0123456789, ") != "" {
		pieces = listBreak().Split(text, -1)
	}
	inProse, word := false, ""
	for _, piece := range pieces {
		piece = strings.Trim(piece, " .*_`[]()\"'")
		switch named, err := s.piece(piece, &word); {
		case err != nil:
			return s.found, "", err
		case named:
			inProse = strings.ContainsAny(piece, "—–:")
		case piece == "" || inProse:
		case ref.strict:
			return s.found, "", s.unknown(piece)
		default:
			s.outside = cmp.Or(s.outside, piece)
		}
	}
	return s.found, s.outside, nil
}

// piece resolves one entry of a list. word is carried on from the last, as in "phases 1 and 2".
func (s *search) piece(piece string, word *string) (named bool, err error) {
	if known := cmp.Or(s.keys[name{word: *word, key: piece}.id()], s.keys[sameKey(piece)], s.titles[sameTitle(piece)]); known != nil && piece != "" {
		return true, s.accept(piece, known)
	}
	piece = wordFirst(strings.NewReplacer("`", "", "*", "", "[", "", "]", "", "stories", "story", "Stories", "story").Replace(piece))
	if m := letterID().FindStringSubmatch(clip(piece, 80)); m != nil && (m[1] != "" || s.keys[sameKey(m[2])] != nil) {
		return true, s.between(strings.ToLower(m[1]), m[2], "")
	}
	for piece != "" {
		m := leadingID().FindStringSubmatch(clip(piece, 80))
		if m == nil {
			if counted := countedName(piece); !named && counted.key != "" && s.keys[counted.id()] != nil {
				return true, s.accept(piece, s.keys[counted.id()])
			}
			at := mentionedID().FindStringSubmatchIndex(piece)
			if at == nil || named || at[2] == 0 {
				break
			}
			piece = piece[at[2]:]
			continue
		}
		rest := piece[min(len(m[0]), len(piece)):]
		// "2 spare disks" and "ES2020" are prose.
		isCount := m[1] == "" && prefix(m[2]) == "" && !s.strict && !named && rest != "" && rest[0] >= 'a' && rest[0] <= 'z' && strings.HasSuffix(m[0], m[2]+" ")
		if isCount || !s.prefixes[prefix(sameKey(m[2]))] && s.keys[sameKey(m[2])] == nil {
			break
		}
		*word = strings.ToLower(m[1])
		if err := s.between(*word, m[2], m[3]); err != nil {
			return false, err
		}
		named, piece = true, rest
	}
	return named, nil
}

// between resolves an id, or a range of them.
func (s *search) between(word, from, to string) error {
	var ends []*target
	for _, key := range slices.DeleteFunc([]string{from, to}, func(key string) bool { return key == "" }) {
		id := name{word: word, key: key}.id()
		if s.keys[id] == nil && (word == "" || means(word, taskWord)) {
			id = sameKey(key)
		}
		written := strings.TrimSpace(word + " " + key)
		switch known := s.keys[id]; {
		case known != nil:
			if err := s.accept(written, known); err != nil {
				return err
			}
			ends = append(ends, known)
		case s.tentative || !s.strict && s.isElsewhere(id):
			s.outside = cmp.Or(s.outside, written)
		default:
			return s.unknown(written)
		}
	}
	if len(ends) < 2 {
		return nil
	}
	inside := &target{inner: ends[0].inner}
	for i := ends[0].entries[0] + 1; i < ends[1].entries[0]; i++ {
		inside.entries = append(inside.entries, i)
	}
	return s.accept("", inside)
}

func (s *search) accept(text string, known *target) error {
	if known.ambiguous {
		return s.errorf("%q could mean the task at %s or the one at %s; give them different ids", clip(text, 60), s.entries[known.entries[0]].At, s.entries[known.entries[1]].At)
	}
	if *s.budget -= len(known.entries); *s.budget < 0 {
		return tooDense(s.Place)
	}
	s.found = append(s.found, known)
	return nil
}

func (s *search) unknown(text string) error {
	return s.errorf("unknown task %q: no task in this plan has that id or title", clip(text, 60))
}
