package task

import "eki/backend/api"

// WorkKind says where a task's run starts from.
type WorkKind string

// Whatever FreshWork finds on the branch is kept under a ref.
const (
	FreshWork    WorkKind = "fresh"    // from the parents, or the origin
	ContinueWork WorkKind = "continue" // from the branch and worktree as they are, with a comment
	AnswerWork   WorkKind = "answer"   // in the session that stopped with a question
	MendWork     WorkKind = "mend"     // in the session whose work failed its check, with the log
	CheckWork    WorkKind = "check"    // only the check
)

// Work is what a task's run is to do.
type Work struct {
	Kind    WorkKind `json:"kind"`
	Comment string   `json:"comment,omitempty"`
	To      string   `json:"to,omitempty"`  // a provider
	Now     bool     `json:"now,omitempty"` // skip the gate
	Token   string   `json:"-"`             // of the request, so that sending it twice queues one run

	Merge api.Merge `json:"merge,omitzero"` // for CheckWork: what to check in place of the head

	Failed   api.RunID     `json:"failed,omitzero"` // the run whose failure this one retries
	Last     bool          `json:"last,omitempty"`  // no retry follows by itself
	Asked    api.RunID     `json:"asked,omitzero"`  // the run that stopped with Question, which Comment answers
	Question string        `json:"question,omitempty"`
	Reworks  bool          `json:"reworks,omitempty"` // that run was ContinueWork
	Counted  bool          `json:"counted,omitempty"` // it is in the task's Attempts
	Shared   bool          `json:"shared,omitempty"`  // the batch's budget, not the task's, limits its turn
	Before   *Work         `json:"before,omitempty"`  // what a Recheck came after, which is what a retry does again
	Was      api.TaskState `json:"was,omitempty"`     // the task's state when the user asked for this
}

// Keeps reports whether the work builds on what is on the branch, which a retry from scratch would set aside.
func (w Work) Keeps() bool { return w.Kind == ContinueWork || w.Kind == CheckWork || w.Reworks }

// First reports whether the work is neither a retry nor something that the user asked for by name.
func (w Work) First() bool { return w.Was == "" && w.Failed == 0 }

// again is the work that follows a failure.
func (w Work) again(failed api.RunID) Work {
	if w.Before != nil {
		return w.Before.again(failed)
	}
	again := Work{Kind: w.Kind, Comment: w.Comment, Question: w.Question, To: w.To, Now: w.Now, Failed: failed}
	if w.Reworks {
		again.Kind = ContinueWork
	} else if w.Kind == AnswerWork || w.Kind == MendWork {
		again.Kind = FreshWork
	}
	return again
}

// mend is the turn that an agent gets when its work fails the check.
func (w Work) mend(failed api.RunID) Work {
	mend := w.again(failed)
	mend.Kind, mend.Reworks, mend.Last = MendWork, w.Keeps(), w.Last
	return mend
}

// Outcome is how a worker says that its work ended. It takes effect with the run's last state.
type Outcome struct {
	Reason Reason `json:"reason,omitzero"`  // none if the work is handed in
	Retry  bool   `json:"retry,omitempty"`  // another attempt might not fail
	Mend   bool   `json:"mend,omitempty"`   // the agent finished, and its work failed the check
	Output string `json:"output,omitempty"` // the last lines of the command that failed
}
