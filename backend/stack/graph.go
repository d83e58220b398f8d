package stack

import (
	"cmp"
	"context"
	"slices"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/store"
	"eki/backend/task"
)

// Graph is, at one moment, the open tasks, those asked for, and all that they come after.
type Graph struct {
	Order    []task.Task // parents first, and otherwise as planned
	tasks    map[string]task.Task
	children map[string][]string
	feet     map[string]string
}

// LoadGraph reads one.
func LoadGraph(ctx context.Context, db *store.Store, also ...string) (*Graph, error) {
	tasks, err := db.OpenTasks(ctx, also...)
	return NewGraph(tasks), err
}

// NewGraph makes one of tasks that have been read.
func NewGraph(tasks []task.Task) *Graph {
	g := &Graph{feet: map[string]string{}, tasks: map[string]task.Task{}, children: map[string][]string{}}
	for _, t := range tasks {
		g.tasks[t.ID] = t
		for _, parent := range t.After {
			g.children[parent] = append(g.children[parent], t.ID)
		}
	}
	placed := map[string]bool{}
	var place func(id string)
	place = func(id string) {
		if t, known := g.tasks[id]; known && !placed[id] {
			placed[id] = true
			g.feet[id] = id
			for _, parent := range t.After {
				if place(parent); placed[parent] && g.tasks[parent].State != api.TaskMerged {
					g.feet[id] = g.feet[parent]
				}
			}
			g.Order = append(g.Order, t)
		}
	}
	for _, t := range tasks {
		place(t.ID)
	}
	return g
}

// foot is a task at the bottom of this one's stack, which may be itself.
func (g *Graph) foot(t task.Task) task.Task { return g.tasks[g.feet[t.ID]] }

// reach is the given tasks and all that next leads to.
func reach(next func(id string) []string, ids ...string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(ids); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !found[id] {
			found[id] = true
			queue = append(queue, next(id)...)
		}
	}
	return found
}

// Above is the given tasks and their ancestors.
func (g *Graph) Above(ids ...string) map[string]bool {
	return reach(func(id string) []string { return g.tasks[id].After }, ids...)
}

// Below is a task and its descendants.
func (g *Graph) Below(id string) map[string]bool {
	return reach(func(id string) []string { return g.children[id] }, id)
}

// openParents are those whose work the target branch does not have yet.
func (g *Graph) openParents(t task.Task) (parents []task.Task) {
	for _, id := range t.After {
		if parent := g.tasks[id]; parent.State != api.TaskMerged {
			parents = append(parents, parent)
		}
	}
	return parents
}

// waitsFor says which parent is not fit to build on, if any.
func (g *Graph) waitsFor(t task.Task) (why task.Reason, waits bool) {
	for _, parent := range g.openParents(t) {
		switch {
		case parent.State == api.TaskDiscarded:
			return task.Reason{Kind: task.ParentDiscarded, Task: parent.ID}, true
		case parent.State.Live():
			return task.Reason{Kind: task.ParentAtWork, Task: parent.ID}, true
		case !parent.State.Finished():
			return task.Reason{Kind: task.ParentNotReady, Task: parent.ID, Text: string(parent.State)}, true
		case parent.IsStale():
			return task.Reason{Kind: task.ParentStale, Task: parent.ID}, true
		}
	}
	return why, false
}

// wantedBase is what a task should be built on now. Parents that cannot be joined give a *git.ConflictError.
func (g *Graph) wantedBase(ctx context.Context, repo git.Repo, t task.Task) (string, error) {
	var commits []string
	for _, parent := range g.openParents(t) {
		commits = append(commits, parent.Head)
	}
	if len(commits) > 0 {
		return repo.Join(ctx, commits...)
	}
	// The foot of a stack must hold every merged task that anything on it needs. So when one side of
	// a diamond is merged the other moves too, and the join becomes an ordinary parent.
	var stack []string
	for id := range g.Below(t.ID) {
		if g.tasks[id].State != api.TaskDiscarded {
			stack = append(stack, id)
		}
	}
	needed := g.Above(stack...)
	for _, other := range g.Order {
		if landed := other.Review.Landed; needed[other.ID] && landed != "" && !slices.Contains(commits, landed) {
			commits = append(commits, landed)
		}
	}
	if len(commits) == 0 {
		return t.Origin, nil
	}
	floor, err := repo.Join(ctx, commits...)
	if err != nil {
		return "", err
	}
	if newer, err := repo.IsAncestor(ctx, floor, t.Origin); newer || err != nil {
		return t.Origin, err
	}
	return floor, nil
}

// Behind reports whether a task is built on something other than what it should be.
func (g *Graph) Behind(ctx context.Context, repo git.Repo, t task.Task) bool {
	if _, waits := g.waitsFor(t); waits {
		return true
	}
	base, err := g.wantedBase(ctx, repo, t)
	return err != nil || base != t.Base
}

// Freshen clears the stale marks of a task and its descendants, where a discard or a rework has in the end changed nothing.
func (b *Branch) Freshen(ctx context.Context) error {
	g, err := LoadGraph(ctx, b.flow.Store, b.ID)
	if err != nil {
		return err
	}
	below := g.Below(b.ID)
	for _, t := range g.Order {
		if !below[t.ID] || !t.IsStale() || t.Stale.Kind == task.NotRechecked || !t.Editable() {
			continue
		}
		stale, _ := g.waitsFor(t)
		if g.Behind(ctx, b.Git, t) {
			if t.Stale.Kind != task.AncestorDiscarded && t.Stale.Kind != task.ParentDiscarded {
				continue
			}
			stale.Kind = cmp.Or(stale.Kind, task.BaseMoved)
		}
		if g.tasks[t.ID], err = b.flow.Apply(ctx, t.ID, task.OnBranch{Change: task.Settled{Stale: stale}}); err != nil {
			return err
		}
	}
	return nil
}
