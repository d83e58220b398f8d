package review

import (
	"strings"
	"testing"

	"eki/test/stack"
)

func TestABranchCheckedOutElsewhereIsRestackedThere(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "b", After: "a", Check: "true"})
	s.Says(0, "clean --all --yes")
	s.Sh("git switch -q eki/a-01; echo fixed >a; git commit -qam Fix; git switch -q eki/b-01; echo mine >>b")
	s.Says(0, "review b-01", "is checked out in "+s.Dir)
	s.States("ready ready*")

	s.Sh("git checkout -q b; GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qi HEAD^ 2>&1")
	before := s.Tip("b")
	s.Says(0, "review b-01", "is being rebased in "+s.Dir)
	s.Equal(s.Tip("b"), before)

	s.Sh("git rebase --abort")
	s.Says(0, "review b-01", "restacked", "switch to another branch there")
	s.Equal(s.Sh("cat a; git status --porcelain"), "fixed")
	s.Says(1, "rework b-01 again", "switch to another branch there")
	s.Sh("git switch -q main")
	s.Says(0, "review b-01", "passed")
	s.States("ready ready")
}

func TestACommitMadeOutsideTheWorktreeIsNotUndone(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Sh("git switch -q --ignore-other-worktrees eki/a-01; echo fixed >a; git commit -qam Fix; git switch -q main")
	s.In("a", "echo mine >>poem")
	s.Review("a")
	s.Equal(s.In("a", "cat a; git status --porcelain; git log --format=%s main.."), "fixed\nAdjust poem\nFix\nAdd a")

	// This too leaves the files ahead of the branch, but here they are what the user means.
	s.In("a", "git reset -q --soft main")
	s.Review("a")
	s.Equal(s.Repo.Git("show", "eki/a-01:a"), "fixed")
}

func TestARestackOverwritesNoIgnoredFile(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.In("a", "echo shared >env.local; git add -f env.local; git commit -qm Share")
	s.In("b", "echo mine >env.local")
	s.Says(0, "review b-01", "would overwrite env.local")
	s.Equal(s.In("b", "cat env.local; rm env.local"), "mine")
	s.Says(0, "review b-01", "restacked")
}

func TestNothingIsMergedUnderARebase(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Says(0, "accept a-01")
	s.Sh("GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qi HEAD^ 2>&1")
	s.Says(1, "promote --merge --yes", "is being rebased")
	s.States("accepted")
}

func TestATaskWhoseRepositoryIsGoneCanBeDiscarded(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Sh("mv .git ../moved")
	if out := s.Says(1, "review a-01"); !strings.Contains(out, "eki discard a-01") {
		t.Errorf("no way out in: %s", out)
	}
	s.Says(0, "discard a-01")
	s.Sh("mv ../moved .git")
	s.Says(0, "restore a-01")
	s.States("ready")
}
