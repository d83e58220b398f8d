package review

import (
	"fmt"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/stack"
)

func TestAcceptingATaskThatWasNeverOpenedTakesInNoStrayFile(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.In("a", "echo password >debug.txt")
	s.Says(1, "accept a-01", "+password")
	s.States("ready")
}

func TestAConflictThatIsTakenBackAcceptsNothing(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"}, stack.Task{Name: "b", After: "a", Check: "! grep broken a"})
	s.Says(0, "accept a-01 b-01")
	s.In("a", "echo broken >a")
	s.Says(0, "review b-01", "failed with status 1")
	s.In("a", "echo clash >b")
	s.Says(0, "review b-01", "it conflicts with a-01")
	s.In("a", "git reset -q --hard HEAD^")
	s.Says(0, "review b-01")
	s.States("ready failed")
}

func TestSendingATaskBackWithdrawsItsAcceptance(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Says(0, "accept b-01")
	instructB(s) // the agent changes nothing
	s.Must("rework", "b-01", "this must not ship")
	s.Must("wait")
	s.In("a", "echo fixed >a")
	s.Says(0, "review b-01", "restacked")
	s.States("ready ready")
}

func TestATaskDiscardedAtThePromptIsNotMerged(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	s.Says(0, "accept a-01")
	main := s.Repo.Git("rev-parse", "main")
	asking := s.Terminal(s.Command("eki", "promote", "--merge"))
	asking.Await("[y/N]")
	s.Says(0, "discard a-01")
	fmt.Fprint(asking.Keys, "y\n")
	s.Equal(fmt.Sprint(asking.Finish().Code, s.Repo.Git("rev-parse", "main")), "1"+main)
}

func TestAcceptingBindsToWhatWasShown(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a"})
	shown := s.Review("a").Task.Head
	s.In("a", "echo later >extra")
	if out := s.Says(1, "accept a-01", "has changed since you saw it", "+later"); strings.Contains(out, "+a\n") {
		t.Errorf("what was seen is shown again:\n%s", out)
	}
	s.Says(1, "accept a-01 --commit "+shown, "nothing was accepted")
	s.Says(1, "accept a-01 --commit main", "not a commit's id")
	s.Says(0, "accept a-01")
	s.Equal(s.Task("a").Accepted, s.Tip("a"))

	s.In("a", "echo newest >more; git add more; git commit -qm More")
	s.Says(0, "promote --merge --dry-run", "held back a-01")
	again := rig.JSON[api.Review](s.Rig, "review")
	if again.Task.State != api.TaskReady || again.Since == "" || strings.Contains(again.Patch, "later") || !strings.Contains(again.Patch, "+newest") {
		t.Errorf("asked again with %+v", again)
	}
	s.Says(0, "review a-01 --whole", "+later", "+newest")
}

func TestARestackKeepsAcceptanceOnlyForTheSamePatchAndAPassingCheck(t *testing.T) {
	s := stack.New(t,
		stack.Task{Name: "a"},
		stack.Task{Name: "same", After: "a", Check: "true"},
		stack.Task{Name: "broken", After: "a", Check: "! grep fixed a"},
		stack.Task{Name: "shrunk", After: "a", Work: "echo x >x; echo y >y"})
	s.Says(0, "accept a-01 same-01 broken-01 shrunk-01")
	seen := s.Tip("same")
	s.In("a", "echo fixed >a; echo x >x")
	s.Says(0, "accept a-01 --yes")
	s.Says(0, "review", "broken-01", "failed with status 1")
	s.Says(0, "review", "shrunk-01")
	s.States("accepted accepted failed ready")
	s.Equal(s.Task("same").Accepted, s.Tip("same"))
	s.Says(0, "accept same-01 --commit "+seen)
	s.Says(1, "accept broken-01", "--anyway")
	s.Says(0, "accept broken-01 --anyway")
}

func TestAQueuedRunCannotAcceptOrPromote(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Says(0, "accept a-01")
	main := s.Repo.Git("rev-parse", "main")
	s.Says(1, "run -- eki accept b-01", "a queued run cannot")
	s.Says(1, "run -- eki promote --merge --yes", "a queued run cannot")
	s.States("accepted ready")
	s.Equal(s.Repo.Git("rev-parse", "main"), main)
}

func TestAFixToAnAcceptedParentIsShownBeforeItsChild(t *testing.T) {
	s := stack.New(t, stack.Chain("a", "b")...)
	s.Says(0, "accept a-01")
	s.In("a", "echo fixed >a")
	s.Says(0, "review", "a-01  Add a", "Only what is new")
	s.States("ready ready*")
}

func TestOnlyACapitalAcceptsAFailedCheck(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "a", Check: "false"})
	s.In("a", "echo fixed >a")
	terminal := s.Terminal(s.Command("eki", "review"))
	for prompt, key := range []string{"a", "A"} {
		s.Await("a prompt", func() bool { return strings.Count(terminal.Output(), "accept anyway") > prompt })
		s.States("failed")
		fmt.Fprint(terminal.Keys, key)
	}
	terminal.Finish()
	s.States("accepted")
}

func TestGoingBackToACommitThatWasSentBackAcceptsNothing(t *testing.T) {
	s := stack.New(t, stack.Task{Name: "b", Check: "true"})
	first := s.Tip("b")
	s.Says(0, "accept b-01")
	instructB(s) // the agent changes nothing
	s.Must("rework", "b-01", "this must not ship")
	s.Must("wait")
	s.In("b", "echo fixed >b")
	s.Review("b")
	s.In("b", "git reset -q --hard "+first)
	s.Review("b")
	s.States("ready")
	s.Says(0, "promote --merge --yes", "Nothing to promote")
}
