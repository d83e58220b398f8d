package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/machine"
	"eki/backend/proc"
)

// Tree is a task's branch and worktree.
type Tree struct {
	Dir    string
	Branch string

	id     string
	brief  string // the path of task.md
	user   git.Checkout
	env    []string
	gitEnv func() []string
	record treeRecord

	detached bool
}

// treeRecord is what eki knows of a worktree. It is kept outside, where the agent cannot write.
type treeRecord struct {
	Branch string `json:"branch"`
	GitDir string `json:"git_dir"` // "" while the worktree is being made or removed
	// Own maps the files that are not the task's work to their stamps. An empty stamp matches always.
	Own     map[string]string `json:"own"`
	IsSetUp bool              `json:"furnished"`
	Hooking string            `json:"hooking"` // the log folder of the job whose commit hooks are running
}

// TreeOf describes a task's worktree, which need not exist. A nil env is this process's own.
func TreeOf(home config.Home, t api.Task, env []string) (*Tree, error) {
	if err := machine.CheckFolder(t.Repo); errors.Is(err, machine.ErrKeptOut) {
		return nil, err
	}
	user, ok := git.Locate(t.Repo)
	if !ok || user.Root != t.Repo {
		return nil, fmt.Errorf("the git checkout at %s is gone; if you have moved it, run `eki tasks` in its new place", t.Repo)
	}
	if env == nil {
		env = os.Environ()
	}
	tree := &Tree{Dir: home.Worktree(t.ID), Branch: t.Branch, id: t.ID, brief: home.TaskFile(t.ID), user: user, env: env}
	tree.gitEnv = sync.OnceValue(func() []string { return withUsersFilters(user.Root, env) })
	return tree, os.MkdirAll(tree.state(""), 0o700)
}

// state names a file of eki's own, beside the worktrees.
func (t *Tree) state(name string) string { return filepath.Join(filepath.Dir(t.Dir), ".state", name) }

// Lock waits until nobody else works in the worktree. Closing the file unlocks it.
func (t *Tree) Lock() (*os.File, error) { return proc.Lock(t.state(t.id + ".lock")) }

// TryLock is Lock that returns proc.ErrLocked instead of waiting.
func (t *Tree) TryLock() (*os.File, error) { return proc.TryLock(t.state(t.id + ".lock")) }

// Repo runs git in the worktree. Call Open first, and again after anything untrusted has run there.
func (t *Tree) Repo() git.Repo { return git.Repo{Dir: t.Dir, Env: t.gitEnv()} }

// Shared runs git in the user's checkout, for what needs only objects and refs.
func (t *Tree) Shared() git.Repo { return git.Repo{Dir: t.user.Root, Env: t.gitEnv()} }

// CommonDir is the repository's git folder.
func (t *Tree) CommonDir() string { return t.user.CommonDir }

func (t *Tree) checkout() git.Checkout {
	return git.Checkout{Root: t.Dir, GitDir: t.record.GitDir, CommonDir: t.user.CommonDir}
}

func (t *Tree) saveRecord() error { return writeJSON(t.state(t.id+".json"), t.record) }

// Exists reports whether the worktree is there, whole.
func (t *Tree) Exists() bool {
	t.record = treeRecord{}
	data, _ := os.ReadFile(t.state(t.id + ".json"))
	return json.Unmarshal(data, &t.record) == nil && t.record.Branch == t.Branch &&
		(t.detached || filepath.Dir(t.record.GitDir) == filepath.Join(t.user.CommonDir, "worktrees")) && exists(t.record.GitDir) && exists(t.Dir)
}

// Open makes the worktree safe to run git in. If it is missing, Open checks the branch out again and says so.
func (t *Tree) Open(ctx context.Context) (created bool, err error) {
	if t.Exists() {
		return false, t.seal()
	}
	return true, t.create(ctx, t.Dir, t.Branch)
}

