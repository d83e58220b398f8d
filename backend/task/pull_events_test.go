package task

import (
	"slices"
	"testing"

	"eki/backend/api"
)

func TestFeedbackWaitsOnTheUserOnlyWhileATaskIsPromoted(t *testing.T) {
	for state, want := range map[api.TaskState]Kind{api.TaskPromoted: CIAndChanges, api.TaskAccepted: "", api.TaskMerged: ""} {
		task := Task{ID: "a-01", State: state}
		for _, event := range []Event{ForIssue(12), Relayed{"one"}, Relayed{"two"}, Heard{Failing: "test", Changes: true}} {
			var err error
			if task, _, err = Apply(task, event); err != nil {
				t.Fatal(err)
			}
		}
		if task.State != state || task.Reason.Kind != want || task.Review.Issue != 12 || !slices.Equal(task.Review.Sent, []string{"one", "two"}) {
			t.Errorf("%s became %+v", state, task)
		}
		if on := Views(task)[0].WaitingOn; (on == api.OnNobody) != (state == api.TaskMerged) {
			t.Errorf("%s waits on %s", state, on)
		}
	}
}

func TestCommentsOfAReworkThatNeverBeganAreNewAgain(t *testing.T) {
	task := Task{ID: "a-01", State: api.TaskReady, Base: "base", Head: "head", Attempts: 1, Batch: 1, Review: Review{Sent: []string{"old"}}}
	for _, event := range []Event{Rework("Again."), Relayed{"new"}, RunMoved{Run: api.Run{State: api.Cancelled}}} {
		var err error
		if task, _, err = Apply(task, event); err != nil {
			t.Fatal(err)
		}
	}
	if task.State != api.TaskReady || !slices.Equal(task.Review.Sent, []string{"old"}) {
		t.Errorf("it is %s, and has had %q", task.State, task.Review.Sent)
	}
}
