package snapshot

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"eki/backend/api"
	"eki/backend/machine"
)

// Request says what to undo.
type Request struct {
	Paths []string // absolute; none is everything
	Redo  bool     // take back the undoing instead
	// Allow is asked, with the folder locked, whether to carry out the plan.
	Allow func(Scope, api.Undone) (bool, error)
}

// Undo takes back a record's changes. Whatever it replaces is saved first. If it is cut off, it can be repeated.
func (s Store) Undo(ctx context.Context, name string, req Request) (api.Undone, error) {
	f, r, err := s.openRecord(ctx, name)
	if err != nil {
		return api.Undone{}, err
	}
	defer f.Close()
	all := r.Changes
	if req.Redo {
		if all = r.Undone; len(all) == 0 {
			return api.Undone{}, errors.New("nothing of it is undone")
		}
	}
	changes, err := r.Scope.choose(all, req.Paths)
	if err != nil {
		return api.Undone{}, err
	}
	now, err := f.look(ctx, r.known(), f.readLatest()())
	if err != nil {
		return api.Undone{}, err
	}
	p := f.plan(ctx, f.withRefs(now), changes)
	if allowed, err := req.Allow(r.Scope, p.outcome()); !allowed || err != nil || len(p.steps()) == 0 {
		return p.outcome(), err
	}
	if !req.Redo {
		undoing := f.compare(ctx, p.now, p.next)
		for i := range undoing {
			undoing[i].Git.Shared = false // this change is known to be eki's
		}
		r.Undone = f.extend(r.Undone, undoing)
		if err := s.write(name, r); err != nil {
			return api.Undone{}, err
		}
	}
	if err := p.apply(); err != nil || !req.Redo {
		return p.outcome(), err
	}
	r.Undone = slices.DeleteFunc(r.Undone, func(c change) bool {
		_, chosen := p.last[c.Path]
		return chosen && p.left[c.Path] == "" && !c.Needed
	})
	if !slices.ContainsFunc(r.Undone, func(c change) bool { return !c.Git.quiet() }) {
		r.Undone = nil
	}
	return p.outcome(), s.write(name, r)
}

// known is the folders that have to be listed as they were then, whatever git ignores by now.
func (r record) known() listing {
	known := listing{}
	for _, e := range r.Unsaved {
		known[e.Path] = e
	}
	for _, c := range slices.Concat(r.Changes, r.Undone) {
		for _, e := range []*entry{c.Before, c.After} {
			if e.isDir() && (known[c.Path] == nil || !e.lost()) && e.Unsaved != unreadable {
				known[c.Path] = e
			}
		}
		if !r.Scope.isTree(c.Path) {
			known.addFolders(r.Scope, filepath.Dir(c.Path))
		}
	}
	return known
}

// choose returns the changes at or below the paths, with what those need.
func (s Scope) choose(all []change, paths []string) ([]change, error) {
	if len(paths) == 0 {
		return all, nil
	}
	chosen, also := make([]bool, len(all)), map[string]bool{}
	all = slices.Clone(all)
	for _, path := range paths {
		matched := false
		for i, c := range all {
			if c.Needed || !c.isAt(s, path) {
				continue
			}
			chosen[i], matched = true, true
			if !machine.Within(s.abs(c.Git.Dir), path) { // it is named itself, not with its whole repository
				all[i].Git.Shared = false
			}
			also[c.Git.Dir+"/objects"] = c.Git.Dir != ""
			for dir := c.Path; !s.isTree(dir) && c.Before != nil; {
				dir = filepath.Dir(dir)
				also[dir+"/"] = true
			}
		}
		if !matched {
			return nil, fmt.Errorf("%s is not among the changes", label(path, false))
		}
	}
	var changes []change
	for i, c := range all {
		if chosen[i] || c.Git.Part == gitObject && also[c.Git.Dir+"/objects"] || also[c.Path+"/"] && c.Before.isDir() && !c.After.isDir() {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// isAt reports whether a change lies at or below a path. A ref's log goes with the ref.
func (c change) isAt(s Scope, path string) bool {
	if c.Git.Part == gitLog || c.Git.Part == gitStash {
		if ref, err := filepath.Rel(c.Git.Dir+"/logs", c.Path); err == nil && machine.Within(s.abs(c.Git.Dir+"/"+ref), path) {
			return true
		}
	}
	return machine.Within(s.abs(c.Path), path)
}
