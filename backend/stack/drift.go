package stack

import (
	"context"
	"slices"
	"sync"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/task"
)

// memo remembers what git has said of a branch's tip and another commit, which never changes.
type memo[V any] struct {
	sync.Mutex
	known map[[2]string]V
}

const maxRemembered = 20_000

func (m *memo[V]) get(tip, commit string) (value V, known bool) {
	m.Lock()
	defer m.Unlock()
	value, known = m.known[[2]string{tip, commit}]
	return value, known
}

func (m *memo[V]) put(tip, commit string, value V) {
	m.Lock()
	defer m.Unlock()
	if m.known == nil || len(m.known) >= maxRemembered {
		m.known = map[[2]string]V{}
	}
	m.known[[2]string{tip, commit}] = value
}

var drifts memo[api.Drift]

// Measure fills in how far the target has left each task behind that has work handed in. Where git cannot say, there is no Drift.
// The number of processes depends on the repositories and on the commits that tasks were cut from, not on the tasks.
func (g *Graph) Measure(ctx context.Context, tasks []task.Task) {
	targets, groups := map[[2]string]Targets{}, map[[3]string][]*task.Task{}
	for i, t := range tasks {
		if !t.HandedIn() {
			continue
		}
		all, read := targets[[2]string{t.Repo, t.Onto}]
		if !read {
			all, _ = ReadTargets(ctx, git.Repo{Dir: t.Repo}, t) // the repository may be gone
			targets[[2]string{t.Repo, t.Onto}] = all
		}
		foot := g.foot(t)
		if name, tip := all.Tip(ctx, foot, foot.Origin); tip != "" {
			key := [3]string{t.Repo, name, tip}
			groups[key] = append(groups[key], &tasks[i])
		}
	}
	for key, group := range groups {
		measure(ctx, git.Repo{Dir: key[0]}, key[1], key[2], group)
	}
}

func measure(ctx context.Context, repo git.Repo, name, tip string, tasks []*task.Task) {
	var heads []string
	for _, t := range tasks {
		if t.Base == tip {
			drifts.put(tip, t.Head, api.Drift{})
		} else if _, known := drifts.get(tip, t.Head); !known {
			heads = append(heads, t.Head)
		}
	}
	if behind, err := repo.Behind(ctx, tip, heads); err == nil {
		conflicts, err := repo.Conflicts(ctx, tip, slices.DeleteFunc(heads, func(head string) bool { return behind[head] == 0 }))
		for head, n := range behind {
			if err == nil {
				drifts.put(tip, head, api.Drift{Behind: n, Conflicts: conflicts[head]})
			}
		}
	}
	for _, t := range tasks {
		if drift, known := drifts.get(tip, t.Head); known {
			drift.Target, drift.Tip, t.Drift = name, tip, &drift
		}
	}
}
