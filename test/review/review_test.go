// Package review tests review, rework, clean and local promotion through the eki binary.
package review

import (
	"fmt"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/stack"
)

func TestReviewShowsTheNextTaskWhole(t *testing.T) {
	s := stack.New(t,
		stack.Task{Name: "a", Work: "sed -i.local s/one/ONE/ poem", Check: "true"},
		stack.Task{Name: "b", After: "a"},
		stack.Task{Name: "rival", Work: "sed -i.local s/one/1/ poem"},
		stack.Task{Name: "friend", Work: "sed -i.local s/four/4/ poem"})
	out := s.Says(0, "review", "a-01  Add a", "Adds a.", "A plain file: it is simplest", "A database: too much", "passed", "$0.25",
		"will conflict with rival-01 in poem", "-one\n+ONE\n", "eki accept a-01 --commit "+s.Tip("a")[:8])
	if strings.Contains(out, "friend") {
		t.Errorf("a sibling that merges was named:\n%s", out)
	}
	s.Says(0, "accept EKI/A-01")
	if out := s.Says(0, "review", "b-01", "unchecked", "+b\n"); strings.Contains(out, "ONE") {
		t.Errorf("the parent's work is in the child's diff:\n%s", out)
	}
	s.Says(0, "review --skip b-01", "rival-01  Add rival")
	s.Says(0, "accept b-01 rival-01 friend-01")
	s.Says(0, "review", "Nothing more to review", "4 tasks accepted")
	s.Equal(s.Must("review", "--json"), "null")
	s.Says(1, "review nope", "there is no task")
	s.Says(1, "discard ..", "not the id of a task")
}

func TestEscapeSequencesStayText(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Work: `printf '\033]0;owned\007 hidden\033[2J\233 \302\233 \342\200\256x\n' >"$(printf 'e\033[31m')"`})
	terminal := s.Terminal(s.Command("eki", "review"))
	terminal.Await("quit")
	fmt.Fprint(terminal.Keys, "q")
	for _, out := range []string{terminal.Finish().Stdout, s.Must("review"), s.Terminal(s.Command("eki", "review", "--json")).Finish().Stdout} {
		for _, sequence := range []string{"\x1b]", "\x1b[2J", "\a", "\x9b ", "\u202e", "e\x1b[31m"} {
			if strings.Contains(out, sequence) {
				t.Errorf("%q got through: %q", sequence, out)
			}
		}
		if out[0] != '{' && !strings.Contains(out, `‹U+001B›]0;owned‹U+0007› hidden‹U+001B›[2J‹\x9B› ‹U+009B›`) {
			t.Errorf("the change is hidden: %q", out)
		}
	}
}

func TestAHandFixMovesOneBranchAndTheNextTaskFollows(t *testing.T) {
	for name, fix := range map[string]string{
		"commit":      "echo fixed >a; git commit -qam Fix",
		"amend":       "echo fixed >a; git commit -qa --amend --no-edit",
		"uncommitted": "echo fixed >a; echo swap >.a.swp",
	} {
		t.Run(name, func(t *testing.T) {
			tasks := stack.Chain("a", "b", "c")
			tasks[1].Check = "grep -q fixed a && date +%N >>b" // it also rewrites a tracked file
			s := stack.New(t, tasks...)
			b, c := s.Tip("b"), s.Tip("c")
			s.In("a", fix)
			fixes := s.Review("a").Corrections
			s.Equal(s.Repo.Git("diff", "--name-only", fixes[0].Before, fixes[0].After), "a")
			s.Equal(s.Tip("b"), b)
			s.States("ready ready* ready*")

			child := s.Review("b")
			s.Equal(fmt.Sprint(child.Task.Verdict(), len(child.Corrections)), "passed0")
			s.Equal(s.Repo.Git("rev-parse", "eki/b-01^"), s.Tip("a"))
			s.Equal(s.In("b", "cat a"), "fixed")
			s.Equal(s.Tip("c"), c)
			s.States("ready ready ready*")
			s.Equal(s.Repo.Git("status", "--porcelain")+s.Repo.Git("stash", "list"), "")
		})
	}
}

