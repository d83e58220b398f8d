package worktree

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"eki/backend/environ"
)

// Audit is what the worktrees of a repository share, as it was before an attempt.
type Audit struct {
	Refs  map[string]string `json:"refs"`
	Stash []string          `json:"stash"`
	Files map[string]string `json:"files"` // the path of each config file and hook, and of its copy
}

// StartAudit records the refs, pins the stash, and copies config and hooks into dir.
func (t *Tree) StartAudit(ctx context.Context, dir string) (Audit, error) {
	a, err := t.readRefs(ctx)
	if err != nil {
		return a, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return a, err
	}
	a.Files = map[string]string{}
	for i, path := range t.sharedFiles() {
		if data, err := os.ReadFile(path); err == nil {
			a.Files[path] = filepath.Join(dir, strconv.Itoa(i)+"-"+filepath.Base(path))
			if err := os.WriteFile(a.Files[path], data, 0o600); err != nil {
				return a, err
			}
		}
	}
	pins := map[string]string{}
	for _, entry := range a.Stash {
		pins[t.ref("stash/"+entry)] = entry
	}
	return a, t.Shared().SetRefs(ctx, pins)
}

func (t *Tree) readRefs(ctx context.Context) (a Audit, err error) {
	if a.Refs, err = t.Shared().Refs(ctx); err != nil {
		return a, err
	}
	if a.Refs["refs/stash"] != "" {
		a.Stash, err = t.Shared().Lines(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
	}
	maps.DeleteFunc(a.Refs, func(ref, _ string) bool {
		return ref == "refs/stash" || ref == "refs/heads/"+t.Branch ||
			strings.HasPrefix(ref, "refs/eki/") || strings.HasPrefix(ref, "refs/remotes/") || strings.HasPrefix(ref, "refs/prefetch/")
	})
	return a, err
}

func (t *Tree) sharedFiles() []string {
	common, home := t.user.CommonDir, environ.Get(t.env, "HOME")
	paths := []string{
		filepath.Join(common, "config"), filepath.Join(common, "info", "exclude"), filepath.Join(common, "info", "attributes"),
		cmp.Or(environ.Get(t.env, "GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(environ.Get(t.env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"),
	}
	hooks, _ := os.ReadDir(filepath.Join(common, "hooks"))
	for _, hook := range hooks {
		if !hook.IsDir() && filepath.Ext(hook.Name()) != ".sample" {
			paths = append(paths, filepath.Join(common, "hooks", hook.Name()))
		}
	}
	return paths
}

// EndAudit returns a line on each thing that has changed, with the command that restores it. The user and other
// tasks change things too, so nothing is put back; explained is asked whether a ref's new value is such a change.
func (t *Tree) EndAudit(ctx context.Context, before Audit, explained func(ref, id string) bool) ([]string, error) {
	now, err := t.readRefs(ctx)
	if err != nil {
		return nil, err
	}
	program := "git -C " + environ.ShellWords(t.user.Root)
	var found []string
	pins, both := map[string]string{}, maps.Clone(now.Refs)
	maps.Copy(both, before.Refs)
	for _, ref := range slices.Sorted(maps.Keys(both)) {
		old, id := before.Refs[ref], now.Refs[ref]
		switch {
		case old == id || explained(ref, id):
		case old == "":
			found = append(found, fmt.Sprintf("%s was created; if not by you, this removes it: %s update-ref -d %s", ref, program, environ.ShellWords(ref)))
		default:
			pins[t.ref("moved/"+old)] = old
			what := map[bool]string{true: "deleted", false: "moved"}[id == ""]
			found = append(found, fmt.Sprintf("%s was %s; if not by you, this restores it: %s update-ref %s %.12s", ref, what, program, environ.ShellWords(ref), old))
		}
	}
	for _, entry := range before.Stash {
		if slices.Contains(now.Stash, entry) {
			pins[t.ref("stash/"+entry)] = ""
		} else {
			found = append(found, fmt.Sprintf("a stash entry was dropped; if not by you, this restores it: %s stash store %.12s", program, entry))
		}
	}
	for _, entry := range now.Stash {
		if !slices.Contains(before.Stash, entry) {
			found = append(found, fmt.Sprintf("a stash entry was added; to see it: %s stash show -p %.12s", program, entry))
		}
	}
	return append(found, t.changedFiles(before)...), t.Shared().SetRefs(ctx, pins)
}

// UsersCommits lists the commits that the user's own checkout has lately been on.
func (t *Tree) UsersCommits(ctx context.Context) []string {
	commits, _ := t.Shared().Lines(ctx, "rev-list", "--walk-reflogs", "--max-count=200", "HEAD", "--") // it may keep no reflog
	return commits
}

func (t *Tree) changedFiles(before Audit) (found []string) {
	for _, path := range t.sharedFiles() {
		if before.Files[path] == "" && exists(path) {
			found = append(found, fmt.Sprintf("%s was created; if not by you, this removes it: rm %s", path, environ.ShellWords(path)))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(before.Files)) {
		old, err := os.ReadFile(before.Files[path])
		if data, _ := os.ReadFile(path); err == nil && !bytes.Equal(old, data) {
			found = append(found, fmt.Sprintf("%s was changed; if not by you, this restores it: cp %s %s", path, environ.ShellWords(before.Files[path]), environ.ShellWords(path)))
		} else {
			os.Remove(before.Files[path]) // a git config can hold a token
		}
	}
	return found
}
