package stack

import (
	"context"
	"maps"
	"slices"
	"strings"

	"eki/backend/git"
	"eki/backend/task"
)

// Targets are the copies of the branch that a task is bound for: the user's own, and each remote's.
type Targets struct {
	repo git.Repo
	tips map[string]string // by full name
}

// ReadTargets finds none for a task that was cut from a fixed commit.
func ReadTargets(ctx context.Context, repo git.Repo, t task.Task) (targets Targets, err error) {
	if targets.repo = repo; t.Onto != "" {
		targets.tips, err = repo.Refs(ctx, "refs/heads/"+t.Onto, "refs/remotes/*/"+t.Onto)
		maps.DeleteFunc(targets.tips, func(ref, _ string) bool { return !strings.HasSuffix(ref, "/"+t.Onto) }) // a folder of branches
	}
	return targets, err
}

// Tip gives the copy that a task follows: the one it was cut from or is published to, or else the user's own. One that lacks
// a commit which the task needs gives way to one that has it, as when the user has yet to pull. With no copy, it gives "".
func (all Targets) Tip(ctx context.Context, t task.Task, needed string) (name, tip string) {
	own := []string{t.Review.CutFrom, "refs/remotes/" + t.Review.Publication.Remote + "/" + t.Onto, "refs/heads/" + t.Onto}
	refs := slices.DeleteFunc(append(own, slices.Sorted(maps.Keys(all.tips))...), func(ref string) bool { return all.tips[ref] == "" })
	if len(refs) == 0 {
		return "", ""
	}
	ref := refs[0]
	if slices.ContainsFunc(refs, func(other string) bool { return all.tips[other] != all.tips[ref] }) {
		ref = refs[max(0, slices.IndexFunc(refs, func(ref string) bool { return all.has(ctx, all.tips[ref], needed) }))]
	}
	return strings.SplitN(ref, "/", 3)[2], all.tips[ref]
}

// Past gives the tip that a task follows if that has the given commit, and otherwise "".
func (all Targets) Past(ctx context.Context, t task.Task, commit string) string {
	if _, tip := all.Tip(ctx, t, commit); tip != "" && all.has(ctx, tip, commit) {
		return tip
	}
	return ""
}

var ancestry memo[bool]

func (all Targets) has(ctx context.Context, tip, commit string) bool {
	has, known := ancestry.get(tip, commit)
	if !known {
		var err error
		if has, err = all.repo.IsAncestor(ctx, commit, tip); err == nil {
			ancestry.put(tip, commit, has)
		}
	}
	return has
}