func TestNothingIsRestackedOverEdits(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	b := s.Tip("b")
	s.In("a", "echo fixed >a")
	s.In("b", "echo mine >>b")
	s.Says(0, "review b-01", "uncommitted edits (b)")
	s.Equal(s.Tip("b")+s.In("b", "cat a b"), b+"a\nb\nmine")
	s.Says(1, "accept b-01", "uncommitted edits")
	s.In("b", "git commit -qam Mine")
	s.Says(0, "review b-01", "restacked on a-01")
	s.Equal(s.In("b", "cat a b"), "fixed\nb\nmine")
}

func TestARebaseOfTheUsersOwnIsNotTheTasksWork(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Says(0, "accept a-01")
	newer := s.Repo.Commit("news", "x\n")
	s.In("a", "git rebase -q main")
	review := s.Review("a")
	if review.Task.Base != newer || review.Task.State != api.TaskAccepted || len(review.Corrections) > 0 {
		t.Errorf("got %+v", review)
	}
}

func TestDiscardAndRestore(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b", "c")...)
	s.Says(0, "accept a-01 b-01")
	tip := s.Tip("a")
	s.Says(0, "discard a-01")
	s.States("discarded accepted* ready*")
	s.Says(0, "review", "Nothing more")
	s.Says(1, "promote b-01 --merge --yes", "held back b-01")
	s.Says(0, "clean --yes")
	s.Repo.Git("gc", "-q", "--prune=now")
	s.Says(0, "restore a-01")
	s.States("accepted accepted ready")
	s.Equal(s.Tip("a"), tip)
	s.Says(0, "review a-01 --shell", "+a\n")
	s.Equal(s.In("a", "cat a"), "a")
}

func TestOneKeyDecides(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "long", Work: "seq 1000 1049 >long"}, stack.Task{Name: "c"}, stack.Task{Name: "d"})
	s.Must("pause")
	s.Write(s.Bin+"/editor", "#!/bin/sh\necho edited >>\"$2\"\n")
	s.Write(s.Bin+"/shell", "#!/bin/sh\necho typed >>a\n")
	s.Env = append(s.Env, "EDITOR=editor --wait", "SHELL="+s.Bin+"/shell")
	terminal := s.Terminal(s.Command("eki", "review"))
	prompts := 0
	press := func(after, keys string) {
		t.Helper()
		prompts++
		s.Await("a prompt after "+after, func() bool { return strings.Count(terminal.Output(), " quit") == prompts })
		terminal.Await(after)
		fmt.Fprint(terminal.Keys, keys)
	}
	press("Add a", "pasted text")
	press("Add a", "e")
	press("edited", "s")
	press("typed", "a")
	press("more", " ")
	press("1049", "n")
	press("Add c", "d")
	press("Add d", "r")
	terminal.Await("What should change?")
	fmt.Fprint(terminal.Keys, "shorter, please\r")
	if result := terminal.Finish(); result.Code != 0 {
		t.Fatal(result.Stdout)
	}
	s.States("accepted ready discarded queued")
	s.Equal(s.Repo.Git("show", s.Task("a").Accepted+":a"), "a\nedited\ntyped")
	s.Equal(s.Review("d").Corrections[0].Comment, "shorter, please")
}

func TestACommitMadeWhileTheCheckWaitsIsTakenIn(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "true"})
	s.Must("pause")
	s.In("a", "echo one >a")
	_, err := s.Client().Refresh(t.Context(), &api.Refresh{Tasks: []string{"a-01"}, Edits: true})
	s.Check(err)
	s.In("a", "echo two >a; GIT_COMMITTER_DATE='2020-01-01 00:00' git commit -qam Two")
	s.Must("resume")
	s.Eki("wait")
	s.Says(0, "review", "+two", "passed")
}

func TestAnEditMadeDuringTheCheckIsTakenIn(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "cd ~/.eki/worktrees/a-01; grep meanwhile poem || echo meanwhile >>poem"})
	s.In("a", "echo fixed >a")
	s.Says(0, "review a-01", "passed")
	s.Says(0, "review a-01", "+meanwhile")
}

func TestWhatTheCheckRepairsAfterAHandFixNeedsAnAccept(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "! grep messy a || echo tidy >a"}, stack.Task{Name: "b", After: "a"})
	s.Must("accept", "a-01", "--yes")
	s.In("a", "echo messy >a")
	s.Says(0, "review a-01", "+tidy", "passed")
	s.Equal(string(s.Task("a").State)+s.In("a", "git status --short"), "ready")
	s.Must("review", "b-01")
	s.Equal(s.Repo.Git("show", "eki/b-01:a"), "tidy")
}
