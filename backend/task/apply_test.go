package task

import (
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"eki/backend/api"
)

// A commit is named for its patch and then its base, so that the test knows which have the same content.
var commits = []string{"aaaaaaa1", "aaaaaaa2", "bbbbbbb1"}

// events are all that can happen to t, with the given commit and choice wherever an event takes one.
func events(t Task, commit string, flip bool) []Event {
	moves := func(state api.State, outcome Outcome) Event {
		run := api.Run{ID: t.Run, Thread: t.Run, State: state, Reason: "it died"}
		if t.State == api.TaskRunning {
			run.StartedAt = &t.UpdatedAt
		}
		return RunMoved{run, outcome}
	}
	all := []Event{
		Shown{Head: t.Head}, Accept{Anyway: flip}, Accept{Commit: commit, Anyway: true}, Rework("more"), Answer{Text: "yes"}, Retry{},
		Cancel{}, Restore{}, Tackled{Batch: 1, Check: "true"}, Parents{}, ConflictGone{}, Outdated{Kind: AncestorFixed},
		Published{Publication: api.Publication{Pushing: commit}}, Published{Publication: api.Publication{Pushing: commit, Pushed: commit}, Done: flip},
		OnBranch{Moved{Base: "base", Head: commit, SamePatch: strings.HasPrefix(t.Head, commit[:7]), How: AncestorRebased}},
		OnBranch{Settled{Recheck: t.Verdict() == ""}}, moves(api.Running, Outcome{}),
	}
	if t.State == api.TaskRunning { // in the order that a worker keeps to
		switch {
		case t.Work.Kind == FreshWork && !t.Work.Counted:
			all = slices.Repeat([]Event{Found{t.Run, Began{Base: "base", Check: "true"}}}, 3)
			all = append(all, moves(api.Failed, Outcome{Reason: Reason{Kind: ParentsConflict}}), moves(api.Cancelled, Outcome{Reason: Reason{Kind: WaitsForParent}}))
		case t.Head == "base" || flip && t.Work.Kind != CheckWork:
			all = []Event{Found{t.Run, Committed(commit)}, moves(api.Done, Outcome{Reason: Reason{Kind: Asked}})}
		case t.Verdict() == "":
			all = []Event{Found{t.Run, Checked{Commit: t.Head, Passed: true}}, Found{t.Run, Checked{Commit: t.Head, Passed: flip}}, Found{t.Run, Repaired(commit)}}
		case t.Verdict() == "passed":
			all = []Event{moves(api.Done, Outcome{})}
		default:
			all = []Event{moves(api.Failed, Outcome{Reason: Reason{Kind: Failed}, Retry: flip})}
		}
	}
	// What ends a task or sets it back is rarer, so that long stories are told too.
	return append(slices.Repeat(all, 100/len(all)),
		Discard{flip}, Reset{}, Merged(commit), Described{Reworded: true}, Reordered{"p"}, WorktreeAt(""),
		moves(api.Cancelled, Outcome{}), moves(api.Failed, Outcome{}), moves(api.Queued, Outcome{}),
		OnBranch{Conflicted{Reason: Reason{Kind: Conflicts}}}, OnBranch{Conflicted{Comment: "resolve"}}, OnBranch{Moved{Base: "base", Head: commit, Marked: []string{"f"}}})
}

func snapshot(t Task) string {
	text, _ := json.Marshal([]any{t.Task, t.Reason, t.Stale, t.Review, t.Work})
	return string(text)
}

// consent is what the user has accepted, and not taken back.
type consent struct{ patch, waived string }

// hear also reports whether the event began the task from scratch.
func (c *consent) hear(event Event, next Task) (began bool) {
	switch event := event.(type) {
	case Accept:
		if c.patch = next.Head[:7]; event.Anyway {
			c.waived = next.Head
		}
	case Rework, Reset:
		c.patch = ""
	case Found:
		if _, began = event.Fact.(Began); began {
			c.patch = ""
		}
	}
	return began
}

func TestWhateverHappensOnlyTheUserAccepts(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "200"), flag.Set("rapid.shrinktime", "0s")); err != nil {
		t.Fatal(err)
	}
	reached := map[api.TaskState]bool{}
	rapid.Check(t, func(rt *rapid.T) {
		now, dice := New("t"), rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "story"), 0))
		now.OneOff = dice.IntN(4) == 0
		var said consent
		for range 300 {
			all := events(now, commits[dice.IntN(len(commits))], dice.IntN(2) == 0)
			event, before := all[dice.IntN(len(all))], snapshot(now)
			next, effects, err := Apply(now, event)
			if snapshot(now) != before || err != nil && snapshot(next) != before {
				rt.Fatalf("%#v changed its input", event)
			}
			if err != nil {
				continue
			}
			if snapshot(next) != before {
				rt.Logf("%T: %s at %s", event, next.State, next.Head)
			}
			if said.hear(event, next) {
				next.Work.Counted = true // as its worker would
			}
			if effects.Start {
				next.Run++
			}
			if problem := broken(now, next, effects, said.patch, said.waived); problem != "" {
				rt.Fatalf("%s: %s", problem, snapshot(next))
			}
			now, reached[next.State] = next, true
		}
	})
	if len(reached) != 12 {
		t.Errorf("only these states were reached: %v", reached)
	}
}

func broken(was, t Task, effects Effects, patch, waived string) string {
	agreed, view := t.State == api.TaskAccepted || t.State == api.TaskPromoted, Views(t)[0]
	switch {
	case agreed && (patch == "" || !strings.HasPrefix(t.Head, patch) || t.Accepted != t.Head):
		return "it is accepted without an accept of its content"
	case t.State.Finished() && t.State != api.TaskMerged && t.Verdict() == "failed" && waived != t.Head:
		return "its failed check was not waived"
	case t.State == api.TaskPromoted && t.Review.Publication.Pushed != t.Head && was.State != api.TaskPromoted:
		return "it is promoted without a push"
	case was.State == api.TaskMerged && t.State != was.State:
		return "it is no longer merged"
	case t.State.Live() && !was.State.Live() && !effects.Start, effects.Start && t.State != api.TaskQueued:
		return "it disagrees with its run"
	case view.WaitingOn == api.OnMe && !t.State.Finished() && t.State != api.TaskDraft && !strings.Contains(view.Reason, "`eki "):
		return "it names no way out"
	case view.WaitingOn == api.OnMe && !hasWayOn(t):
		return "nothing but a discard gets it out of its state"
	}
	return ""
}

// hasWayOn tries the command that the manual gives for each state that waits on the user.
func hasWayOn(t Task) bool {
	way := map[api.TaskState]Event{
		api.TaskDraft: Tackled{Batch: 1}, api.TaskQuestion: Answer{Text: "yes"}, api.TaskFailed: Retry{}, api.TaskConflict: ConflictGone{},
		api.TaskReady:    Accept{Commit: t.Head},
		api.TaskAccepted: Published{Publication: api.Publication{Pushing: t.Head, Pushed: t.Head}, Done: true},
	}[t.State]
	if t.State.Finished() && t.Unsettled() != "" { // `eki review` comes first
		t.Review.Markers, way = "", OnBranch{Settled{Recheck: true}}
	}
	next, _, err := Apply(t, way)
	return err == nil && next.State != t.State
}
