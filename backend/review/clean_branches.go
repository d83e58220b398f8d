package review

import (
	"context"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/stack"
	"eki/backend/task"
)

// cleanBranches offers each merged task's branch, unless it has gained a commit or is checked out in a folder that stays.
func (r Reviews) cleanBranches(ctx context.Context, how api.Cleaning, worktrees []api.Litter) (found []api.Litter, err error) {
	repos, err := r.Store.Repositories(ctx)
	if err != nil {
		return nil, err
	}
	for _, repo := range slices.DeleteFunc(repos, isGone) {
		tasks, err := r.Store.TasksIn(ctx, repo)
		if err != nil {
			return nil, err
		}
		holders := branchHolders(ctx, git.Repo{Dir: repo})
		for _, t := range tasks {
			holder, asMerged := holders[t.Branch+" "+t.Head]
			goes := func(l api.Litter) bool { return l.Path == holder && l.Kept == "" && len(how.Remove) == 0 }
			if t.State == api.TaskMerged && asMerged && (holder == "" || slices.ContainsFunc(worktrees, goes)) {
				found = append(found, r.cleanBranch(ctx, t, how))
			}
		}
	}
	return found, nil
}

// branchHolders maps "BRANCH COMMIT" to the folder that has the branch checked out, or to "".
func branchHolders(ctx context.Context, repo git.Repo) map[string]string {
	lines, _ := repo.Lines(ctx, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)%09%(worktreepath)", "refs/heads") // then none is offered
	holders := map[string]string{}
	for _, line := range lines {
		branch, holder, _ := strings.Cut(line, "\t")
		holders[branch] = holder
	}
	return holders
}

func (r Reviews) cleanBranch(ctx context.Context, t task.Task, how api.Cleaning) api.Litter {
	ref := "refs/heads/" + t.Branch
	litter := api.Litter{Path: t.Repo + ":" + ref, What: "branch " + t.Branch + " (merged), in " + t.Repo}
	if !slices.Contains(how.Remove, litter.Path) {
		return litter
	}
	_, err := stack.With(ctx, r.Flow, t.ID, func(ctx context.Context, b *stack.Branch) error {
		if err := b.Tree.Pin(ctx, b.Base, b.Head); err != nil { // after a squash merge, nothing else leads to its commits
			return err
		}
		_, err := b.Git.Run(ctx, "update-ref", "-d", ref, t.Head)
		return err
	})
	if litter.Removed = err == nil; err != nil {
		litter.Kept = err.Error()
	}
	return litter
}
