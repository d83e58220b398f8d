package review

import (
	"fmt"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/forge"
	"eki/test/rig"
	"eki/test/stack"
)

// drift is how `eki tasks --json` has each task stand to its target.
func drift(s *stack.Stack) string {
	var all []string
	for _, t := range rig.JSON[[]api.Task](s.Rig, "tasks") {
		if d := t.Drift; d != nil {
			all = append(all, fmt.Sprint(d.Target, " ", d.Behind, d.Conflicts))
		}
	}
	return strings.Join(all, ", ")
}

// colleague is another clone of the forge's repository, in which a script runs.
func colleague(s *stack.Stack, f *forge.Forge, branch, script string) {
	s.Sh("cd " + s.T.TempDir() + "; git clone -qb " + branch + " " + f.Bare.Dir + " .; git config user.name Grace; git config user.email grace@example.com\n" +
		script + "\ngit push -q")
}

func TestAFreshAttemptStartsFromTheTargetsTip(t *testing.T) {
	s := stack.New(t)
	forge.Start(t, s.Repo)
	first := s.Repo.Git("rev-parse", "main")
	for plan, base := range map[string]string{"local": "main", "fixed": first, "remote": "origin/main"} {
		s.Drain(s.WritePlan(plan, "check: test -f mended\n\n"+rig.Does("touch "+plan)), "--now", "--yes", "--base", base)
	}
	s.States("failed failed failed")
	pushed := s.Repo.Commit("mended", "x\n")
	s.Repo.Git("push", "-q")
	tip := s.Repo.Commit("private", "x\n")
	s.Sh("eki retry local-01; eki retry fixed-01; eki retry remote-01; eki wait || true")
	for name, want := range map[string]string{"local": "ready" + tip, "fixed": "failed" + first, "remote": "ready" + pushed} {
		s.Equal(string(s.Task(name).State)+s.Task(name).Base, want)
	}
	s.Says(1, "restack fixed-01", "fixed commit")
	s.Says(0, "restack", "Nothing is behind")
}

func TestSyncRestacksOnTheTipOnce(t *testing.T) {
	for name, before := range map[string]string{"fast-forward": "true", "merge": "git commit -q --allow-empty -m Before"} {
		t.Run(name, func(t *testing.T) {
			s := stack.New(t, stack.Chain("a", "b", "c")...)
			s.Sh(before + "; eki accept a-01 b-01; eki promote a-01 --merge --yes")
			tip := s.Repo.Commit("news", "x\n")
			s.Says(0, "sync", "b-01: restacked on main", "b-01: still accepted")
			s.Equal(s.Repo.Git("rev-parse", "eki/c-01~2"), tip)
			s.Repo.Commit("news", "y\n")
			s.Says(0, "sync", "Nothing new")
			s.Equal(drift(s), "main 1 [], main 1 []")
		})
	}
}

func TestRestackMovesAStackThatIsBehindAndChecksItAgain(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "true"}, stack.Task{Name: "b", After: "a", Check: "test ! -f veto"},
		stack.Task{Name: "c", Work: "echo c >news"}, stack.Task{Name: "d"})
	s.Says(0, "accept a-01 b-01")
	s.Equal(drift(s), "main 0 [], main 0 [], main 0 [], main 0 []")
	s.Says(0, "restack", "Nothing is behind")
	s.Repo.Commit("veto", "x\n")
	tip := s.Repo.Commit("news", "x\n")
	s.Equal(drift(s), "main 2 [], main 2 [], main 2 [news], main 2 []")
	s.Says(0, "tasks", "2 commits behind main\n", "2 commits behind main, and conflicts with it in news: eki restack c-01")
	s.Says(0, "review b-01", "2 commits behind main")
	s.Equal(fmt.Sprint(s.Review("c").Task.Drift), fmt.Sprint(&api.Drift{Target: "main", Tip: tip, Behind: 2, Conflicts: []string{"news"}}))

	s.Says(1, "restack a-01", "a-01: still accepted", "b-01: the check `test ! -f veto` exited")
	s.Equal(drift(s), "main 0 [], main 0 [], main 2 [news], main 2 []")
	s.Repo.Git("rm", "-q", "veto")
	s.Repo.Git("commit", "-qm", "Lift the veto")
	s.Says(1, "restack", "b-01: still accepted", "eki resolve c-01", "d-01: next is")
	s.States("accepted accepted conflict ready")
	s.Says(1, "restack nothing-01", "no task")
}

