package snapshot

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"eki/backend/proc"
)

// temporaryName is what a file is called until it is whole. It is always the same, so the next undo clears up after a killed one.
const temporaryName = ".eki-undo"

// writer carries out a plan. It writes through os.Root, so no link leads it out of the scope.
type writer struct {
	*planner
	roots map[string]*os.Root
	modes map[string]fs.FileMode // what folders are to be left with, once nothing more is written in them
}

// apply leaves alone, and names, whatever has changed since the plan or cannot be written.
func (p *planner) apply() error {
	w := writer{planner: p, roots: map[string]*os.Root{}, modes: map[string]fs.FileMode{}}
	for _, tree := range p.scope.trees() {
		err := os.MkdirAll(p.scope.abs(tree), 0o700)
		if err == nil {
			w.roots[tree], err = os.OpenRoot(p.scope.abs(tree))
		}
		if err != nil {
			return err
		}
		defer w.roots[tree].Close()
	}
	steps, failed := p.steps(), map[string]error{}
	for _, path := range slices.Backward(steps) {
		if now, next := p.now[path], p.next[path]; now != nil && !now.Packed && (next == nil || next.isDir() != now.isDir()) {
			failed[path] = w.remove(now)
		}
	}
	for _, path := range steps {
		if next := p.next[path]; next != nil && failed[path] == nil {
			failed[path] = w.place(next)
			proc.KillPoint("undoing")
		}
	}
	deepestFirst := func(a, b string) int { return len(p.scope.abs(b)) - len(p.scope.abs(a)) }
	for _, dir := range slices.SortedFunc(maps.Keys(w.modes), deepestFirst) {
		if root, name := w.locate(dir); p.next[dir].isDir() || failed[dir] != nil {
			failed[dir] = cmp.Or(failed[dir], root.Chmod(name, w.modes[dir]))
		}
	}
	for path, err := range failed {
		if err != nil {
			p.leave(path, err.Error())
			p.last[path] = change{Path: path, After: cmp.Or(p.now[path], &entry{})} // so that it is named, whatever it is
		}
	}
	return nil
}

func (w writer) locate(path string) (*os.Root, string) {
	if filepath.IsAbs(path) {
		return w.roots[w.scope.CommonDir], "." + strings.TrimPrefix(path, w.scope.CommonDir)
	}
	return w.roots["."], path
}

// enter makes a folder writable for now, as those of Go's module cache are not.
func (w writer) enter(dir string) {
	if _, entered := w.modes[dir]; !entered && w.now[dir].isDir() && w.now[dir].Mode&0o700 != 0o700 {
		root, name := w.locate(dir)
		if root.Chmod(name, w.now[dir].Mode|0o700) == nil {
			w.modes[dir] = w.now[dir].Mode
		}
	}
}

var errMoved = errors.New("it is not as eki saw it a moment ago; undo again")

// expect fails unless the path is as it was listed, which is what there is a copy of.
func (w writer) expect(path string, listed *entry) error {
	var stat unix.Stat_t
	err := unix.Lstat(w.scope.abs(path), &stat)
	switch {
	case listed == nil || listed.Packed:
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	case err != nil:
	case listed.isFile():
		if stampOf(&stat).sameBytes(listed.Stamp) {
			return nil
		}
	case modeOf(&stat).Type() == listed.Mode.Type():
		return nil
	}
	return errMoved
}

func (w writer) remove(e *entry) error {
	root, name := w.locate(e.Path)
	w.enter(filepath.Dir(e.Path))
	if err := w.expect(e.Path, e); err != nil {
		return err
	}
	if e.Unsaved == rebuilt {
		return root.RemoveAll(name)
	}
	if e.isDir() {
		_ = root.Remove(name + "/" + temporaryName)
	}
	if w.scope.isTree(e.Path) {
		return os.Remove(root.Name())
	}
	return root.Remove(name)
}

func (w writer) place(e *entry) error {
	root, name := w.locate(e.Path)
	now := w.now[e.Path]
	if !w.scope.isTree(e.Path) {
		w.enter(filepath.Dir(e.Path))
	}
	if e.isDir() {
		if !now.isDir() && !w.scope.isTree(e.Path) {
			if err := root.Mkdir(name, 0o700); err != nil {
				return err
			}
		}
		w.modes[e.Path] = e.Mode
		return root.Chmod(name, e.Mode|0o700)
	}
	temporary := filepath.Join(filepath.Dir(name), temporaryName)
	_ = root.Remove(temporary)
	defer root.Remove(temporary) //nolint:errcheck // it is gone unless something failed
	if err := w.fill(root, temporary, e); err != nil {
		return err
	}
	if now.isDir() {
		now = nil // it has just been removed
	}
	if err := w.expect(e.Path, now); err != nil {
		return err
	}
	return root.Rename(temporary, name)
}

func (w writer) fill(root *os.Root, name string, e *entry) error {
	if !e.isFile() {
		return root.Symlink(e.Text, name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(w.copyTo(file, e), file.Chmod(e.Mode), file.Close())
}
