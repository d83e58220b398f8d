package review

import (
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/stack"
)

func TestTasksFollowARenamedRepository(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	old, clone, moved := s.Dir, s.Root+"/clone", s.Root+"/renamed"
	s.In("a", "echo fixed >a")
	s.Sh("git clone -q . " + clone + "; mv " + old + " " + moved)
	s.Dir = clone
	s.Says(0, "tasks", "In "+old)
	s.Dir = moved
	s.Says(0, "tasks", "was at "+old)
	s.Equal(s.In("a", "git status --short"), "M a")
	s.Says(0, "review b-01", "restacked")
	s.Equal(s.Task("b").Repo+s.Sh("git show eki/b-01:a"), moved+"fixed")
}

func TestCleanFreesTheWorktreesOfARepositoryThatIsGone(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.In("a", "echo mine >notes; touch -t 209901010000 notes")
	s.Sh("rm -rf " + s.Dir)
	s.Dir = s.Root
	s.Says(0, "clean --yes", "is gone", "moves notes to")
	if s.Equal(s.Sh("cd $EKI_HOME/tasks/a-01/kept; ls; cat notes"), "notes\nmine"); s.HasWorktree("a") {
		t.Error("the worktree stayed")
	}
}

func TestReviewKeepsToTheRepositoryThatItIsRunIn(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	own := s.Dir
	if out := s.Says(0, "tasks"); strings.Contains(out, own) {
		t.Errorf("it names the only repository, which the user is in:\n%s", out)
	}
	s.Sh("git init -q " + s.Root + "/other")
	s.Dir = s.Root + "/other"
	s.Says(0, "review", "Nothing more to review", "1 task to review in "+own)
	s.Says(0, "review a-01", "+a", own)
	for _, s.Dir = range []string{s.Root, s.Worktree("a")} {
		s.Says(0, "review", "+a")
	}
}

func TestCleanOffersTheBranchesOfMergedTasks(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "later"}, stack.Task{Name: "open"})
	s.Says(0, "accept a-01 later-01")
	s.Says(0, "promote --merge --yes")
	s.In("later", "git commit -q --allow-empty -m More")
	s.Says(1, "clean", "branch eki/a-01 (merged)")
	s.Says(0, "clean --yes")
	s.Equal(s.Sh("git branch --format='%(refname:short)' | xargs"), "eki/later-01 eki/open-01 main")
	s.Says(0, "show a-01", "merged")
}

func TestTheUserCanCommitInAWorktreeOfAnEncryptedRepository(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	// As git-crypt does, the filter looks for its key in the worktree's own git folder.
	s.Sh(`mkdir -p .git/git-crypt/keys; touch .git/git-crypt/keys/default; echo 'a filter=crypt' >.git/info/attributes
		git config filter.crypt.required true
		for way in clean smudge; do git config filter.crypt.$way 'cat "$(git rev-parse --git-dir)/git-crypt/keys/default" -'; done`)
	s.Review("a")
	s.In("a", "echo fixed >a; git commit -qam Fix")
	s.Says(0, "review a-01", "+fixed")
}

func TestFollowWaitAndAskTakeTasksAndGiveJSON(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.InitRepo()
	r.Must("tackle", r.WritePlan("p", rig.Does("touch one"), "after: 1\n\n"+rig.Does("touch two"), rig.Does("true")))
	if ended := rig.JSON[[]api.Task](r, "wait", "p-02"); len(ended) != 1 || ended[0].State != api.TaskReady {
		t.Errorf("wait gave %+v", ended)
	}
	if followed := r.Eki("follow", "p-02"); followed.Code != 0 || !strings.Contains(followed.Stderr, "touch two") {
		t.Errorf("follow gave %+v", followed)
	}
	if waited := r.Eki("wait", "p-01", "p-03"); waited.Code != 1 || !strings.Contains(waited.Stderr, "p-03 is failed") {
		t.Errorf("wait gave %+v", waited)
	}
	if run := rig.JSON[api.Run](r, "ask", "hello model: say Hi."); run.Answer != "Hi." || run.State != api.Done {
		t.Errorf("ask gave %+v", run)
	}
	r.Config("slots = 2")
	if status := r.Eki("status"); strings.Contains(status.Stdout, "No agent") || !strings.Contains(status.Stderr, "slots") {
		t.Errorf("status gave %+v", status)
	}
}
