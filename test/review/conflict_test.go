package review

import (
	"slices"
	"strings"
	"testing"

	"eki/test/scripted"
	"eki/test/stack"
)

const result = `{"summary":"Done again.\u001b]0;owned\u0007","spec":"s","decisions":[],"rejected":[],"question":"","commit_message":"Go on"}`

// instructB tells the scripted model, through task.md, what to do when it is next given b-01.
func instructB(s *stack.Stack, directives ...string) {
	file := s.EkiHome.TaskFile("b-01")
	s.Write(file, s.Read(file)+"\nmodel: "+strings.Join(append(directives, "result "+result), "\nmodel: ")+"\n")
}

func conflicted(t *testing.T) *stack.Stack {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "b", After: "a", Work: "echo b >a", Check: "test -s a"})
	before := s.Tip("b")
	s.In("a", "echo fixed >a")
	s.Says(0, "review b-01", "it conflicts with a-01 in a", "eki resolve b-01 --agent")
	s.States("ready conflict")
	s.Equal(s.Tip("b")+s.In("b", "git status --porcelain"), before)
	return s
}

func TestAConflictIsResolvedByHand(t *testing.T) {
	s := conflicted(t)
	s.Says(1, "accept b-01", "eki resolve b-01")
	s.Says(0, "resolve b-01", "git rebase --continue")
	s.In("b", "git rebase --abort")
	s.Says(0, "resolve b-01", "git rebase --continue")
	s.Says(0, "review b-01", "left unfinished")
	s.In("b", "echo both >a; git add -u; GIT_EDITOR=: git rebase --continue")
	s.Says(0, "review b-01", "-fixed\n+both", "passed")
	s.States("ready ready")
}

func TestMarkersThatWereCommittedAreNotReady(t *testing.T) {
	s := conflicted(t)
	s.Says(0, "resolve b-01")
	s.In("b", "git add -u; GIT_EDITOR=: git rebase --continue")
	s.Says(1, "accept b-01 --yes", "conflict markers are left in a")
	s.In("b", "echo both >a")
	s.Says(0, "review b-01", "+both")
	s.States("ready ready")
	if history := s.Repo.Git("log", "-p", "eki/b-01"); strings.Contains(history, "<<<<<<<") {
		t.Errorf("markers are in the history:\n%s", history)
	}
}

func TestAConflictEndsWhenItsCauseIsTakenBack(t *testing.T) {
	s := conflicted(t)
	s.In("a", "git reset -q --hard HEAD^")
	s.Says(0, "review b-01")
	s.States("ready ready")
}

func TestAConflictIsResolvedByTheAgent(t *testing.T) {
	s := conflicted(t)
	instructB(s, "run grep -q '^<<<<<<<' a && echo both >a")
	s.Says(0, "resolve b-01 --agent")
	s.Must("wait")
	s.In("a", "echo more >other") // the commit with the markers must not outlive a further restack
	s.Says(0, "review b-01", "-fixed\n+both", "passed")
	s.States("ready ready")
	s.Equal(s.Repo.Git("log", "--format=%an %s", "eki/a-01..eki/b-01"), "Tester Add b")
}

func TestParentsThatConflictAreStacked(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Work: "echo a >same"}, stack.Task{Name: "b", Work: "echo b >same"}, stack.Task{Name: "d", After: "a,b"})
	s.Eki("wait")
	s.States("ready ready conflict")
	s.Must("pause")
	s.Says(0, "resolve d-01", "b-01 now comes after a-01", "The rebase of b-01")
	s.States("ready conflict blocked")
	s.Sh("EDITOR=true eki edit b-01")
	s.Equal(strings.Join(s.Task("b").After, " "), "a-01")
	s.In("b", "echo both >same; git add -u; GIT_EDITOR=: git rebase --continue")
	s.Says(0, "review b-01", "-a\n+both")
	s.States("ready ready queued")
}

func TestReworkKeepsTheWorkAndNothingMovesUnderTheAgent(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b", "c")...)
	instructB(s, "hold agent", "run echo reworked >>b")
	s.In("b", "echo mine >>b")
	if blank := s.Eki("rework", "b-01", " "); !strings.Contains(blank.Stderr, "say what should change") {
		t.Errorf("a blank comment gave %+v", blank)
	}
	s.Must("rework", "b-01", "make it rhyme")
	s.AwaitGate("agent")
	s.States("ready running ready*")
	s.Says(1, "rework b-01 something else", "when it has finished")

	b := s.Tip("b")
	s.In("a", "echo fixed >a")
	s.Says(0, "review c-01", "b-01 is being worked on")
	s.Equal(s.Tip("b"), b)
	s.Model.Gate("agent").Open()
	s.Must("wait")
	s.Says(0, "review c-01", "b-01: restacked on a-01", "c-01: restacked on b-01")
	s.Equal(s.In("c", "cat a b c"), "fixed\nb\nmine\nreworked\nc")
	if out := s.Says(0, "review b-01", "make it rhyme", "Done again."); strings.ContainsAny(out, "\x1b\a") {
		t.Errorf("the model's escape sequence got through: %q", out)
	}
	if turns := s.Model.Turns(); !slices.ContainsFunc(turns, func(turn scripted.Turn) bool { return strings.Contains(string(turn.Body), "make it rhyme") }) {
		t.Error("the agent never got the comment")
	}
}