// FreeBranch returns eki/ID, or a name like it if that one is taken.
func (t *Tree) FreeBranch(ctx context.Context) (string, error) {
	refs, err := t.Shared().Refs(ctx, "refs/heads/eki", "refs/heads/eki-*", "refs/heads/eki-*/**")
	stem := "eki/" + t.id
	if refs["refs/heads/eki"] != "" { // a branch cannot also be a folder of branches
		stem = "eki-" + t.id
	}
	taken := func(name string) bool {
		for ref := range refs {
			if strings.HasPrefix(strings.ToLower(ref)+"/", "refs/heads/"+name+"/") {
				return true
			}
		}
		return false
	}
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name, err
}

// Kept says where the work of an earlier worktree is.
type Kept struct {
	Ref    string   // "" if it had none
	Files  []string // that no commit holds, and are now in Folder
	Folder string
}

// Start gives the task a new worktree, with its branch at commit, and keeps what was in the old one.
func (t *Tree) Start(ctx context.Context, commit string, runs History) (kept Kept, err error) {
	if kept.Ref, err = t.Keep(ctx, commit); err != nil {
		return kept, err
	}
	if t.Exists() {
		if err := t.keepNested(ctx); err != nil {
			return kept, err
		}
		if kept.Files, kept.Folder, err = t.keepLoose(ctx, runs); err != nil {
			return kept, err
		}
		if err := t.Remove(); err != nil {
			return kept, err
		}
	}
	return kept, t.create(ctx, "-B", t.Branch, "--no-track", t.Dir, commit)
}

func (t *Tree) create(ctx context.Context, args ...string) error {
	if err := t.makeWay(ctx); err != nil {
		return err
	}
	if err := errors.Join(t.Remove(), t.checkRoom(ctx)); err != nil {
		return err
	}
	err := t.registering(func() error {
		_, err := t.Shared().Run(ctx, append([]string{"worktree", "add", "--quiet", "--no-checkout"}, args...)...)
		return err
	})
	if err != nil {
		return err
	}
	proc.KillPoint("task-worktree")
	if _, err := t.Repo().With("GIT_CONFIG_PARAMETERS='checkout.workers=0'").Run(ctx, "reset", "--quiet", "--hard"); err != nil {
		return err
	}
	if t.record.Own, err = t.copyIncluded(ctx); err != nil {
		return fmt.Errorf("copy the files in .worktreeinclude: %w", err)
	}
	made, _ := git.Locate(t.Dir)
	t.record.GitDir = made.GitDir
	return errors.Join(t.shareKeys(), t.saveRecord())
}

// makeWay moves aside a folder that eki cannot account for, such as one from a database that was put away.
func (t *Tree) makeWay(ctx context.Context) error {
	if unfinished := t.record.Branch != "" && t.record.GitDir == ""; unfinished || !exists(t.Dir) {
		return nil
	}
	aside := freePath(t.Dir + ".old")
	if err := os.Rename(t.Dir, aside); err != nil {
		return err
	}
	_, _ = t.Shared().Run(ctx, "worktree", "repair", aside) // fails if it was no worktree, and then there is nothing to repair
	return nil
}

func freePath(stem string) string {
	path := stem
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d", stem, n)
	}
	return path
}

// registering lets one process at a time add or remove a repository's worktrees: git reads a sibling's half-written files.
func (t *Tree) registering(change func() error) error {
	lock, err := proc.Lock(t.state(fmt.Sprintf("%.8x.lock", sha256.Sum256([]byte(t.user.CommonDir)))))
	if err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

// Remove deletes the worktree, whatever it holds, and leaves the branch. It can be cut off and repeated.
func (t *Tree) Remove() error {
	if err := t.RemoveFiles(); err != nil {
		return err
	}
	// Not `git worktree prune`, which would also forget a worktree of the user's that is on a disk not mounted now.
	return t.registering(func() error {
		folder := filepath.Join(t.user.CommonDir, "worktrees")
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if gitDir := filepath.Join(folder, entry.Name()); t.isRegisteredAt(gitDir) {
				return machine.RemoveAll(gitDir)
			}
		}
		return nil
	})
}

// Pin keeps a task's base and head from being collected, wherever its branch goes.
func (t *Tree) Pin(ctx context.Context, base, head string) error {
	return t.Shared().SetRefs(ctx, map[string]string{t.ref("base"): base, t.ref("head"): head})
}

func (t *Tree) ref(name string) string { return "refs/eki/tasks/" + t.id + "/" + name }
