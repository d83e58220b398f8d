package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Checkout is where a working tree and its repository are. Every path is absolute, with links resolved.
type Checkout struct {
	Root      string
	GitDir    string // this working tree's HEAD and index
	CommonDir string // objects, refs and config, shared by all its worktrees
}

// Locate finds the checkout that holds dir, without starting a process.
func Locate(dir string) (Checkout, bool) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Checkout{}, false
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return Checkout{}, false
	}
	for {
		if found, ok := checkoutAt(dir); ok {
			return found, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Checkout{}, false
		}
		dir = parent
	}
}

func checkoutAt(root string) (Checkout, bool) {
	gitDir := follow(root, ".git", "gitdir: ")
	if gitDir == "" {
		gitDir, _ = filepath.EvalSymlinks(filepath.Join(root, ".git"))
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); gitDir == "" || err != nil {
		return Checkout{}, false
	}
	common := follow(gitDir, "commondir", "")
	if common == "" {
		common = gitDir
	}
	return Checkout{Root: root, GitDir: gitDir, CommonDir: common}, true
}

// follow reads a file that names a folder. It returns "" if either is missing.
func follow(dir, file, prefix string) string {
	text, err := os.ReadFile(filepath.Join(dir, file))
	target, ok := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
	if err != nil || !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	target, _ = filepath.EvalSymlinks(target)
	return target
}

// Branch is the short name of the branch that is checked out, or "" when HEAD is detached.
func (c Checkout) Branch(ctx context.Context) string {
	head, _ := os.ReadFile(filepath.Join(c.GitDir, "HEAD"))
	name, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !onBranch {
		return ""
	}
	if name == ".invalid" { // the reftable format keeps HEAD elsewhere
		name, _ = Repo{Dir: c.Root}.Run(ctx, "branch", "--show-current")
	}
	return name
}
