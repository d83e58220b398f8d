//go:build contract

package promote

import (
	"path/filepath"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/forge"
	"eki/test/stack"
)

// signing has the user sign with a new SSH key, and gives them a remote that takes only commits signed with it.
func signing(t *testing.T, tasks ...stack.Task) (*stack.Stack, *forge.Forge) {
	s := stack.New(t, tasks...)
	f, key := forge.Start(t, s.Repo), filepath.Join(t.TempDir(), "key")
	s.Sh(`key=` + key + `; ssh-keygen -qt ed25519 -N '' -f $key; echo "* $(cat $key.pub)" >$key.signers
git config commit.gpgsign yes; git config gpg.format ssh; git config user.signingKey $key; git config gpg.ssh.allowedSignersFile $key.signers
cd ` + f.Bare.Dir + `; git config gpg.ssh.allowedSignersFile $key.signers; mkdir -p hooks
cat >hooks/pre-receive <<'END'
#!/bin/sh
while read old new ref; do
	for commit in $(git rev-list $new --not --all); do git verify-commit $commit 2>/dev/null || { echo "unsigned: $commit"; exit 1; }; done
done
END
chmod +x hooks/pre-receive`)
	return s, f
}

func TestAStackIsSignedOnceAndStaysAccepted(t *testing.T) {
	tasks := stack.Chain("a", "b", "c")
	tasks[0].Check, tasks[2].Check = "true", "true"
	s, f := signing(t, tasks...)
	s.Must("accept", "a-01")
	s.Must("accept", "b-01")
	work := func() string { return s.Repo.Git("log", "--format=%T %an %ad %B", "main..eki/c-01") }
	before, unsigned := work(), s.Tip("c")
	s.Equal(s.Sh("git push -q origin eki/a-01 2>&1 | grep -c unsigned:"), "1")

	s.Says(0, "promote --dry-run", "signed first")
	s.Sh(`key=$(git config user.signingKey); mv $key $key.away`)
	s.Says(1, "promote --yes", "git could not sign")
	s.Sh(`key=$(git config user.signingKey); mv $key.away $key`)
	s.Equal(s.Tip("c"), unsigned)

	s.Says(0, "promote --yes")
	s.States("promoted promoted ready")
	s.Equal(work(), before)
	s.Equal(s.Repo.Git("log", "--format=%G?", "main..eki/c-01"), "N\nG\nG")
	s.Equal(f.Bare.Git("rev-parse", "a-01-add-a", "b-01-add-b"), s.Tip("a")+"\n"+s.Tip("b"))
	s.Says(0, "sync", "Nothing new")
	s.Says(0, "promote --yes", "Nothing to promote")
	s.Must("accept", "c-01")
	s.Says(0, "promote --yes")
	if runs := len(s.Task("a").Runs) + len(s.Task("c").Runs); runs != 2 {
		t.Errorf("%d runs: a check ran again", runs)
	}
	if err := s.Client().Signed(t.Context(), "b-01", api.Signed{From: s.Tip("b"), Base: s.Tip("a"), Head: s.Tip("c")}); err == nil {
		t.Error("a commit with other files passed for a copy")
	}

	// A fix goes on top of what was pushed, and the restacked children are signed again.
	first := s.Tip("a")
	s.In("a", "echo fixed >a; git commit -qam Fix --no-gpg-sign")
	s.Says(0, "accept a-01 --yes")
	s.Says(0, "promote --yes")
	s.States("promoted promoted promoted")
	s.Equal(f.Bare.Git("rev-parse", "a-01-add-a^", "c-01-add-c"), first+"\n"+s.Tip("c"))
}

func TestSigningLeavesATaskThatIsBeingEditedStale(t *testing.T) {
	s, _ := signing(t, stack.Chain("a", "b", "c")...)
	s.Must("accept", "a-01")
	s.In("b", "echo edited >b")
	s.Says(0, "promote --yes")
	s.States("promoted ready* ready*")
	s.Equal(s.In("b", "cat b"), "edited")
}

func TestAPromoteKilledWhileSigningGoesOn(t *testing.T) {
	s, f := signing(t, stack.Task{Name: "a", Check: "test ! -f broken"}, stack.Task{Name: "b", After: "a"})
	s.In("a", "touch broken")
	s.Eki("review", "a-01")
	s.Says(0, "accept a-01 --anyway --yes")
	s.Says(0, "accept b-01 --yes")
	s.Arm("promote-signed")
	promoting := s.Start("promote", "--yes")
	pid, _ := s.Reached("promote-signed")
	s.Kill(proc.Identify(pid), s.Engine())
	promoting.Finish()
	signed := s.Tip("a")
	s.Says(0, "promote --yes", "the check failed")
	s.States("promoted promoted")
	s.Equal(f.Bare.Git("rev-parse", "b-01-add-b^"), signed)
}

func TestALocalMergeIsSignedOnceJoinsAndAll(t *testing.T) {
	s, _ := signing(t, stack.Task{Name: "a"}, stack.Task{Name: "b"}, stack.Task{Name: "d", After: "a,b"})
	s.Repo.Commit("mine", "mine\n")
	for _, id := range []string{"a-01", "b-01", "d-01"} {
		s.Must("accept", id)
	}
	s.Arm("promote-merged")
	promoting := s.Start("promote", "--merge", "--yes")
	pid, _ := s.Reached("promote-merged")
	s.Kill(proc.Identify(pid), s.Engine())
	promoting.Finish()
	merged := s.Repo.Git("rev-parse", "main")
	s.Says(0, "promote --merge --yes")
	s.States("merged merged merged")
	s.Equal(s.Repo.Git("rev-parse", "main"), merged)
	s.Equal(strings.Join(strings.Fields(s.Sh("git push -q; git status --short; git ls-files")), " "), ".gitignore a b d mine poem")
}
