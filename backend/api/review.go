package api

import "time"

// Review is all that a person needs to judge one task.
type Review struct {
	Task Task `json:"task"`
	// Patch is the task's own unified diff or, if Since is set, only what is new since that commit.
	Patch string `json:"patch"`
	Since string `json:"since,omitempty"`
	// Cut is set when Patch was too large to send whole.
	Cut         bool         `json:"cut,omitempty"`
	Clashes     []Clash      `json:"clashes"`
	Corrections []Correction `json:"corrections"`
}

// Clash is another task that cannot be merged with this one.
type Clash struct {
	Task  string   `json:"task"`
	Files []string `json:"files"`
}

// CorrectionKind says how the user corrected a task.
type CorrectionKind string

// The user either changed the work, or sent it back with a comment.
const (
	HandFix CorrectionKind = "fix"
	Rework  CorrectionKind = "rework"
)

// Correction is one hand fix or rework comment. For a fix, the diff from Before to After is what the user changed.
type Correction struct {
	ID      int64          `json:"id"`
	Task    string         `json:"task"`
	Kind    CorrectionKind `json:"kind"`
	Comment string         `json:"comment"` // for a fix, its last commit's subject
	Before  string         `json:"before"`
	After   string         `json:"after"`
	At      time.Time      `json:"at"`
}

// Refresh asks for tasks of one repository to be brought up to date with their branches and their parents.
type Refresh struct {
	Tasks []string `json:"tasks"` // parents first
	Edits bool     `json:"edits"` // commit what was left uncommitted in a worktree, as a hand fix
	// Onto gives, for some of the tasks, a commit of the target branch to move the task's whole stack onto.
	Onto map[string]string `json:"onto"`
	// Theirs gives, for some, what others have pushed to the published branch: from eki's last push to its tip.
	Theirs map[string]Seen `json:"theirs"`
	Env    []string        `json:"env"` // the caller's, for the secret variables that a check needs
	Token  string          `json:"token"`
}

// SendBack is a comment for a task's agent.
type SendBack struct {
	Comment string   `json:"comment"`
	Env     []string `json:"env"`     // as for Refresh
	Remarks []string `json:"remarks"` // names the reviewers' comments that it holds
}

// Resolve chooses a way out of a conflict.
type Resolve struct {
	ByAgent bool     `json:"by_agent"`
	Env     []string `json:"env"` // as for Refresh
}

// Progress is what a command has done to a task. While Wait is set, the engine waits for that run and then goes on.
type Progress struct {
	Task Task     `json:"task"`
	Did  []string `json:"did"`
	Wait RunID    `json:"wait,omitzero"`
	// Early means that a parent is not ready, so the task may yet change.
	Early bool `json:"early,omitempty"`
	// Changed means that nothing was accepted, because the task is no longer what the user saw.
	Changed bool `json:"changed,omitempty"`
}

// Since says where a review's diff starts.
type Since string

// A task that was never accepted, or never shown, has its whole diff.
const (
	Everything    Since = ""
	SinceAccepted Since = "accepted"
	SinceShown    Since = "shown"
)

// Seen is the work that was put before the user.
type Seen struct {
	Base string `json:"base"`
	Head string `json:"head"`
}

// Survey selects candidates.
type Survey struct {
	Repo string `json:"repo"` // "" is every one
	// Above, if set, keeps to one task and its ancestors.
	Above string `json:"above"`
	// Also names tasks to list even if they are merged or discarded.
	Also []string `json:"also"`
	// Closely fills in Unsettled, Behind and Drift, which takes a look into each accepted task's worktree.
	Closely bool `json:"closely"`
}

// Acceptance says what the user accepts.
type Acceptance struct {
	Commit string `json:"commit"` // may be abbreviated; "" is the commit last shown, or the head if none was
	Anyway bool   `json:"anyway"` // although its check failed
}

// Publication is what eki knows of a task's branch on a remote.
type Publication struct {
	Remote string `json:"remote"`
	Name   string `json:"name"`
	Pushed string `json:"pushed"` // the last commit of ours seen there
	// Pushing is stored before each push, so that one that was cut off is still known as ours.
	Pushing string `json:"pushing"`
}

// Candidate is a task as promote and sync see it.
type Candidate struct {
	Task        Task        `json:"task"`
	Publication Publication `json:"publication"`
	Unsettled   string      `json:"unsettled"`         // why its accepted commit is not the last word
	Behind      bool        `json:"behind"`            // its parents have moved
	OwnCheck    bool        `json:"own_check"`         // it has not been through the check that its repository has
	Fixes       []string    `json:"fixes"`             // the heads that the user gave it by hand
	FixedAt     time.Time   `json:"fixed_at,omitzero"` // the last of those
	Sent        []string    `json:"sent"`              // the reviewers' comments that its agent has had
	Summaries   []string    `json:"summaries"`         // of its work before each rework
	Issue       int         `json:"issue"`             // the one that it resolves
}

// Feedback is what a pull request needs from its author.
type Feedback struct {
	Failing string `json:"failing"` // the names of some CI jobs
	Changes bool   `json:"changes"` // a reviewer has requested them
}

// Signed is copies of a task's commits, with the same files: signed, or on top of a parent's that are.
type Signed struct {
	From string `json:"from"` // the head that was copied
	Base string `json:"base"`
	Head string `json:"head"`
}

// Published records a step of promoting a task.
type Published struct {
	Publication Publication `json:"publication"`
	PullRequest string      `json:"pull_request"`
	Done        bool        `json:"done"` // nothing is left to do for the pushed commit
}

// Merge is a commit that would take a target branch on from its tip.
type Merge struct {
	Tip    string `json:"tip"`
	Commit string `json:"commit"`
}

// Trial asks for an accepted task's check to be run on a merge.
type Trial struct {
	Merge Merge    `json:"merge"`
	Env   []string `json:"env"` // as for Refresh
}

// Cleaning says what `eki clean` looks at.
type Cleaning struct {
	All  bool `json:"all"`  // the worktrees of tasks that still wait for review or promotion too
	Days int  `json:"days"` // raw logs younger than this stay
	// Remove lists the paths that the user has agreed to. With none, nothing is removed.
	Remove []string `json:"remove"`
}

// Litter is a folder that `eki clean` has looked at.
type Litter struct {
	Path  string `json:"path"`
	What  string `json:"what"`
	Bytes int64  `json:"bytes"`
	Kept  string `json:"kept,omitempty"` // why it stays
	// Saved lists untracked files that exist nowhere else. They are moved to SavedTo, not removed.
	Saved   []string `json:"saved,omitempty"`
	SavedTo string   `json:"saved_to,omitempty"`
	Removed bool     `json:"removed"`
}
