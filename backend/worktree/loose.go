package worktree

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"eki/backend/machine"
)

// maxCompared is the largest ignored file that is compared with the user's own.
const maxCompared = 16 << 20

// LooseFiles lists what no commit holds, unless a tool can make it again or the user's checkout has the same.
func (t *Tree) LooseFiles(ctx context.Context, runs History) ([]string, error) {
	names, err := t.Repo().Records(ctx, "ls-files", "-z", "--others", "--modified", "--directory", "--no-empty-directory")
	return slices.DeleteFunc(names, func(name string) bool {
		path := filepath.Join(t.Dir, name)
		if _, err := os.Lstat(path); err != nil { // setup deleted it
			return true
		}
		return isBuildOutput(path) && !touchedByUser(path, runs) || sameFile(path, filepath.Join(t.user.Root, name))
	}), err
}

func touchedByUser(folder string, runs History) bool {
	for file := range machine.FilesUnder(folder) {
		if runs.idleAt(file.ModTime()) && file.Name() != ".DS_Store" {
			return true
		}
	}
	return false
}

func isBuildOutput(path string) bool {
	kind, sure := machine.BuiltIn(path)
	return sure || kind == machine.Output || machine.TaggedAsCache(path) || filepath.Base(path) == ".DS_Store"
}

func sameFile(one, other string) bool {
	var contents [2][]byte
	for i, path := range []string{one, other} {
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxCompared {
			return false
		}
		if contents[i], err = os.ReadFile(path); err != nil {
			return false
		}
	}
	return bytes.Equal(contents[0], contents[1])
}
