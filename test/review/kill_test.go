package review

import (
	"testing"

	"eki/backend/proc"
	"eki/test/stack"
)

func TestARestackThatIsCutOffIsFinished(t *testing.T) {
	for _, point := range []string{"restack-planned", "restack-files", "restack-moved"} {
		t.Run(point, func(t *testing.T) {
			s := stack.New(t, stack.Chain("a", "b")...)
			s.Says(0, "accept b-01")
			s.In("a", "echo fixed >a; git commit -qa --amend --no-edit")
			s.Arm(point)
			opening := s.Start("review", "b-01")
			s.Reached(point)
			s.Kill(proc.Identify(opening.Process.Pid), s.Engine())
			opening.Finish()

			if review := s.Review("b"); len(review.Corrections) > 0 {
				t.Errorf("the restack was taken for a hand fix: %+v", review.Corrections)
			}
			s.States("ready accepted")
			s.Equal(s.In("b", "cat a b; git status --porcelain; git log --format=%s eki/a-01.."), "fixed\nb\nAdd b")
		})
	}
}

func TestAMergeThatIsCutOffLandsOnce(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Says(0, "accept a-01 b-01")
	s.Repo.Commit("news", "x\n")
	s.Arm("promote-merged")
	merging := s.Start("promote", "--merge", "--yes")
	pid, _ := s.Reached("promote-merged")
	s.Kill(proc.Identify(pid))
	merging.Finish()
	landed := s.Repo.Git("rev-parse", "main")
	s.Says(0, "promote --merge --yes")
	s.States("merged merged")
	s.Equal(s.Repo.Git("rev-parse", "main"), landed)
}

func TestASyncOfSeveralHopsOutlivesItsTerminalAndTheEngine(t *testing.T) {
	tasks := stack.Chain("a", "b", "c")
	tasks[1].Check, tasks[2].Check = "true", "true"
	s := stack.New(t, tasks...)
	s.Sh("git merge -q --squash eki/a-01; git commit -qm Squashed; eki pause")
	sync := s.Start("sync")
	sync.Await("running the check again")
	s.Kill(proc.Identify(sync.Process.Pid), s.Engine())
	sync.Finish()
	s.Sh("eki resume; eki wait")
	s.States("merged ready ready")
	s.Equal(s.Repo.Git("rev-parse", "eki/c-01~2")+s.Task("c").Verdict(), s.Repo.Git("rev-parse", "main")+"passed")
}
