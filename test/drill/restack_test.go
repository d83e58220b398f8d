package drill

import (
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
