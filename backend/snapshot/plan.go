package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"eki/backend/api"
)

// planner works out the folder as an undo is to leave it. It writes nothing there.
type planner struct {
	*folder
	now, next listing // with their refs. What stays as it is has the same entry in both
	changes   []change
	last      map[string]change // by path
	merged    map[string]bool
	left      map[string]string // why a path is left alone
	heads     map[string]string // checkedOut(next), once it is needed
}

const editedSince = "it has been edited since"

// plan takes back the changes, the newest first.
func (f *folder) plan(ctx context.Context, now listing, changes []change) *planner {
	p := &planner{folder: f, now: now, next: maps.Clone(now), changes: changes}
	p.last, p.merged, p.left = map[string]change{}, map[string]bool{}, map[string]string{}
	for _, c := range changes {
		p.last[c.Path] = c
	}
	p.removeNewRepositories(ctx)
	order := slices.Clone(changes)
	slices.Reverse(order)
	slices.SortStableFunc(order, func(a, b change) int { return cmp.Compare(a.Git.Part, b.Git.Part) })
	for _, c := range order {
		switch {
		case p.left[c.Path] != "", c.Git.Whole == made:
		case c.Git.Dir != "":
			p.revertInGit(ctx, c)
		default:
			p.revert(ctx, c)
		}
	}
	for dir := range p.next.gitDirs() {
		p.unpack(dir)
	}
	p.keepParents()
	p.makeParents()
	return p
}

func (p *planner) set(path string, e *entry) {
	if e == nil {
		delete(p.next, path)
	} else {
		p.next[path] = e
	}
}

// leave calls off whatever was planned for a path.
func (p *planner) leave(path, why string) {
	p.set(path, p.now[path])
	p.left[path] = why
}

func (p *planner) revert(ctx context.Context, c change) {
	now := p.next[c.Path]
	switch {
	case p.same(now, c.Before), now.isDir() && c.Before.isDir() && !c.After.isDir():
	case now.isDir() && c.Before.isDir() && p.same(now, c.After): // only its mode
		p.set(c.Path, c.Before)
	case c.Before.lost():
		p.left[c.Path] = "it had no copy: " + c.Before.Unsaved.String()
	case now.isFile() && now.Unsaved == unreadable && c.Before.isFile() && now.Stamp.sameBytes(c.Before.Stamp): // only its mode
		p.set(c.Path, c.Before)
	case now.lost() && now.Unsaved != rebuilt && now.Unsaved != special:
		p.left[c.Path] = "no copy can be kept of it (" + now.Unsaved.String() + "); move or delete it yourself, and undo again"
	case now.isDir() && now.lost() && p.touchedSince(c):
		p.left[c.Path] = editedSince
	case p.same(now, c.After), now == nil && c.After.lost(), now.isDir() && c.After.isDir() && !c.Before.isDir():
		p.set(c.Path, c.Before)
	case now == nil:
		p.left[c.Path] = "it has been deleted since"
	default:
		if merged := p.mergeFile(ctx, c, now); merged == nil {
			p.left[c.Path] = editedSince
		} else if !p.same(merged, now) {
			p.next[c.Path], p.merged[c.Path] = merged, true
		}
	}
}

// touchedSince reports whether anything has happened in a folder that has no copy.
func (p *planner) touchedSince(c change) bool {
	return filepath.WalkDir(p.scope.abs(c.Path), func(path string, _ fs.DirEntry, err error) error {
		var stat unix.Stat_t
		if err != nil || unix.Lstat(path, &stat) != nil || stat.Ctim.Nano() > c.At {
			return errDiffer
		}
		return nil
	}) != nil
}

// keepParents keeps the folders around whatever stays.
func (p *planner) keepParents() {
	for _, e := range p.next.where(func(e *entry) bool { return !e.Packed && p.now[e.Path] != nil && !p.now[e.Path].Packed }) {
		for path := e.Path; !p.scope.isTree(path); {
			if path = filepath.Dir(path); p.next[path].isDir() {
				break
			}
			p.leave(path, "it holds files that stay")
		}
	}
}

// makeParents gives each new path its folders, or leaves it out if a file or a link is in their place.
func (p *planner) makeParents() {
	for _, e := range p.next.where(func(e *entry) bool { return p.now[e.Path] != e }) {
		var missing []string
		path := e.Path
		for !p.scope.isTree(path) {
			if path = filepath.Dir(path); p.next[path] != nil {
				break
			}
			missing = append(missing, path)
		}
		if parent := p.next[path]; path != e.Path && parent != nil && !parent.isDir() {
			p.leave(e.Path, label(path, false)+" is no longer a folder")
			continue
		}
		for _, path := range missing {
			p.next[path] = &entry{Path: path, Mode: fs.ModeDir | 0o755}
		}
	}
}

// steps lists the paths that are to change, each folder before what is in it.
func (p *planner) steps() (paths []string) {
	for path, e := range p.now {
		if p.next[path] != e {
			paths = append(paths, path)
		}
	}
	for path := range p.next {
		if p.now[path] == nil {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(p.scope.abs(a), p.scope.abs(b)) })
	return paths
}

// outcome says what the plan does, and what it leaves alone.
func (p *planner) outcome() (result api.Undone) {
	result.Root = p.scope.Root
	var steps []change
	for _, path := range p.steps() {
		c, known := p.last[path]
		if !known {
			continue // a folder that a file needs, or packed-refs
		}
		c.Before, c.After, c.Needed = p.now[path], p.next[path], false
		c.Git.Whole = map[string]string{made: destroyed, destroyed: made}[c.Git.Whole]
		if steps = append(steps, c); p.merged[path] {
			result.Merged = append(result.Merged, c.label())
		}
	}
	result.Steps = lines(steps)
	holdsLeft := map[string]bool{}
	for path := range p.left {
		holdsLeft[filepath.Dir(path)] = true
	}
	for path, why := range p.left {
		c := p.last[path]
		matters := !c.Git.quiet() || c.Git.Whole == made || c.Before.lost()
		implied := holdsLeft[path] && c.Before == nil && c.Git.Dir == ""
		if c.Path != "" && matters && !implied {
			result.Left = append(result.Left, c.label()+": "+why)
		}
	}
	slices.Sort(result.Left)
	result.Left = slices.Compact(result.Left)
	return result
}
