package snapshot

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"eki/backend/git"
	"eki/backend/machine"
)

// Scope is what an ask may change. Its paths are absolute, with links resolved.
type Scope struct {
	Root      string
	Dir       string   // where the agent starts, which is saved whatever it is called
	GitDir    string   // Root's own, if Root is the top of a checkout
	CommonDir string   // outside Root for a linked worktree or a submodule
	OuterDir  string   // the repository of a checkout that is too wide to save
	Hidden    []string // closed to the agent, and never read
}

// ScopeOf is the whole checkout around dir, or else dir alone. A checkout does not count if it takes in
// the user's home folder, as one of dotfiles does, or if dir is a folder of eki's own inside it.
func (s Store) ScopeOf(dir, userHome string, hidden []string) (Scope, error) {
	dir, err := filepath.EvalSymlinks(dir)
	scope := Scope{Root: dir, Dir: dir, Hidden: append([]string{string(s.Home)}, hidden...)}
	userHome, _ = filepath.EvalSymlinks(userHome)
	checkout, ok := git.Locate(dir)
	if ok && !machine.Within(userHome, checkout.Root) && machine.Within(dir, string(s.Home)) == machine.Within(checkout.Root, string(s.Home)) {
		scope.Root, scope.GitDir, scope.CommonDir = checkout.Root, checkout.GitDir, checkout.CommonDir
	} else if ok && !machine.Within(checkout.CommonDir, dir) && !machine.Within(dir, checkout.CommonDir) {
		scope.OuterDir = checkout.CommonDir
	}
	return scope, err
}

// Overlaps reports whether an agent that works in dir could change the same files.
func (s Scope) Overlaps(dir string) bool {
	return machine.Within(dir, s.Root) || machine.Within(s.Root, dir)
}

// trees are the folders to save, named as a listing names them.
func (s Scope) trees() []string {
	if s.CommonDir == "" || machine.Within(s.CommonDir, s.Root) {
		return []string{"."}
	}
	return []string{".", s.CommonDir}
}

// name is a path as listings have it: from Root if it lies there, and otherwise absolute.
func (s Scope) name(path string) string {
	if path == s.Root {
		return "."
	}
	return strings.TrimPrefix(path, s.Root+"/")
}

func (s Scope) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Root, name)
}

func (s Scope) isTree(name string) bool {
	return name == "." || name == s.CommonDir
}

func (s Scope) key() string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(s.Root))) }
