package api

import "time"

// TaskState is where a task is in its life.
type TaskState string

// A draft has not been tackled; a blocked task has, and waits for its parents or a held batch.
const (
	TaskDraft     TaskState = "draft"
	TaskBlocked   TaskState = "blocked"
	TaskQueued    TaskState = "queued"
	TaskRunning   TaskState = "running"
	TaskQuestion  TaskState = "question"
	TaskFailed    TaskState = "failed"
	TaskConflict  TaskState = "conflict"
	TaskReady     TaskState = "ready"
	TaskAccepted  TaskState = "accepted"
	TaskPromoted  TaskState = "promoted"
	TaskMerged    TaskState = "merged"
	TaskDiscarded TaskState = "discarded"
)

// Live reports whether the task has a run that is queued or running.
func (s TaskState) Live() bool { return s == TaskQueued || s == TaskRunning }

// Finished reports whether the task has work that its children can start from.
func (s TaskState) Finished() bool {
	return s == TaskReady || s == TaskAccepted || s == TaskPromoted || s == TaskMerged
}

// WaitingOn says who has to act next.
type WaitingOn string

// A blocked task waits on whoever its parents wait on.
const (
	OnMe     WaitingOn = "me"
	OnAI     WaitingOn = "ai"
	OnNobody WaitingOn = "nobody"
)

// Task is one future pull request.
type Task struct {
	ID    string   `json:"id"`
	Plan  string   `json:"plan"`
	Title string   `json:"title"`
	After []string `json:"after"` // its parents, in the order they are joined
	Repo  string   `json:"repo"`  // the root of the user's checkout

	State     TaskState `json:"state"`
	WaitingOn WaitingOn `json:"waiting_on"`
	Reason    string    `json:"reason"`              // why it is not moving, and the way out
	Stale     string    `json:"stale,omitempty"`     // why what it was built on is out of date
	Conflicts []string  `json:"conflicts,omitempty"` // files, in the conflict state
	// Wait is the Reason of a queued task as data. ParentNeedsMe is set on a blocked one whose own parent waits on the user.
	Wait          Wait `json:"wait,omitzero"`
	ParentNeedsMe bool `json:"parent_needs_me,omitempty"`

	Branch   string `json:"branch"`   // short name; "" until its first attempt
	Worktree string `json:"worktree"` // "" when it has none
	// Onto is the branch the user was on; "" if detached. Origin is the commit of it from which the graph's roots are cut.
	Onto   string `json:"onto"`
	Origin string `json:"origin"`
	// The task's own work is the diff from Base to Head.
	Base        string `json:"base"`
	Head        string `json:"head"`
	Accepted    string `json:"accepted,omitempty"`     // the commit that the user accepted
	PullRequest string `json:"pull_request,omitempty"` // its address
	// Drift is in lists and reviews, for work that has been handed in and has a branch to follow.
	Drift *Drift `json:"drift,omitempty"`

	Check    string       `json:"check"`   // the command; "" means that nothing checks the work
	Checked  *CheckResult `json:"checked"` // null until the check has run
	Result   *TaskResult  `json:"result"`
	Warnings []string     `json:"warnings,omitempty"` // what else changed in the repository during an attempt

	Run      RunID   `json:"run,omitzero"`   // its latest run
	Runs     []RunID `json:"runs,omitempty"` // all of them, oldest first; not in lists
	Provider string  `json:"provider"`       // that run's
	Attempts int     `json:"attempts"`       // starts from scratch
	USD      float64 `json:"usd"`            // all its runs

	UpdatedAt time.Time `json:"updated_at"`
}

// Drift is how far the branch that a task is bound for has moved on without it.
type Drift struct {
	Target    string   `json:"target"` // such as main or origin/main
	Tip       string   `json:"tip"`
	Behind    int      `json:"behind"`              // the target's commits that the task lacks
	Conflicts []string `json:"conflicts,omitempty"` // files in which the two cannot be merged
}

// TaskResult is what the agent says of its work.
type TaskResult struct {
	Summary   string     `json:"summary"`
	Spec      string     `json:"spec"`
	Decisions []Decision `json:"decisions"` // its bets, where the task was silent
	Rejected  []Decision `json:"rejected"`
	Question  string     `json:"question"` // set only if it stopped to ask
}

// Decision is an option, and why it was taken or rejected.
type Decision struct {
	Option string `json:"option"`
	Why    string `json:"why"`
}

// CheckResult is one run of a task's check, by eki.
type CheckResult struct {
	Commit   string  `json:"commit"` // it says nothing of any other
	Passed   bool    `json:"passed"`
	Flaky    bool    `json:"flaky,omitempty"` // it passed only when it was run once more
	ExitCode int     `json:"exit_code"`
	Seconds  float64 `json:"seconds"`
	Output   string  `json:"output"` // the last lines
}

// Verdict is what is known of the task's head: passed, failed, unchecked, or "" before its check has run.
func (t Task) Verdict() string {
	switch {
	case t.Check == "":
		return "unchecked"
	case t.Checked == nil || t.Checked.Commit != t.Head:
		return ""
	case t.Checked.Passed:
		return "passed"
	}
	return "failed"
}
