package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"eki/backend/config"
	"eki/backend/machine"
)

// Relink points a worktree at its repository again, after that has been renamed.
func (t *Tree) Relink() error {
	if !t.Exists() {
		gitDir := filepath.Join(t.user.CommonDir, "worktrees", filepath.Base(t.record.GitDir))
		if t.record.GitDir == "" || !exists(t.Dir) || !t.isRegisteredAt(gitDir) {
			return nil // it is made again when it is needed
		}
		t.record.GitDir = gitDir
		if err := t.saveRecord(); err != nil {
			return err
		}
	}
	return t.seal()
}

func (t *Tree) isRegisteredAt(gitDir string) bool {
	text, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
	target, dotGit := strings.TrimSpace(string(text)), filepath.Join(t.Dir, ".git")
	return target == dotGit || filepath.Join(gitDir, target) == dotGit
}

// Orphan is the worktree of a task whose repository is gone. Only UsersFiles, AsideFolder, SetAside and RemoveFiles work on it.
func Orphan(home config.Home, id string) *Tree {
	return &Tree{Dir: home.Worktree(id), id: id, brief: home.TaskFile(id)}
}

// UsersFiles lists, without git, the files that were written while no run had the worktree.
func (t *Tree) UsersFiles(runs History) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(t.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == ".git" {
			return err
		}
		info, err := entry.Info()
		if err == nil && runs.idleAt(info.ModTime()) {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// RemoveFiles is the half of Remove that needs no repository.
func (t *Tree) RemoveFiles() error {
	t.record = treeRecord{Branch: t.Branch}
	if err := t.saveRecord(); err != nil {
		return err
	}
	return machine.RemoveAll(t.Dir)
}