func TestARestackOutlivesItsTerminalAndTheEngine(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "true"}, stack.Task{Name: "b", After: "a", Check: "true"}, stack.Task{Name: "c", Check: "true"})
	s.Repo.Commit("news", "x\n")
	s.Must("pause")
	restack := s.Start("restack")
	restack.Await("running the check again")
	s.Kill(proc.Identify(restack.Process.Pid), s.Engine())
	restack.Finish()
	s.Sh("eki resume; eki wait")
	s.Equal(drift(s)+s.Task("b").Verdict()+s.Task("c").Verdict(), "main 0 [], main 0 [], main 0 []passedpassed")
}

func TestSyncSaysAConflictOnce(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Repo.Commit("a", "theirs\n")
	if said := s.Says(0, "sync", "eki resolve a-01"); strings.Count(said, "conflicts with main in a") != 1 {
		t.Errorf("sync said:\n%s", said)
	}
}

func TestOnlyAChildsOwnCommitsAreReplayedAfterAHandRebase(t *testing.T) {
	for name, way := range map[string]struct{ commit, then string }{
		"recorded": {"-m Fix", "eki accept a-01 --yes"},
		"unseen":   {"-m Fix", "true"},
		"amended":  {"--amend --no-edit", "true"},
		"twice":    {"-m Fix", "echo again >a; git commit -qa --amend --no-edit; eki accept a-01 --yes"},
	} {
		t.Run(name, func(t *testing.T) {
			s := stack.New(t, stack.Chain("a", "b")...)
			s.Says(0, "accept a-01 b-01")
			s.In("a", "echo fixed >a; git commit -qa "+way.commit)
			s.In("b", "git rebase -q --onto eki/a-01 HEAD^")
			s.In("a", way.then)
			s.Sh("git merge -q --squash eki/a-01; git commit -qm Squashed; echo later >a; git commit -qam Later")
			if said := s.Says(0, "sync", "a-01: merged", "b-01: still accepted"); strings.Contains(said, "your fix") || strings.Contains(said, "no part") {
				t.Errorf("sync said:\n%s", said)
			}
			s.Equal(s.In("b", "cat a; git log --format=%s -2"), "later\nAdd b\nLater")
		})
	}
}

func TestAColleaguesCommitsAreTakenInBeforeTheRestack(t *testing.T) {
	for name, meanwhile := range map[string]string{
		"untouched": "true",
		"restacked": "git commit -q --allow-empty -m News; git push -q; eki restack",
	} {
		t.Run(name, func(t *testing.T) {
			s := stack.New(t, stack.Chain("a", "b")...)
			f := forge.Start(t, s.Repo)
			s.Sh("eki accept a-01 b-01; eki promote --yes; " + meanwhile)
			colleague(s, f, "b-01-add-b", "echo better >>b; git commit -qam Improve")
			colleague(s, f, "main", "git merge -q --squash origin/a-01-add-a; git commit -qm Squashed; echo later >a; git commit -qam Later")
			s.Says(0, "sync", "a-01: merged", "b-01: took in what was pushed to b-01-add-b", "Improve (Grace)", "b-01: restacked on main", "eki review b-01")
			s.States("merged ready")
			s.Equal(drift(s), "origin/main 0 []")
			s.Says(0, "sync", "Nothing new")
			if said := s.Says(0, "review b-01", "Only what is new", "+better"); strings.Contains(said, "your fix") || strings.Contains(said, "+b\n") {
				t.Errorf("review said:\n%s", said)
			}
			s.Sh("eki accept b-01; eki promote --yes")
			s.Equal(f.Bare.Git("log", "--format=%s", "-3", "b-01-add-b")+f.Bare.Git("log", "--format=%an", "-1", "b-01-add-b"), "Improve\nAdd b\nLaterGrace")
		})
	}
}

func TestAColleaguesCommitsThatConflictAreLeftToTheUser(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	f := forge.Start(t, s.Repo)
	s.Sh("eki accept a-01; eki promote --yes")
	colleague(s, f, "a-01-add-a", "echo theirs >a; git commit -qam Theirs")
	s.In("a", "echo mine >a; git commit -qam Mine")
	s.Says(0, "sync", "git pull --no-rebase origin a-01-add-a")
	s.In("a", "git pull -q --no-edit --no-rebase -X ours origin a-01-add-a")
	s.Sh("eki accept a-01 --yes; eki promote --yes")
	s.Equal(f.Bare.Git("rev-parse", "a-01-add-a"), s.Tip("a"))
}
