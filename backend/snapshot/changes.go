package snapshot

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"eki/backend/machine"
)

// change is one path before and after. The two are alike only for git's objects that other changes need.
type change struct {
	Path          string
	Before, After *entry
	At            int64 // when After was seen, in Unix nanoseconds
	Needed        bool  // it has not changed
	Git           gitFacts
}

// compare takes listings that have their refs.
func (f *folder) compare(ctx context.Context, before, after listing) []change {
	var changes []change
	now := time.Now().UnixNano()
	for path, old := range before {
		if !f.same(old, after[path]) {
			changes = append(changes, change{Path: path, Before: old, After: after[path], At: now})
		}
	}
	for path, e := range after {
		if before[path] == nil {
			changes = append(changes, change{Path: path, After: e, At: now})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.Path, b.Path) })
	return f.inGitTerms(ctx, withoutPlaceholders(changes), before, after)
}

// withoutPlaceholders drops the empty folders that Claude Code's sandbox keeps for as long as any turn in the repository lasts.
func withoutPlaceholders(changes []change) []change {
	for _, name := range []string{".claude/.cc-writes", ".claude"} {
		i := slices.IndexFunc(changes, func(c change) bool { return c.Path == name })
		holds := slices.ContainsFunc(changes, func(c change) bool { return c.Path != name && machine.Within(c.Path, name) })
		if i >= 0 && !holds && changes[i].comesOrGoesAsDir() {
			changes = slices.Delete(changes, i, i+1)
		}
	}
	return changes
}

func (c change) comesOrGoesAsDir() bool {
	return c.Before == nil && c.After.isDir() || c.After == nil && c.Before.isDir()
}

// extend adds a later attempt's changes. A path that somebody else changed in between keeps both of its changes.
func (s Store) extend(changes, later []change) []change {
	last := make(map[string]int, len(changes))
	for i, c := range changes {
		last[c.Path] = i
	}
	for _, c := range later {
		i, ok := last[c.Path]
		if !ok || !s.same(changes[i].After, c.Before) {
			changes = append(changes, c)
			continue
		}
		first := &changes[i]
		first.After, first.At, first.Needed = c.After, c.At, first.Needed && c.Needed
	}
	return slices.DeleteFunc(changes, func(c change) bool { return c.Git.Part != gitObject && s.same(c.Before, c.After) })
}

// lines says what changed, in the way of `git status --short`.
func lines(changes []change) []string {
	parents := map[string]bool{}
	for _, c := range changes {
		parents[filepath.Dir(c.Path)] = true
	}
	var all []string
	for _, c := range changes {
		// A folder that came or went goes without saying if its files are listed.
		if implied := c.Git.Dir == "" && parents[c.Path] && c.comesOrGoesAsDir(); !c.Needed && !implied {
			all = append(all, c.line())
		}
	}
	return sortedLines(all)
}

func sortedLines(all []string) []string {
	slices.SortFunc(all, compareLines)
	return slices.Compact(all)
}

func compareLines(a, b string) int { return cmp.Or(cmp.Compare(a[2:], b[2:]), cmp.Compare(a, b)) }

func (c change) line() string {
	alone := c.Git.Whole == "" && !c.Git.quiet() && c.Git.Part != gitTable // it does not share its line
	switch {
	case c.Git.Whole == made, alone && c.Before == nil:
		return "A " + c.label()
	case c.Git.Whole == destroyed, alone && c.After == nil:
		return "D " + c.label()
	}
	return "M " + c.label()
}

func (c change) label() string {
	switch {
	case c.Git.Whole != "":
		return label(c.Git.Dir, true)
	case c.Git.quiet():
		return label(c.Git.Dir, true) + " (git's own records)"
	case c.Git.Part == gitStash:
		return label(filepath.Join(c.Git.Dir, stashRef), false)
	case c.Git.Part == gitTable:
		return label(filepath.Join(c.Git.Dir, "reftable"), true)
	}
	return label(c.Path, cmp.Or(c.After, c.Before).isDir())
}

// label is a path as one line of text.
func label(path string, dir bool) string {
	if dir {
		path += "/"
	}
	if !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(path)
	}
	return path
}
