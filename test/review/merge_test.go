package review

import (
	"strings"
	"testing"

	"eki/test/rig"
	"eki/test/stack"
)

func TestMergeLandsOnlyWhatPassesOnceMerged(t *testing.T) {
	const check = "for t in *.test; do test ! -f $t || sh $t; done"
	s := stack.New(t, stack.Task{Name: "a", Check: check}, stack.Task{Name: "b", Check: check},
		stack.Task{Name: "c", After: "b", Check: check}, stack.Task{Name: "d", Check: check})
	s.Says(0, "accept a-01 b-01 c-01 d-01")
	s.Repo.Commit("new.test", "git rev-parse HEAD >"+s.Root+"/checked; test ! -f b || { echo b is banned; exit 1; }\n")
	s.Says(1, "promote --merge --yes", "held back b-01: once it is merged", "b is banned", "held back c-01", "merged a-01", "merged d-01")
	s.Equal(s.Sh("git ls-files '?'; git rev-parse main")+"\n", "a\nd\n"+s.Read(s.Root+"/checked"))
	s.States("merged accepted accepted merged")
	s.Equal(s.Task("b").Verdict(), "passed")

	s.Repo.Commit("new.test", "true\n")
	if said := s.Says(0, "promote --merge --yes", "merged c-01"); strings.Count(said, "checking the merged result") != 1 {
		t.Errorf("tasks with one check need one run:\n%s", said)
	}
}

func TestMergeHoldsATaskThatBreaksAnothersCheckButNotItsParents(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "test -f a -a ! -f c"}, stack.Task{Name: "b", Check: "test ! -f d"},
		stack.Task{Name: "c"}, stack.Task{Name: "d", After: "b", Check: "test -f d"})
	s.Says(0, "accept a-01 b-01 c-01 d-01")
	s.Says(1, "promote --merge --yes", "held back c-01")
	s.States("merged merged accepted merged")
}

func TestAnywayWaivesOnlyTheFailureThatWasShown(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "echo took 0.$$s; ! cat *.broken"})
	s.In("a", "echo known >a.broken; git add -A; git commit -qm Break")
	s.Says(0, "review a-01", "known")
	s.Says(0, "accept a-01 --anyway")
	before := s.Repo.Commit("0.broken", "another\n")
	s.Says(1, "promote --merge --yes", "held back a-01")
	s.Equal(s.Repo.Git("rev-parse", "main"), before)
	s.Repo.Commit("0.broken", "")
	s.Says(0, "promote --merge --yes", "merged a-01")
}

func TestMergeLandsNothingButTheCommitThatWasChecked(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "test ! -f format || echo tidy >a"})
	s.Says(0, "accept a-01")
	s.Repo.Commit("news", "x\n")
	s.Must("pause")
	merging := s.Start("promote", "--merge", "--yes")
	merging.Await("checking the merged result")
	moved := s.Repo.Commit("format", "x\n")
	s.Must("resume")
	if result := merging.Finish(); result.Code != 1 || !strings.Contains(result.Stderr, "main has moved") {
		t.Fatalf("got %+v", result)
	}
	s.Says(1, "promote --merge --yes", "changes tracked files")
	s.Equal(s.Repo.Git("rev-parse", "main"), moved)
	s.States("accepted")
}

func TestMergeDoesNotBreakTheRepositorysCheckForATaskWithItsOwn(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.Write(".eki.toml", "check = 'sh suite'")
	r.Write("suite", "true")
	r.InitRepo()
	r.Drain(r.WritePlan("p", "check: test -f a\n\n"+rig.Does("touch a")))
	r.Must("accept", "p-01")
	r.Sh("echo 'test ! -f a' >suite; git commit -qam Test")
	if held := r.Eki("promote", "--merge", "--yes"); held.Code != 1 || !strings.Contains(held.Stdout+held.Stderr, "sh suite") {
		t.Errorf("got %+v", held)
	}
	r.Must("restack", "p-01")
	r.Eki("promote", "--merge", "--yes") // now a fast-forward
	r.ExpectTasks("accepted")
	r.Sh("echo false >suite; git commit -qam Red")
	r.Must("promote", "--merge", "--yes")
	r.ExpectTasks("merged")
}
