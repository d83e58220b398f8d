package task

import (
	"cmp"
	"slices"

	"eki/backend/api"
)

// OnBranch is a change to the branch of an editable task. It is refused if the task has moved on since it was worked out.
type OnBranch struct{ Change Change }

// Change is a Restack, or one of the types below.
type Change interface{ change(*step) }

func (e OnBranch) apply(s *step) error {
	switch {
	case s.State.Live():
		return api.Refuse("%s has just been queued; `eki show %[1]s` says why", s.ID)
	case !s.Editable():
		return s.Refuse("restack")
	}
	e.Change.change(s)
	return nil
}

func (r Restack) change(s *step) { s.Review.Restack = r }

// NewOrigin is a later commit of the target branch, for the foot of a stack.
type NewOrigin string

func (c NewOrigin) change(s *step) { s.Origin = string(c) }

// Moved makes other commits the task's work.
type Moved struct {
	Base, Head string
	How        Kind // as its descendants are told
	SamePatch  bool // so what the user saw or accepted still stands
	Copy       bool // as in Move, so its check stands too
	Fix        *api.Correction
	Theirs     string   // as in Move
	Marked     []string // files that still have conflict markers
	Worktree   string
}

func (c Moved) change(s *step) {
	old, review := s.Head, &s.Review
	review.Publication.Pushed = cmp.Or(c.Theirs, review.Publication.Pushed)
	if (c.Fix != nil || c.Theirs != "") && review.Shown == "" { // so that accepting shows what has been taken in
		review.Shown, review.ShownBase = old, s.Base
	}
	if c.SamePatch {
		review.Restacked = map[string][]string{c.Head: append(slices.Clip(review.Restacked[old]), old)}
		if review.Shown == old {
			review.Shown, review.ShownBase = c.Head, c.Base
		}
		if s.Accepted == old && !review.SentBack {
			s.Accepted, review.AcceptedBase = c.Head, c.Base
		}
	}
	review.Move, review.Resolving = Move{}, ""
	s.Base, s.Head, s.Conflicts, s.Stale, s.Correction = c.Base, c.Head, c.Marked, Reason{Kind: NotRechecked}, c.Fix
	if c.Copy {
		if s.Stale = (Reason{}); s.Checked != nil && s.Checked.Commit == old {
			s.Checked = new(*s.Checked)
			s.Checked.Commit = c.Head
		}
		if review.Waived == old {
			review.Waived = c.Head
		}
	}
	s.outdate(c.How)
	if s.judge(); len(c.Marked) > 0 {
		review.Markers, s.Stale = c.Head, Reason{}
		s.become(api.TaskFailed, Reason{Kind: MarkersLeft, Text: c.Worktree})
	}
}

// Squashed says that the commit with markers is gone, and that the head has the very files of this earlier one.
type Squashed string

func (c Squashed) change(s *step) {
	if s.Review.Markers = ""; s.Checked != nil && s.Checked.Commit == string(c) && s.Checked.Passed {
		s.Checked = new(*s.Checked)
		s.Checked.Commit = s.Head
	}
}

// Settled ends a look at the branch: it says whether the task is stale, and whether to check its head.
type Settled struct {
	Stale   Reason
	Recheck bool
}

func (c Settled) change(s *step) {
	if s.Stale = c.Stale; c.Recheck && s.State.Finished() {
		s.start(Work{Kind: CheckWork, Was: s.State})
	}
}

// Conflicted says that the task cannot be restacked. With a Comment, its agent is set to resolve that.
type Conflicted struct {
	Files   []string
	Reason  Reason
	Comment string
}

func (c Conflicted) change(s *step) {
	s.Conflicts = c.Files
	if s.become(api.TaskConflict, c.Reason); c.Comment != "" {
		s.Stale = Reason{}
		s.start(Work{Kind: ContinueWork, Comment: c.Comment, Now: true, Was: s.State})
	}
}

// ConflictGone says that the cause of a task's conflict has been taken back.
type ConflictGone struct{}

func (ConflictGone) apply(s *step) error {
	switch {
	case s.State != api.TaskConflict:
		return s.Refuse("resolve")
	case s.Attempted():
		s.judge()
	default:
		s.become(api.TaskBlocked, Reason{})
	}
	s.Conflicts = nil
	return nil
}

// WorktreeAt is where the task's worktree is, or "" if it has been removed.
type WorktreeAt string

func (e WorktreeAt) apply(s *step) error {
	s.Worktree = string(e)
	return nil
}
