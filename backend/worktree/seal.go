package worktree

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"eki/backend/environ"
	"eki/backend/git"
	"eki/backend/machine"
)

// seal undoes whatever would make git, run outside the sandbox, obey files that an agent wrote:
// pointers to another repository, a config of the worktree's own, and links out of its git folder.
func (t *Tree) seal() error {
	gitDir, dotGit := t.record.GitDir, filepath.Join(t.Dir, ".git")
	err := t.removeFromGitDir(func(entry fs.DirEntry) bool { return !entry.IsDir() && !entry.Type().IsRegular() })
	own := filepath.Join(gitDir, "config.worktree")
	if text, missing := os.ReadFile(own); missing == nil {
		err = errors.Join(err, t.resetConfig(own, text))
	}
	common := "../.."
	if t.detached {
		common = t.user.CommonDir
	}
	return errors.Join(err, t.shareKeys(),
		ensureFile(dotGit, "gitdir: "+gitDir+"\n"),
		ensureFile(filepath.Join(gitDir, "commondir"), common+"\n"),
		ensureFile(filepath.Join(gitDir, "gitdir"), dotGit+"\n"))
}

// shareKeys lets the user's own git work in a worktree of a git-crypt repository, whose keys each git folder has to have.
func (t *Tree) shareKeys() error {
	keys, link := filepath.Join(t.user.GitDir, "git-crypt"), filepath.Join(t.record.GitDir, "git-crypt")
	if !exists(keys) || exists(link) {
		return nil
	}
	return os.Symlink(keys, link)
}

// resetConfig lets a worktree keep only the config that git copied from the user's own, as for a sparse checkout.
func (t *Tree) resetConfig(path string, text []byte) error {
	if users, _ := os.ReadFile(filepath.Join(t.user.GitDir, "config.worktree")); bytes.Equal(text, users) {
		return nil
	}
	return os.Remove(path)
}

// withUsersFilters has content filters start in the user's checkout. One such as `python -m tool` or `./script`
// would otherwise run whatever an agent has put under that name. Git LFS runs nothing from its folder, and needs it.
func withUsersFilters(root string, env []string) []string {
	config, _ := git.Repo{Dir: root, Env: env}.Config(context.Background()) // a broken config fails the command that follows
	var settings []setting
	for key := range config {
		command, kind := config.Last(key), filepath.Ext(key)
		if !strings.HasPrefix(key, "filter.") || kind == ".required" || command == "" || strings.HasPrefix(command, "git-lfs ") {
			continue
		}
		folder := environ.ShellWords(root)
		if kind != ".process" {
			folder = strings.ReplaceAll(folder, "%", "%%")
		}
		settings = append(settings, setting{key, "cd " + folder + " || exit; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; " + command})
	}
	return withSettings(env, settings)
}

func ensureFile(path, text string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() == int64(len(text)) {
		if have, _ := os.ReadFile(path); string(have) == text {
			return nil
		}
	}
	if err := machine.RemoveAll(path); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

func (t *Tree) removeFromGitDir(unwanted func(fs.DirEntry) bool) error {
	return filepath.WalkDir(t.record.GitDir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "modules": // eki's git never enters a submodule
			return filepath.SkipDir
		case unwanted(entry):
			return os.Remove(path)
		}
		return nil
	})
}

// ClearLocks removes the lock files that a killed git left in this worktree and on its own refs.
// Nothing may be running in the worktree.
func (t *Tree) ClearLocks() error {
	for _, ref := range []string{"refs/heads/" + t.Branch, t.ref("base"), t.ref("head"), t.ref("now")} {
		if err := os.RemoveAll(filepath.Join(t.user.CommonDir, ref+".lock")); err != nil && exists(filepath.Join(t.user.CommonDir, ref+".lock")) {
			return err
		}
	}
	if !t.Exists() {
		return nil
	}
	return t.removeFromGitDir(func(entry fs.DirEntry) bool { return !entry.IsDir() && strings.HasSuffix(entry.Name(), ".lock") })
}
