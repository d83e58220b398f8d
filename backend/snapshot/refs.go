package snapshot

import (
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
)

// withRefs lists each packed ref as a file of its own, so that packing refs changes none of them.
func (s Store) withRefs(l listing) listing {
	all := maps.Clone(l)
	for path, e := range l {
		dir, ok := strings.CutSuffix(path, "/packed-refs")
		if !ok || l[dir+"/HEAD"] == nil && l[dir+"/objects"] == nil {
			continue
		}
		refs, _ := s.packedRefs(e)
		for name, id := range refs {
			if path := dir + "/" + name; all[path] == nil || all[path].isDir() {
				all[path] = textEntry(path, 0o644, id+"\n")
				all[path].Packed = true
			}
		}
	}
	return all
}

// packedRefs reads a packed-refs file, and reports whether git could.
func (s Store) packedRefs(file *entry) (refs map[string]string, sound bool) {
	text, ok := s.text(file)
	refs = map[string]string{}
	for line := range strings.Lines(text) {
		id, name := packedRef(line)
		switch {
		case !strings.HasSuffix(line, "\n"):
			return nil, false
		case name != "":
			refs[name] = id
		case !strings.HasPrefix(line, "^") && !strings.HasPrefix(line, "# pack-refs with:"):
			return nil, false
		}
	}
	return refs, ok || file == nil
}

func packedRef(line string) (id, name string) {
	id, name, _ = strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	if !strings.HasPrefix(name, "refs/") || !filepath.IsLocal(name) || filepath.Clean(name) != name || len(id) < 40 {
		return "", ""
	}
	return id, name
}

// unpack takes the refs that are to go out of packed-refs, where they would otherwise live on.
func (p *planner) unpack(dir string) {
	file := p.next[dir+"/packed-refs"]
	text, ok := p.text(file)
	var kept strings.Builder
	keep := true
	for line := range strings.Lines(text) {
		if _, name := packedRef(line); name != "" { // a line that peels a tag goes with the tag's
			keep = p.next[dir+"/"+name].isFile()
		}
		if keep {
			kept.WriteString(line)
		}
	}
	if ok && kept.String() != text {
		p.next[file.Path] = textEntry(file.Path, file.Mode&fs.ModePerm, kept.String())
	}
}

// headRef is the path of the ref that a git directory has checked out, or "" if its HEAD is detached.
func (s Store) headRef(l listing, dir, common string) string {
	head, _ := s.text(l[dir+"/HEAD"])
	if name, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: "); ok {
		return common + "/" + name
	}
	return ""
}

// headCommit tells one checked-out commit from another. With reftable it tells any two states of the refs apart.
func (s Store) headCommit(l listing, dir, common string) string {
	path := s.headRef(l, dir, common)
	if tables := common + "/reftable/tables.list"; l[tables] != nil {
		path = tables
	} else if path == "" {
		path = dir + "/HEAD"
	}
	commit, _ := s.text(l[path])
	return commit
}

// checkedOut maps the paths of refs to the git directories that have them checked out.
func (s Store) checkedOut(l listing) map[string]string {
	refs := map[string]string{}
	for dir, common := range l.gitDirs() {
		refs[s.headRef(l, dir, common)] = dir
	}
	return refs
}

// mergeStash takes the stash's log from after back to before, keeping what has been stashed or dropped since.
func (s Store) mergeStash(c change, now *entry) (log, top string) {
	entries := func(e *entry) (list []string, has map[string]bool) {
		text, _ := s.text(e)
		has = map[string]bool{}
		for line := range strings.Lines(text) {
			_, rest, _ := strings.Cut(line, " ") // the first word is the entry below, and changes when that is dropped
			list, has[rest] = append(list, rest), true
		}
		return list, has
	}
	before, inBefore := entries(c.Before)
	_, inAfter := entries(c.After)
	current, inCurrent := entries(now)
	add := func(rest string) {
		id, _, _ := strings.Cut(rest, " ")
		if top == "" {
			top = strings.Repeat("0", len(id))
		}
		log, top = log+top+" "+rest, id
	}
	for _, rest := range before {
		if inCurrent[rest] || !inAfter[rest] {
			add(rest)
		}
	}
	for _, rest := range current {
		if !inBefore[rest] && !inAfter[rest] {
			add(rest)
		}
	}
	return log, top
}
