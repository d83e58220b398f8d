// Package task is a task as a value, and the one place where its state is chosen: Apply. It does no I/O.
package task

import (
	"fmt"

	"eki/backend/api"
)

// Task is all that is stored of a task. Its Reason and Stale hide the sentences of api.Task, which only Views fills in.
type Task struct {
	api.Task
	Reason Reason `json:"-"` // why it is not moving
	Stale  Reason `json:"-"` // why what it was built on is out of date
	Review Review `json:"-"`
	Work   Work   `json:"-"` // what its latest run was to do

	Batch  int64     `json:"batch"` // zero until it is tackled
	Since  api.RunID `json:"since"` // runs up to this one were for an earlier version of the task
	OneOff bool      `json:"one_off"`
	Held   bool      `json:"held"` // its run waits for the user
}

// Review is what reviewing, restacking and promoting remember of a task.
type Review struct {
	Restack
	Shown        string `json:"shown,omitempty"` // the head that the user last saw
	ShownBase    string `json:"shown_base,omitempty"`
	AcceptedBase string `json:"accepted_base,omitempty"`
	Waived       string `json:"waived,omitempty"`    // the commit whose check, passed or failed, the user accepted
	SentBack     bool   `json:"sent_back,omitempty"` // the user has asked for other work since they last accepted
	// Restacked gives, for the head alone, the earlier heads that had the same patch.
	Restacked map[string][]string `json:"restacked,omitempty"`

	Was       api.TaskState `json:"was,omitempty"` // before it was discarded
	WasReason Reason        `json:"was_reason,omitzero"`

	Issue      int      `json:"issue,omitempty"`       // which its pull request closes
	Summaries  []string `json:"summaries,omitempty"`   // those that its Result has replaced, oldest first
	SentBefore int      `json:"sent_before,omitempty"` // how many of Sent came before its latest work
	Sent       []string `json:"sent,omitempty"`        // the reviewers' comments that its agent has had

	CutFrom     string          `json:"cut_from,omitempty"` // the full name of a remote's branch that was given as its base
	Publication api.Publication `json:"publication,omitzero"`
	Landed      string          `json:"landed,omitempty"` // a commit of the target branch that has the merged task
}

// Restack is what is under way on a task's branch. It is stored before it is done, so that it can be finished after a crash.
type Restack struct {
	Move      Move   `json:"move,omitzero"`
	Resolving string `json:"resolving,omitempty"` // the commit onto which the user was given a rebase to finish
	Markers   string `json:"markers,omitempty"`   // a commit with conflict markers, which must not stay in the history
}

// Move takes a branch from one head to another, on a new base.
type Move struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Base   string `json:"base"`
	Theirs string `json:"theirs,omitempty"` // the tip of the published branch, if the move takes that in
	Copy   bool   `json:"copy,omitempty"`   // To has the very files of From
}

// New is a task that a plan has just named.
func New(id string) Task { return Task{ID: id, State: api.TaskDraft} }

// IsStale reports whether the task is built on something that is out of date.
func (t Task) IsStale() bool { return t.Stale.Kind != "" }

// CanBeBuiltOn reports whether the task's children may start from it.
func (t Task) CanBeBuiltOn() bool { return t.State.Finished() && !t.IsStale() }

// Attempted reports whether the task's base and head belong to its present version.
func (t Task) Attempted() bool { return t.Head != "" && t.Attempts > 0 }

// HandedIn reports whether an agent finished the work, and it is neither merged nor discarded.
func (t Task) HandedIn() bool {
	return t.Attempted() && (t.State.Finished() && t.State != api.TaskMerged || t.State == api.TaskConflict ||
		t.State == api.TaskFailed && t.Verdict() == "failed")
}

// Editable reports whether the task has work, finished or not, that the user may change by hand.
func (t Task) Editable() bool { return t.HandedIn() || t.Attempted() && t.State == api.TaskFailed }

// Checking reports whether the task's live run is only its check.
func (t Task) Checking() bool { return t.State.Live() && t.Work.Kind == CheckWork }

// Unsettled says why the stored head is not yet the last word on the task, or is "".
func (t Task) Unsettled() string {
	switch {
	case t.Review.Move.To != "" || t.Review.Markers != "":
		return "its branch has moved"
	case t.Verdict() == "":
		return fmt.Sprintf("its check has not run on %.8s", t.Head)
	}
	return ""
}

// Refuse is the error for a command that makes no sense in the task's state.
func (t Task) Refuse(verb string) error {
	return api.Refuse("%s is %s, so there is nothing to %s; `eki show %[1]s` says what can be done", t.ID, t.State, verb)
}

// Unknown is the error for an id that no task has.
func Unknown(id string) error { return api.NotFound("there is no task %q; `eki tasks` lists them", id) }
