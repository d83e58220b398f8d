package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Edits lists what the user has changed in the worktree and not committed. From then on, the files that
// their editor left beside those are not the task's work.
func (t *Tree) Edits(ctx context.Context) ([]string, error) {
	status, err := t.Uncommitted(ctx)
	edits := status.Tracked
	for _, name := range status.Untracked {
		if leftByEditor(name) {
			t.record.Own[name] = t.stamp(name)
		} else if !isRepository(name) {
			edits = append(edits, name)
		}
	}
	return edits, err
}

func leftByEditor(name string) bool {
	return strings.HasPrefix(name, ".idea/") || slices.ContainsFunc([]string{".*.sw[a-p]", "*~", "#*#", ".#*", ".DS_Store"}, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(name))
		return matched
	})
}

// CommitEdits commits what Edits listed, in the user's name. It runs no hook.
func (t *Tree) CommitEdits(ctx context.Context, message string) error {
	head, tree, err := t.stage(ctx)
	if err != nil || tree == "" {
		return err
	}
	commit, err := t.Repo().AsUser(ctx).Feed(ctx, message+"\n", "commit-tree", "--no-gpg-sign", "-p", head, tree)
	if err == nil {
		_, err = t.Repo().Run(ctx, "update-ref", "-m", "eki: hand fix", "HEAD", commit, head)
	}
	return err
}

// Hold keeps commits that the task's branch may leave, under refs/eki/tasks/ID/kept.
func (t *Tree) Hold(ctx context.Context, commits ...string) error {
	refs := map[string]string{}
	for _, commit := range commits {
		refs[t.ref("kept/"+commit[:10])] = commit
	}
	return t.Shared().SetRefs(ctx, refs)
}

// SetAside moves files out of the worktree, to AsideFolder.
func (t *Tree) SetAside(paths []string) error { return t.setAside(paths, os.Rename) }

// AsideFolder is where the next files that git cannot keep are put.
func (t *Tree) AsideFolder() string { return freePath(filepath.Join(filepath.Dir(t.brief), "kept")) }
