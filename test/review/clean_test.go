package review

import (
	"strings"
	"testing"

	"eki/test/stack"
)

func TestCleanNeverRemovesTheOnlyCopy(t *testing.T) {
	s := stack.New(t,
		stack.Task{Name: "plain", Work: "echo x >x; mkdir node_modules; seq 9999 >node_modules/big; echo same >env.local"},
		stack.Task{Name: "edited"}, stack.Task{Name: "untracked"}, stack.Task{Name: "detached"}, stack.Task{Name: "ignored"},
		stack.Task{Name: "committed"}, stack.Task{Name: "waiting"})
	s.Write("env.local", "same\n")
	s.Says(0, "discard plain-01 edited-01 untracked-01 detached-01 ignored-01 committed-01")
	s.In("edited", "echo more >>edited")
	s.In("untracked", "echo new >new")
	s.In("detached", "git switch -q --detach; git commit -q --allow-empty -m Alone")
	s.In("ignored", "echo secret >notes.local; git init -q nested; echo x >nested/x")
	s.In("committed", "echo late >late; git add late; git commit -qm Late")

	s.Says(1, "clean", "49 kB  worktree of plain-01", "uncommitted edits (edited)", "uncommitted edits (new)", "no longer on the branch",
		"moves nested/, notes.local to", "add --yes")
	s.Says(0, "clean --dry-run --yes")
	if !s.HasWorktree("plain") {
		t.Fatal("removed without consent")
	}
	s.Says(0, "clean --yes", "Freed")
	for name, stays := range map[string]bool{
		"plain": false, "edited": true, "untracked": true, "detached": true, "ignored": false, "committed": false, "waiting": true,
	} {
		if s.HasWorktree(name) != stays {
			t.Errorf("%s: staying is %v", name, !stays)
		}
	}
	s.Equal(s.Sh("cd $EKI_HOME/tasks; cat */kept/notes.local */kept/nested/x; ls plain-01"), "secret\nx\ntask.md")
	s.Equal(s.Repo.Git("show", "eki/committed-01:late"), "late")
}

func TestCleanKeepsWorkInASubmodule(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	add := "git -c protocol.file.allow=always submodule --quiet add " + s.Root + "/lib lib"
	s.Sh("git init -q " + s.Root + "/lib; (cd " + s.Root + "/lib; echo 1 >f; git add f; git commit -qm One); " + add)
	s.In("a", add+"; git commit -qm Lib; echo 2 >lib/f")
	s.Says(0, "discard a-01")
	s.Says(0, "clean --yes", "the submodule lib has work")
	s.In("a", "git -C lib commit -qam Two; git commit -qam Bump")
	s.Says(0, "clean --yes", "the submodule lib has work")
	s.Sh("git -C lib fetch -q " + s.Worktree("a") + "/lib HEAD:saved")
	s.Says(0, "clean --yes")
	if s.HasWorktree("a") {
		t.Error("a worktree with a saved submodule stayed")
	}
}

func TestASubmoduleThatLagsAfterARestackIsNoHandFix(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Sh("git init -q " + s.Root + "/lib; git -C " + s.Root + "/lib commit -q --allow-empty -m One")
	s.In("a", "git -c protocol.file.allow=always submodule --quiet add "+s.Root+"/lib lib; git commit -qm Lib")
	s.Review("b")
	s.In("b", "git -c protocol.file.allow=always submodule --quiet update --init")
	s.In("a", "git -C lib commit -q --allow-empty -m Two; git commit -qam Bump")
	s.Says(0, "review b-01", "git submodule update")
	if review := s.Review("b"); len(review.Corrections) > 0 || strings.Contains(review.Patch, "lib") {
		t.Errorf("got %+v", review)
	}
}

func TestCleanFreesOnlyOldLogsAndOutput(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "b"})
	s.Says(0, "discard a-01")
	over, waiting := s.EkiHome.AttemptDir(1, 1)+"/stdout", s.EkiHome.AttemptDir(2, 1)+"/stdout"
	s.Write(over, "raw")
	s.Write(waiting, "raw")
	s.Must("run", "--", "echo", "only here")
	s.Says(0, "clean --yes")
	s.Equal(s.Read(over)+s.Must("follow", "3"), "rawonly here")
	s.Says(0, "clean --yes --days 0", "raw logs")
	s.Equal(s.Read(over)+s.Read(waiting)+s.Must("follow", "3"), "raw")
}

func TestCleanSavesCommitsThatOnlyTheWorktreeRemembers(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	alone := s.In("a", "git switch -q --detach; git commit -q --allow-empty -m Alone; git rev-parse HEAD; git switch -q eki/a-01")
	s.Says(0, "discard a-01")
	lock := ".git/refs/eki/tasks/a-01/kept/" + alone[:10] + ".lock"
	s.Write(lock, "")
	s.Says(1, "clean --yes", "the worktree of a-01 (discarded) stays", lock)
	if !s.HasWorktree("a") {
		t.Fatal("removed although a commit could not be saved")
	}
	s.Sh("rm " + lock + "; eki clean --yes; git gc -q --prune=now; git cat-file -e " + alone)
}

func TestCleanKeepsTheUsersFileInABuildFolder(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "true"})
	s.In("a", "mkdir node_modules; echo patched >node_modules/lib.js; echo fixed >a")
	s.Says(0, "review a-01", "passed")
	s.Says(0, "clean --all --yes", "moves node_modules/")
}
