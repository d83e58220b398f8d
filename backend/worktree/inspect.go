package worktree

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Inspect reports whether head differs from base, and warns of work in submodules, which no branch of this repository holds.
func (s *Shell) Inspect(ctx context.Context, base, head string) (changed bool, warnings []string, err error) {
	records, err := s.tree.Repo().Records(ctx, "diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", base, head)
	for pair := range slices.Chunk(records, 2) {
		if strings.Fields(pair[0])[1] == gitlink {
			warnings = append(warnings, "it moves the submodule "+pair[1]+" to a commit that may exist only in its worktree; push that one yourself")
		}
	}
	if err != nil || !exists(filepath.Join(s.tree.Dir, ".gitmodules")) {
		return len(records) > 0, warnings, err
	}
	// Confined, because git obeys a submodule's own config.
	ran, err := s.Run(ctx, "submodules", `git submodule --quiet foreach --recursive '[ -z "$(git status --porcelain)" ] || echo "$displaypath"' 2>/dev/null`)
	for path := range strings.Lines(ran.Tail) {
		warnings = append(warnings, "its edits in the submodule "+strings.TrimSpace(path)+" are not committed; they are only in its worktree")
	}
	return len(records) > 0, warnings, err
}

// Unresolved returns those of the files that still have a conflict marker.
func (t *Tree) Unresolved(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		_, data, _ := readEntry(filepath.Join(t.Dir, name), maxSavedFile)
		return !bytes.Contains(append([]byte("\n"), data...), []byte("\n<<<<<<< "))
	})
}
