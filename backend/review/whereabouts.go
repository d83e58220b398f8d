package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/worktree"
)

// Locate finds the repository that holds dir. If it is one whose folder has been renamed, its tasks follow it.
func (r Reviews) Locate(ctx context.Context, dir string) (api.Whereabouts, error) {
	here, ok := git.Locate(dir)
	if !ok {
		return api.Whereabouts{}, nil
	}
	if id := filepath.Base(here.Root); here.Root == r.Home.Worktree(id) {
		t, _ := r.Store.Task(ctx, id) // a folder that is no task's is in no repository of the user's
		return api.Whereabouts{Repo: t.Repo}, nil
	}
	found := api.Whereabouts{Repo: here.Root}
	known, err := r.Store.Repositories(ctx)
	if err != nil {
		return found, err
	}
	for _, old := range slices.DeleteFunc(known, func(repo string) bool { return !isGone(repo) }) {
		tasks, err := r.Store.TasksIn(ctx, old)
		if err != nil {
			return found, err
		}
		if holdsTasks(ctx, git.Repo{Dir: here.Root}, tasks) {
			found.MovedFrom = old
			return found, r.move(ctx, tasks, old, here.Root)
		}
	}
	return found, nil
}

// isGone also counts a folder that has left a link in its place.
func isGone(repo string) bool {
	_, err := os.Lstat(filepath.Join(repo, ".git"))
	resolved, _ := filepath.EvalSymlinks(repo)
	return errors.Is(err, fs.ErrNotExist) || err == nil && resolved != repo
}

// holdsTasks tells the repository itself from a clone of it, which has none of eki's refs. Before any task has begun, a clone will do.
func holdsTasks(ctx context.Context, repo git.Repo, tasks []task.Task) bool {
	refs, _ := repo.Refs(ctx, "refs/heads", "refs/eki/tasks") // a repository that cannot be read is not the one
	origin, begun := "", false
	for _, t := range tasks {
		if t.Head != "" && (refs["refs/heads/"+t.Branch] == t.Head || refs["refs/eki/tasks/"+t.ID+"/base"] == t.Base) {
			return true
		}
		origin, begun = cmp.Or(origin, t.Origin), begun || t.Head != ""
	}
	if begun || origin == "" {
		return false
	}
	commit, _ := repo.Resolve(ctx, origin)
	return commit != ""
}

// move mends the worktrees first, so that it can be cut off and repeated.
func (r Reviews) move(ctx context.Context, tasks []task.Task, from, to string) error {
	for _, t := range tasks {
		if t.Repo = to; t.Worktree == "" {
			continue
		}
		tree, err := worktree.TreeOf(r.Home, t.Task, nil)
		if err == nil {
			err = tree.Relink()
		}
		if err != nil {
			return fmt.Errorf("follow the repository of %s to %s: %w", t.ID, to, err)
		}
	}
	return r.Store.Write(ctx, func(tx *store.Tx) error { return tx.MoveRepository(ctx, from, to) })
}
