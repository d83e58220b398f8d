package review

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/store"
)

// graph is, at one moment, the open tasks, those asked for, and all that they come after.
type graph struct {
	order    []api.Task // parents first, and otherwise as planned
	tasks    map[string]api.Task
	children map[string][]string
	reviews  map[string]store.Review
}

func (d Desk) graph(ctx context.Context, also ...string) (*graph, error) {
	tasks, err := d.Store.OpenTasks(ctx, also...)
	if err != nil {
		return nil, err
	}
	g := &graph{tasks: map[string]api.Task{}, children: map[string][]string{}}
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
			for _, parent := range t.After {
				place(parent)
			}
			g.order = append(g.order, t)
		}
	}
	for _, t := range tasks {
		place(t.ID)
	}
	g.reviews, err = d.Store.Reviews(ctx, g.ids()...)
	return g, err
}

func (g *graph) ids() []string { return slices.Collect(maps.Keys(g.tasks)) }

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

func (g *graph) above(ids ...string) map[string]bool {
	return reach(func(id string) []string { return g.tasks[id].After }, ids...)
}

func (g *graph) below(id string) map[string]bool {
	return reach(func(id string) []string { return g.children[id] }, id)
}

// openParents are those whose work the target branch does not have yet.
func (g *graph) openParents(t api.Task) (parents []api.Task) {
	for _, id := range t.After {
		if parent := g.tasks[id]; parent.State != api.TaskMerged {
			parents = append(parents, parent)
		}
	}
	return parents
}

// waitsFor says which parent is not fit to build on, or is "".
func (g *graph) waitsFor(t api.Task) string {
	for _, parent := range g.openParents(t) {
		switch {
		case parent.State == api.TaskDiscarded:
			return fmt.Sprintf("%[1]s was discarded; `eki restore %[1]s`, or drop it from after: with `eki edit %[2]s`", parent.ID, t.ID)
		case parent.State.Live():
			return parent.ID + " is being worked on"
		case !parent.State.Finished():
			return fmt.Sprintf("%[1]s is not ready (%[2]s); see `eki review %[1]s`", parent.ID, parent.State)
		case parent.Stale != "":
			return fmt.Sprintf("%[1]s is stale; see `eki review %[1]s`", parent.ID)
		}
	}
	return ""
}

// wantedBase is what a task should be built on now. Parents that cannot be joined give a *git.ConflictError.
func (g *graph) wantedBase(ctx context.Context, repo git.Repo, t api.Task) (string, error) {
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
	for id := range g.below(t.ID) {
		if g.tasks[id].State != api.TaskDiscarded {
			stack = append(stack, id)
		}
	}
	needed := g.above(stack...)
	for _, other := range g.order {
		if landed := g.reviews[other.ID].Landed; needed[other.ID] && landed != "" && !slices.Contains(commits, landed) {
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

// behind reports whether a task is built on something other than what it should be.
func (g *graph) behind(ctx context.Context, repo git.Repo, t api.Task) bool {
	if g.waitsFor(t) != "" {
		return true
	}
	base, err := g.wantedBase(ctx, repo, t)
	return err != nil || base != t.Base
}
