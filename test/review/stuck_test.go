package review

import (
	"testing"

	"eki/test/forge"
	"eki/test/stack"
)

func TestShowNamesTheWayOutOfEveryStuckState(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "gone"},
		stack.Task{Name: "published", After: "a"},
		stack.Task{Name: "clashing", After: "a", Work: "echo other >a"},
		stack.Task{Name: "broken", After: "a", Check: "! grep fixed a"},
		stack.Task{Name: "edited", After: "a"},
		stack.Task{Name: "astray", After: "a"},
		stack.Task{Name: "orphan", After: "gone"})
	forge.Start(t, s.Repo)
	s.Says(0, "accept a-01 published-01")
	s.Says(0, "promote --yes")
	s.Says(0, "show a-01", "open its pull request")
	s.Says(0, "discard gone-01")
	s.In("a", "echo fixed >a")
	s.In("edited", "echo mine >edited")
	s.In("astray", "git switch -q --detach")
	for _, stuck := range [][2]string{
		{"clashing", "eki resolve clashing-01 --agent"},
		{"broken", "eki rework broken-01"},
		{"edited", "commit or undo them"},
		{"astray", "`git status` in " + s.Worktree("astray")},
		{"orphan", "eki restore gone-01"},
		{"gone", "eki restore gone-01"},
	} {
		s.Review(stuck[0])
		s.Says(0, "show "+stuck[0]+"-01", stuck[1])
	}
	s.Says(0, "show published-01", "eki review published-01")
}
