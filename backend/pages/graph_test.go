package pages

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"eki/backend/api"
)

func TestAGraphPutsChildrenToTheRightAndNothingOnTopOfAnything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tasks, edges := []api.Task{{ID: "0"}}, 0
		for i := range rapid.IntRange(1, 30).Draw(t, "tasks") {
			task := api.Task{ID: fmt.Sprint(i + 1)}
			for _, parent := range rapid.SliceOfNDistinct(rapid.IntRange(0, i), 1, 3, rapid.ID).Draw(t, "parents") {
				task.After, edges = append(task.After, fmt.Sprint(parent)), edges+1
			}
			tasks = append(tasks, task)
		}
		g := graphsOf(rapid.Permutation(tasks).Draw(t, "order"))[0]
		left, taken := map[string]int{}, map[[2]int]bool{}
		for _, n := range g.Nodes {
			left[n.ID], taken[[2]int{n.X, n.Y}] = n.X, true
		}
		if len(taken) != len(tasks) || strings.Count(g.Edges, "M") != edges {
			t.Fatalf("%d places for %d tasks; edges %s", len(taken), len(tasks), g.Edges)
		}
		for _, n := range g.Nodes {
			for _, parent := range n.After {
				if left[parent]+nodeWidth >= n.X || n.X+nodeWidth > g.Width || n.Y+nodeHeight > g.Height {
					t.Fatalf("%s is misplaced", n.ID)
				}
			}
		}
	})
}
