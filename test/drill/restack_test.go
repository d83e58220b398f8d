package drill

import (
	"syscall"
	"testing"

	"eki/test/stack"
)

func TestARestackSurvivesAKillOfGitAmongItsFiles(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	d := drill{s.Rig}
	s.In("a", "for file in a poem z; do echo fixed >$file; done; git add -A; git commit -q --amend --no-edit")
	// git has written the others by the time that it comes to z.
	d.Write(".git/info/attributes", "z filter=slow\n")
	s.Repo.Git("config", "filter.slow.smudge", "cd "+d.Root+"; "+d.pause("in-git")+"; cat")
	d.Write(d.Root+"/in-git", "")
	client := s.Start("review", "b-01")
	d.AwaitFile(d.Root + "/paused")
	d.Check(client.Process.Kill())
	client.Finish()
	d.reboot()
	s.In("b", "printf fi >poem")

	if review := s.Review("b"); len(review.Corrections) > 0 {
		t.Errorf("the restack was taken for a hand fix: %+v", review.Corrections)
	}
	s.States("ready ready")
	s.Equal(s.In("b", "cat a poem z b; git status --porcelain; git log --format=%s eki/a-01.."), "fixed\nfixed\nfixed\nb\nAdd b")
	d.checkAftermath()
}

func TestAMergeSurvivesAKillAmongItsFiles(t *testing.T) {
	for _, victim := range []string{"terminal", "all"} {
		t.Run(victim, func(t *testing.T) {
			s := stack.New(t, stack.Task{Name: "a", Work: "for file in a poem z; do echo new >$file; done"})
			d := drill{s.Rig}
			s.Repo.Commit("notes", "x\n")
			s.Sh("eki accept a-01; echo mine >>notes; echo staged >staged; git add staged")
			// git has written a, and removed poem, by the time that it stops.
			d.Write(".git/info/attributes", "poem filter=slow\n")
			s.Repo.Git("config", "filter.slow.smudge", "cd "+d.Root+"; echo >paused; until test -e go; do sleep 0.05; done; cat")
			s.Arm("promote-merging")
			command := s.Command("eki", "promote", "--merge", "--yes")
			command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			client := s.Launch(command)
			s.Reached("promote-merging")
			d.AwaitFile(d.Root + "/paused")
			d.Check(syscall.Kill(-client.Process.Pid, syscall.SIGKILL))
			client.Finish()
			if victim == "all" {
				d.reboot()
			}
			d.Write(d.Root+"/go", "")
			if victim == "all" {
				s.Must("promote", "--merge", "--yes")
			}
			s.Await("the merge", func() bool { return s.Repo.Git("log", "-1", "--format=%s") == "Merge: Add a" })
			s.Equal(s.Sh("test ! -e .git/index.lock; cat a poem z; git status --porcelain"), "new\nnew\nnew\n M notes\nA  staged")
			s.Must("promote", "--merge", "--yes")
			s.States("merged")
			d.checkAftermath()
		})
	}
}
