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
	"eki/backend/worktree"
)

func (it *item) cleanWorktree(ctx context.Context, litter *api.Litter, remove bool) (err error) {
	if litter.Kept, err = it.onlyCopy(ctx); err != nil || litter.Kept != "" {
		return err
	}
	runs, err := worktree.LoadHistory(ctx, it.Store, it.task.Runs)
	if err != nil {
		return err
	}
	if litter.Saved, err = it.tree.LooseFiles(ctx, runs); err != nil {
		return err
	}
	for _, name := range litter.Saved {
		size := machine.Size(filepath.Join(it.tree.Dir, name))
		litter.Bytes, litter.SavedTo = litter.Bytes-size, it.tree.AsideFolder()
	}
	if !remove {
		return nil
	}
	if _, err := it.tree.Keep(ctx, it.task.Base); err != nil {
		return err
	}
	if err := it.holdAbandoned(ctx); err != nil {
		return err
	}
	if err := it.tree.SetAside(litter.Saved); err != nil {
		return err
	}
	if err := it.tree.Remove(); err != nil {
		return err
	}
	litter.Removed = true
	return it.save(ctx, func(t *api.Task) { t.Worktree = "" })
}

// holdAbandoned keeps the commits that only the worktree's own log leads to.
func (it *item) holdAbandoned(ctx context.Context) error {
	visited, err := it.tree.Repo().Run(ctx, "rev-list", "--walk-reflogs", "HEAD", "--")
	if err != nil || visited == "" {
		return err
	}
	abandoned, err := it.repo.Feed(ctx, visited+"\n", "rev-list", "--stdin", "--single-worktree", "--not", "--all")
	if err != nil {
		return err
	}
	return it.tree.Hold(ctx, strings.Fields(abandoned)...)
}

// onlyCopy says what work would be lost with the worktree, or is "".
func (it *item) onlyCopy(ctx context.Context) (string, error) {
	switch {
	case it.task.State.Live():
		return "an agent is working in it", nil
	case !it.tree.Exists():
		return "eki cannot tell what is in it; look, and remove it by hand", nil
	}
	edits, astray, err := it.inspect(ctx)
	switch {
	case err != nil || astray != "":
		return astray, err
	case len(edits) > 0:
		return "it has uncommitted edits (" + some(edits) + ")", nil
	}
	return unsavedSubmodule(ctx, it.tree.Repo(), it.repo)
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
