package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/environ"
	"eki/backend/git"
	"eki/backend/machine"
	"eki/backend/proc"
)

// HookError is a commit that one of the repository's hooks refused.
type HookError struct {
	Hook string
	Ran
}

func (e *HookError) Error() string { return "the " + e.Hook + " hook " + e.Problem() }

// GitProblem says what is wrong with the state of git in the worktree, or returns "".
func (t *Tree) GitProblem(ctx context.Context) string {
	for _, marker := range []string{"rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"} {
		if exists(filepath.Join(t.record.GitDir, marker)) {
			return "a merge, rebase or cherry-pick was left unfinished"
		}
	}
	if t.checkout().Branch(ctx) != t.Branch {
		return "the worktree is no longer on the branch " + t.Branch
	}
	return ""
}

// Commit commits what is uncommitted, and returns the branch's head. The repository's hooks run confined;
// one that objects gives a *HookError.
func (s *Shell) Commit(ctx context.Context, message string) (string, error) {
	t := s.tree
	if t.record.Hooking == s.Logs { // this job was cut off in a hook, with all its work staged
		if _, err := t.Disown(ctx, git.Uncommitted{}, false); err != nil {
			return "", err
		}
	}
	head, tree, err := t.stage(ctx)
	if err != nil || tree == "" {
		return head, err
	}
	proc.KillPoint("task-commit")
	if hooks := s.commitHooks(); len(hooks) > 0 {
		if message, err = s.runHooks(ctx, hooks, head, message); err != nil {
			return head, err
		}
		// A hook may have formatted the files.
		if _, tree, err = t.stage(ctx); err != nil || tree == "" {
			return head, err
		}
	}
	repo := t.Repo().AsUser(ctx)
	commit, err := repo.Feed(ctx, strings.ReplaceAll(message, "\x00", ""), "commit-tree", "--no-gpg-sign", "-p", head, tree)
	if err != nil {
		return head, err
	}
	_, err = repo.Run(ctx, "update-ref", "-m", "eki: commit", "HEAD", commit, head)
	return commit, err
}

// stage brings the index up to date and returns its tree, or "" if nothing differs from head.
// It is not `git add`, which would run git inside any nested repository, under that one's config.
func (t *Tree) stage(ctx context.Context) (head, tree string, err error) {
	// Saving the refreshed index spares later commands from reading every file again.
	status, err := t.Repo().With("GIT_OPTIONAL_LOCKS=1").Uncommitted(ctx)
	if err != nil {
		return "", "", err
	}
	var work, copied []string
	for _, path := range slices.Concat(status.Tracked, status.Untracked) {
		if !t.isOwn(path) && !isRepository(path) {
			work = append(work, path)
		}
	}
	if len(work) == 0 {
		return status.Head, "", nil
	}
	for _, path := range status.Tracked {
		if t.isOwn(path) {
			copied = append(copied, path)
		}
	}
	if err := onPaths(ctx, t.Repo(), copied, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return "", "", err
	}
	if err := t.add(ctx, work); err != nil {
		return "", "", err
	}
	tree, err = t.Repo().Run(ctx, "write-tree")
	return status.Head, tree, err
}

// add stages paths as they are on disk. git refuses a path that has become a plain folder, so that one is dropped by force.
func (t *Tree) add(ctx context.Context, paths []string) error {
	var files, folders []string
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(t.Dir, path)); err == nil && info.IsDir() && !exists(filepath.Join(t.Dir, path, ".git")) {
			folders = append(folders, path)
		} else {
			files = append(files, path)
		}
	}
	if err := onPaths(ctx, t.Repo(), folders, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return err
	}
	return onPaths(ctx, t.Repo(), files, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
}

func (s *Shell) commitHooks() []string {
	return slices.DeleteFunc([]string{"pre-commit", "prepare-commit-msg", "commit-msg"}, func(name string) bool {
		return !executable(filepath.Join(s.guard.hooks, name))
	})
}

// runHooks returns the message as the hooks left it. They work on a throwaway copy of the repository,
// so they can stage and stash as they like while the real one stays read-only.
func (s *Shell) runHooks(ctx context.Context, hooks []string, head, message string) (string, error) {
	shadow := filepath.Join(s.tree.GuardDir(), "shadow")
	defer machine.RemoveAll(shadow) //nolint:errcheck // the next commit tries again
	file := filepath.Join(shadow, "COMMIT_EDITMSG")
	if err := s.tree.cloneShadow(ctx, shadow, head); err != nil {
		return "", err
	}
	if err := os.WriteFile(file, []byte(message), 0o600); err != nil {
		return "", err
	}
	s.tree.record.Hooking = s.Logs
	if err := s.tree.saveRecord(); err != nil {
		return "", err
	}
	if err := errors.Join(s.eachHook(ctx, hooks, shadow, file), s.tree.disownUnstaged(ctx, filepath.Join(shadow, "index"))); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(shadow)
	if err != nil {
		return "", err
	}
	defer root.Close()
	edited, err := root.ReadFile(filepath.Base(file))
	return string(edited), err
}

func (s *Shell) eachHook(ctx context.Context, hooks []string, shadow, messageFile string) error {
	env := environ.Set(s.guard.env, "GIT_DIR="+shadow, "GIT_WORK_TREE="+s.tree.Dir, "GIT_EDITOR=:")
	args := map[string][]string{"prepare-commit-msg": {messageFile, "message"}, "commit-msg": {messageFile}}
	for _, hook := range hooks {
		// Through sh, which runs a hook that has no #! line, as git does.
		argv := append([]string{"/bin/sh", "-c", `"$0" "$@"`, filepath.Join(s.guard.hooks, hook)}, args[hook]...)
		ran, err := s.run(ctx, hook, env, []string{shadow}, argv...)
		if err != nil {
			return err
		}
		if !ran.Passed() {
			return &HookError{hook, ran}
		}
	}
	return nil
}

// disownUnstaged keeps the new files that a hook did not stage, such as a linter's cache, out of the commit.
func (t *Tree) disownUnstaged(ctx context.Context, index string) error {
	staged, err := t.Repo().With("GIT_INDEX_FILE="+index).Records(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	if _, err := t.Disown(ctx, git.Uncommitted{Tracked: staged}, false); err != nil {
		return err
	}
	t.record.Hooking = ""
	return t.saveRecord()
}

func (t *Tree) cloneShadow(ctx context.Context, dir, head string) error {
	if err := machine.RemoveAll(dir); err != nil {
		return err
	}
	if _, err := t.Repo().Run(ctx, "clone", "--quiet", "--shared", "--bare", "--template=", t.Dir, dir); err != nil {
		return err
	}
	shadow := t.Repo().With("GIT_DIR="+dir, "GIT_WORK_TREE="+t.Dir)
	for _, args := range [][]string{
		{"config", "--rename-section", "remote.origin", "eki.cloned"},
		{"config", "include.path", filepath.Join(t.user.CommonDir, "config")},
		{"update-ref", "HEAD", head},
	} {
		if _, err := shadow.Run(ctx, args...); err != nil {
			return err
		}
	}
	_, err := t.Repo().Run(ctx, "update-index", "--no-split-index")
	index, readErr := os.ReadFile(filepath.Join(t.record.GitDir, "index"))
	return errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, "index"), index, 0o600),
		os.Symlink(filepath.Join(t.user.CommonDir, "info"), filepath.Join(dir, "info")))
}
