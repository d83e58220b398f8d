package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"eki/backend/machine"
)

// A sandbox mounts each read-only path afresh for every command.
const maxReadOnly = 32

// survey lists the scope, and leaves out what keeps it from fitting the limits:
// an ignored folder that takes much of them, or else the largest files.
func (f *folder) survey(ctx context.Context) (listing, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, f.Limits.SaveTime(), f.refusal("cannot be listed within %v", "save_seconds", f.Limits.SaveTime()))
	defer cancel()
	known := listing{}
	known.addFolders(f.scope, f.scope.name(f.scope.Dir))
	for range maxReadOnly {
		found, err := f.walk(ctx, known, f.Limits.SaveFiles)
		if err != nil {
			return nil, err
		}
		if err = f.fit(found); err == nil {
			return found, nil
		}
		dir := f.heaviestIgnored(ctx, found)
		if dir == nil {
			return nil, err
		}
		dir.Unsaved, known[dir.Path] = tooLarge, dir
	}
	return nil, f.refusal("holds more than %d files", "save_files", f.Limits.SaveFiles)
}

func (f *folder) fit(found listing) error {
	if len(found) > f.Limits.SaveFiles {
		return f.refusal("holds more than %d files", "save_files", f.Limits.SaveFiles)
	}
	found.leaveLargest(f.Limits.SaveBytes(), nil)
	readOnly := found.where(func(e *entry) bool { return e.Unsaved.readOnly() })
	switch {
	case found["."].lost():
		return fmt.Errorf("%s is %s, so an ask there could not be undone; ask from another folder", f.scope.Root, found["."].Unsaved)
	case len(readOnly) <= maxReadOnly:
		return nil
	case slices.ContainsFunc(readOnly, func(e *entry) bool { return e.Unsaved == tooLarge }):
		return f.refusal("holds more than %v GB", "save_gb", f.Limits.SaveGB)
	}
	return fmt.Errorf("%d files in %s cannot be read, such as %s, so an ask there could not be undone; change their permissions, or ask from another folder",
		len(readOnly), f.scope.Root, readOnly[0].Path)
}

func (f *folder) refusal(problem, key string, limit any) error {
	instead := "ask from a smaller folder"
	if f.scope.GitDir != "" {
		instead = "use `eki ask --branch`, which works in a checkout of its own"
	}
	return fmt.Errorf("%s %s, so an ask there could not be undone; %s, or raise %s under [undo] in config.toml",
		f.scope.Root, fmt.Sprintf(problem, limit), instead, key)
}

// leaveLargest gives up the largest files until those that have no copy yet fit in room.
func (l listing) leaveLargest(room int64, previous listing) {
	files := l.where(func(e *entry) bool {
		old := previous[e.Path]
		return e.hasBytes() && (old.lost() || !e.sameFile(old))
	})
	for _, file := range files {
		room -= file.Stamp.Size
	}
	if room >= 0 {
		return
	}
	slices.SortFunc(files, largestFirst)
	for i := 0; room < 0; i++ {
		files[i].Unsaved, room = tooLarge, room+files[i].Stamp.Size
	}
}

// heaviestIgnored is the ignored folder that takes the largest share of the limits, if that is over a quarter.
func (f *folder) heaviestIgnored(ctx context.Context, found listing) *entry {
	shares := map[string]float64{}
	for path, e := range found {
		share := 1/float64(f.Limits.SaveFiles) + float64(e.Stamp.Size)/float64(f.Limits.SaveBytes())
		for dir := filepath.Dir(path); !f.scope.isTree(path) && !f.scope.isTree(dir); dir = filepath.Dir(dir) {
			shares[dir] += share
		}
	}
	heavy := f.ignored(ctx, found.where(func(e *entry) bool { return shares[e.Path] > 0.25 && !machine.Within(f.scope.Dir, f.scope.abs(e.Path)) }))
	if len(heavy) == 0 {
		return nil
	}
	return slices.MaxFunc(heavy, func(a, b *entry) int { return cmp.Compare(shares[a.Path], shares[b.Path]) })
}
