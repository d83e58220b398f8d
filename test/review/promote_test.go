package review

import (
	"strings"
	"testing"

	"eki/test/forge"
	"eki/test/stack"
)

func branches(f *forge.Forge) string { return strings.Join(f.Branches(), " ") }

func TestWithoutGhPromotePushesAndSaysWhatIsLeft(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b", "c", "d")...)
	s.Says(0, "accept a-01 b-01 d-01")
	s.Says(1, "promote --yes", "no remote", "--merge")
	f := forge.Start(t, s.Repo)
	s.Config("[promote]\nbranch = 'ada/{title}'")
	s.Repo.Git("tag", "-am", "private", "private")
	s.Repo.Git("config", "push.followTags", "true")
	theirs := f.Bare.Git("commit-tree", "-m", "Theirs", "main^{tree}")
	f.Bare.Git("branch", "ada/add-b", theirs)

	s.Says(0, "promote --dry-run", "ada/add-a → main", "ada/add-b-2 → ada/add-a", "held back d-01: it comes after c-01")
	s.Says(1, "promote", "add --yes")
	s.Equal(branches(f), "ada/add-b main")
	s.Says(0, "promote --yes", "gh is not installed", "left for you: a pull request from ada/add-b-2 into ada/add-a")
	s.Equal(f.Bare.Git("rev-parse", "ada/add-a", "ada/add-b-2", "ada/add-b")+f.Bare.Git("tag"), s.Tip("a")+"\n"+s.Tip("b")+"\n"+theirs)
	s.States("promoted promoted ready accepted")
	s.Says(0, "promote --yes", "Nothing to promote")

	// A squash merge, known by its content alone.
	f.Bare.Git("update-ref", "refs/heads/main", f.Bare.Git("commit-tree", "-p", "main", "-m", "Squashed", "ada/add-a^{tree}"))
	f.DeleteBranch("ada/add-a")
	s.Says(0, "promote --yes", "it has been merged; run `eki sync`")
	s.Says(0, "sync", "a-01: merged into main", "b-01: restacked on main", "b-01: still accepted")
	s.States("merged accepted ready accepted")
	s.Says(0, "promote --yes", "ada/add-b-2 → main")
	s.Equal(f.Bare.Git("log", "--format=%s", "-2", "ada/add-b-2"), "Add b\nSquashed")
}

func TestPromoteOverwritesNobody(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	f := forge.Start(t, s.Repo)
	s.Says(0, "accept a-01")
	s.Says(0, "promote --yes")
	theirs := f.Bare.Git("commit-tree", "-p", "a-01-add-a", "-m", "Suggestion", "a-01-add-a^{tree}")
	f.Bare.Git("update-ref", "refs/heads/a-01-add-a", theirs)
	s.In("a", "echo fixed >a")
	s.Says(0, "accept a-01 --yes")
	s.Says(1, "promote a-01 --yes", "somebody else has pushed", "eki sync")
	s.Equal(f.Bare.Git("rev-parse", "a-01-add-a"), theirs)

	s.In("a", "git pull -q --no-edit --no-rebase origin a-01-add-a")
	s.Says(0, "accept a-01 --yes")
	s.Arm("promote-planned")
	racing := s.Start("promote", "--yes")
	_, release := s.Reached("promote-planned")
	s.Says(1, "promote --yes", "under way")
	f.Bare.Git("update-ref", "refs/heads/a-01-add-a", "main")
	release()
	if result := racing.Finish(); result.Code == 0 || f.Bare.Git("rev-parse", "a-01-add-a") != f.Bare.Git("rev-parse", "main") {
		t.Fatalf("a push during the promote was overwritten: %+v", result)
	}
	s.Says(0, "promote --yes")
	s.Equal(f.Bare.Git("rev-parse", "a-01-add-a"), s.Tip("a"))
}

func TestPromoteWarnsOfUnpushedCommits(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	f := forge.Start(t, s.Repo)
	s.Repo.Git("push", "-qf", "origin", "main^:refs/heads/main")
	s.Says(0, "accept a-01")
	asking := s.Terminal(s.Command("eki", "promote"))
	asking.Await("[y/N]")
	asking.Await("1 unpushed commit")
	asking.Await("Write poem")
	_, err := asking.Keys.WriteString("\n")
	s.Check(err)
	asking.Finish()
	s.Equal(branches(f), "main")
}

func TestMergeKeepsUncommittedEdits(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "b", After: "a"}, stack.Task{Name: "c", After: "a"},
		stack.Task{Name: "d", After: "b,c"}, stack.Task{Name: "e", After: "d"})
	s.Says(0, "accept a-01 b-01 c-01 d-01")
	main := s.Repo.Commit("news", "x\n")
	s.Repo.Git("config", "merge.autoStash", "true")
	s.Sh("echo mine >>poem; echo staged >staged; git add staged; echo 'in the way' >b")
	s.Says(1, "promote --merge --yes", "nothing was merged")
	s.Equal(s.Repo.Git("rev-parse", "main")+s.Read("b"), main+"in the way\n")
	s.Sh("rm b")
	s.Says(0, "promote --merge --yes", "merged d-01 into main")
	s.Equal(s.Sh("cat a b c d; git status --porcelain"), "a\nb\nc\nd\n M poem\nA  staged")
	s.States("merged merged merged merged ready")
	s.Says(0, "accept e-01")
	s.Says(0, "promote --merge --yes")
	s.Equal(s.Repo.Git("log", "-1", "--format=%s"), "Add e")
}

func TestATaskThatConflictsWithItsTargetHasAWayOut(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Work: "echo a >same"}, stack.Task{Name: "b", Work: "echo b >same"})
	s.Says(0, "accept a-01 b-01")
	s.Says(0, "promote --merge --yes", "held back b-01: it conflicts with main", "eki restack b-01")
	s.Says(0, "sync", "eki resolve b-01")
	s.Says(0, "resolve b-01")
	s.In("b", "echo both >same; git add -u; GIT_EDITOR=: git rebase --continue")
	s.Says(0, "accept b-01 --yes", "Only what is new")
	s.Says(0, "promote --merge --yes")
	s.Equal(s.Read("same"), "both\n")
}

func TestASquashMergeIsKnownAfterItsLinesHaveChangedAgain(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Says(0, "accept a-01")
	s.Sh("git merge -q --squash eki/a-01; git commit -qm Squashed; echo later >a; git commit -qam Later")
	s.In("a", "echo late >late; git add late; git commit -qm Late")
	s.Says(0, "sync", "a-01: merged into main", "stays on the branch eki/a-01")
	s.Equal(s.In("b", "cat a b"), "later\nb")
	s.Says(0, "clean --yes", "worktree of a-01 (merged)", "Freed")
	s.Equal(s.Repo.Git("show", "eki/a-01:late"), "late")
}

func TestATaskStartsFromWhereItsParentLanded(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Sh("git merge -q --squash eki/a-01; echo polished >>poem; git commit -qam Squashed")
	s.Says(0, "sync", "a-01: merged")
	instructB(s, "run cp poem b")
	s.Must("retry", "b-01")
	s.Must("wait")
	s.Equal(s.Task("b").Base, s.Repo.Git("rev-parse", "main"))
}

func TestMergeWarnsOfCommitsThatTheUserHasDropped(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Says(0, "accept a-01")
	s.Sh("git reset -q --hard HEAD^")
	s.Says(0, "promote --merge --dry-run", "1 commit that main does not have", "Write poem")
}
