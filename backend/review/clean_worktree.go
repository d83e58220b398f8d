package review

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/machine"
	"eki/backend/stack"
	"eki/backend/task"
	"eki/backend/worktree"
)

func (r Reviews) cleanWorktree(ctx context.Context, b *stack.Branch, litter *api.Litter, remove bool) (err error) {
	if litter.Kept, err = onlyCopy(ctx, b); err != nil || litter.Kept != "" {
		return err
	}
	runs, err := worktree.LoadHistory(ctx, r.Store, b.Runs)
	if err != nil {
		return err
	}
	if litter.Saved, err = b.Tree.LooseFiles(ctx, runs); err != nil {
		return err
	}
	spare(litter, b.Tree)
	if !remove {
		return nil
	}
	if _, err := b.Tree.Keep(ctx, b.Base); err != nil {
		return err
	}
	if err := holdAbandoned(ctx, b); err != nil {
		return err
	}
	if err := b.Tree.SetAside(litter.Saved); err != nil {
		return err
	}
	if err := b.Tree.Remove(); err != nil {
		return err
	}
	litter.Removed = true
	return b.Apply(ctx, task.WorktreeAt(""))
}

func spare(litter *api.Litter, tree *worktree.Tree) {
	for _, name := range litter.Saved {
		litter.Bytes, litter.SavedTo = litter.Bytes-machine.Size(filepath.Join(tree.Dir, name)), tree.AsideFolder()
	}
}

// cleanOrphan frees the worktree of a repository that is gone. Its commits are wherever that went; what the user wrote is set aside.
func (r Reviews) cleanOrphan(ctx context.Context, id string, litter *api.Litter, remove bool) error {
	t, err := r.Store.Task(ctx, id)
	if err != nil {
		return err
	}
	runs, err := worktree.LoadHistory(ctx, r.Store, t.Runs)
	if err != nil {
		return err
	}
	tree := worktree.Orphan(r.Home, id)
	litter.What += ", whose repository " + t.Repo + " is gone"
	if litter.Saved, err = tree.UsersFiles(runs); err != nil {
		return err
	}
	if spare(litter, tree); !remove {
		return nil
	}
	if err := tree.SetAside(litter.Saved); err != nil {
		return err
	}
	if err := tree.RemoveFiles(); err != nil {
		return err
	}
	litter.Removed = true
	_, err = r.Apply(ctx, id, task.WorktreeAt(""))
	return err
}

// holdAbandoned keeps the commits that only the worktree's own log leads to.
func holdAbandoned(ctx context.Context, b *stack.Branch) error {
	visited, err := b.Tree.Repo().Run(ctx, "rev-list", "--walk-reflogs", "HEAD", "--")
	if err != nil || visited == "" {
		return err
	}
	abandoned, err := b.Git.Feed(ctx, visited+"\n", "rev-list", "--stdin", "--single-worktree", "--not", "--all")
	if err != nil {
		return err
	}
	return b.Tree.Hold(ctx, strings.Fields(abandoned)...)
}

// onlyCopy says what work would be lost with the worktree, or is "".
func onlyCopy(ctx context.Context, b *stack.Branch) (string, error) {
	switch {
	case b.State.Live():
		return "an agent is working in it", nil
	case !b.Tree.Exists():
		return "eki cannot tell what is in it; look, and remove it by hand", nil
	}
	edits, busy, err := b.Inspect(ctx)
	switch {
	case err != nil || busy != "":
		return busy, err
	case len(edits) > 0:
		return "it has uncommitted edits (" + task.Some(edits) + ")", nil
	}
	return unsavedSubmodule(ctx, b.Tree.Repo(), b.Git)
}

// unsavedSubmodule names a submodule with edits, or with commits that the user's own copy of it lacks.
func unsavedSubmodule(ctx context.Context, repo, users git.Repo) (string, error) {
	entries, err := repo.Records(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		_, name, _ := strings.Cut(entry, "\t")
		dir := filepath.Join(repo.Dir, name)
		if !strings.HasPrefix(entry, "160000") {
			continue
		}
		if inside, _ := os.ReadDir(dir); len(inside) == 0 {
			continue
		}
		module, theirs := repo.In(dir), users.In(filepath.Join(users.Dir, name))
		if !moduleIsSaved(ctx, module, theirs) {
			return "the submodule " + name + " has work that is nowhere else", nil
		}
		if deeper, err := unsavedSubmodule(ctx, module, theirs); deeper != "" || err != nil {
			return deeper, err
		}
	}
	return "", nil
}

// moduleIsSaved reads no file through the submodule's own config, which an agent may have written.
func moduleIsSaved(ctx context.Context, module, theirs git.Repo) bool {
	own, ok := git.Locate(module.Dir)
	safe, found := git.Locate(theirs.Dir)
	if !ok || !found || own.Root != module.Dir || safe.Root != theirs.Dir {
		return false
	}
	tips, err := module.With("GIT_NO_LAZY_FETCH=1").Run(ctx, "rev-parse", "HEAD", "--branches", "--glob=refs/stas[h]")
	if err != nil {
		return false
	}
	if missing, err := theirs.Feed(ctx, tips+"\n", "rev-list", "-1", "--stdin", "--not", "--all"); err != nil || missing != "" {
		return false
	}
	view := theirs.In(module.Dir).With("GIT_DIR="+safe.GitDir, "GIT_WORK_TREE="+module.Dir, "GIT_INDEX_FILE="+filepath.Join(own.GitDir, "index"))
	head, _, _ := strings.Cut(tips, "\n")
	changed, err := view.Run(ctx, "-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "--no-ext-diff", head, "--")
	others, othersErr := view.Run(ctx, "ls-files", "--others")
	return errors.Join(err, othersErr) == nil && changed+others == ""
}
