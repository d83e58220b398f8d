package task

import (
	"cmp"
	"slices"
	"strings"

	"eki/backend/api"
)

// RunMoved is a change in the state of one of the task's runs.
type RunMoved struct {
	Run     api.Run
	Outcome Outcome
}

// Follows reports whether the task is at work in the given run, and has not moved on without it.
func (t Task) Follows(run api.RunID) bool { return t.Run == run && t.State.Live() }

func (e RunMoved) apply(s *step) error {
	run, reason := e.Run, e.Outcome.Reason
	if !s.Follows(run.ID) {
		return nil
	}
	switch s.Run = cmp.Or(run.Next, run.ID); {
	case run.State == api.Running:
		s.become(api.TaskRunning, Reason{})
	case run.State == api.Queued, run.State == api.HandedOff:
		s.become(api.TaskQueued, Reason{})
	case reason.Kind == WaitsForParent:
		s.become(api.TaskBlocked, Reason{})
	case run.State == api.Cancelled:
		s.cancelled(run.StartedAt != nil || run.ID != run.Thread) // only a run that has begun is handed off
	case reason.Kind == Asked:
		s.become(api.TaskQuestion, reason)
	case run.State == api.Done, s.Work.Merge != api.Merge{}:
		s.judge()
	case reason.Kind == "":
		s.become(api.TaskFailed, Reason{Kind: Stopped, Text: run.Reason})
	case reason.Kind == ParentsConflict:
		s.become(api.TaskConflict, reason)
	case e.Outcome.Mend && s.Work.Kind != CheckWork && s.Work.Kind != MendWork:
		s.start(s.Work.mend(run.ID))
	case e.Outcome.Retry && !s.Work.Keeps() && !s.Work.Last:
		s.start(s.Work.again(run.ID))
		s.Work.Last = true
	default:
		s.become(api.TaskFailed, reason)
	}
	return nil
}

func (s *step) cancelled(begun bool) {
	if !begun { // no agent has seen the comments that it carried
		s.Review.Sent = s.Review.Sent[:min(len(s.Review.Sent), s.Review.SentBefore)]
	}
	switch {
	case s.Attempts == 0:
		s.withdraw()
	case s.Work.Was.Finished() && (s.Work.Kind == CheckWork || !begun):
		s.judge()
	default:
		s.become(api.TaskFailed, Reason{Kind: Stopped, Text: "cancelled"})
	}
}

// Found is something that a run's worker has learnt or done. It counts only while the task follows that run.
type Found struct {
	Run  api.RunID
	Fact Fact
}

// Fact is one of the types below. None changes the task's state.
type Fact interface{ record(*step) }

func (e Found) apply(s *step) error {
	if s.Follows(e.Run) {
		e.Fact.record(s)
	}
	return nil
}

// Opened is the worktree that a run works in, and what task.md said when it began.
type Opened struct{ Title, Check, Worktree string }

func (f Opened) record(s *step) { s.Title, s.Check, s.Worktree = f.Title, f.Check, f.Worktree }

// Began is a start from scratch.
type Began struct {
	Opened
	Branch, Base, Origin string
	Counted              bool // it is repeated after a crash
}

func (f Began) record(s *step) {
	f.Opened.record(s)
	s.Branch, s.Base, s.Head, s.Review.SentBack = f.Branch, f.Base, f.Base, s.Accepted != ""
	s.Result, s.Checked, s.Conflicts, s.Stale, s.Origin = nil, nil, nil, Reason{}, cmp.Or(f.Origin, s.Origin)
	s.Review.Summaries = nil
	if s.outdate(AncestorRedone); !f.Counted {
		s.Attempts++
	}
}

// Unjoinable is the files in which the task's parents conflict, so that it has no base.
type Unjoinable []string

func (f Unjoinable) record(s *step) { s.Conflicts, s.Base, s.Head = f, "", "" }

// Reported is what the agent says of its work.
type Reported api.TaskResult

func (f Reported) record(s *step) {
	if old := s.Result; old != nil && old.Question == "" && !strings.Contains(f.Summary, old.Summary) {
		s.Review.Summaries = append(slices.Clip(s.Review.Summaries), old.Summary)
	}
	s.Result = (*api.TaskResult)(&f)
}

// Committed is the task's new head.
type Committed string

func (f Committed) record(s *step) { s.Head, s.Conflicts = string(f), nil }

// Repaired is a commit, on top of the head, of what the check changed.
type Repaired string

func (f Repaired) record(s *step) {
	s.Head = string(f)
	s.outdate(AncestorRepaired)
}

// Checked is the result of the task's check.
type Checked api.CheckResult

func (f Checked) record(s *step) { s.Checked, s.Review.Waived = (*api.CheckResult)(&f), "" }

// Warned is what else changed in the repository meanwhile.
type Warned []string

func (f Warned) record(s *step) {
	for _, warning := range f {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(slices.Clip(s.Warnings), warning)
		}
	}
}
