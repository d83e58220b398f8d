package task

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"eki/backend/api"
)

const (
	minCommitID = 7
	maxComment  = 1 << 20
)

// ErrChanged refuses to accept a task that is no longer what the user saw.
var ErrChanged = errors.New("the task has changed since it was shown")

// Shown is the work that was put before the user. It is what accepting binds to.
type Shown api.Seen

func (e Shown) apply(s *step) error {
	s.Review.Shown, s.Review.ShownBase = e.Head, e.Base
	return nil
}

// Accept accepts the commit that was shown.
type Accept struct {
	api.Acceptance
	Obstacle string // what git shows of changes that the task does not have yet
}

func (e Accept) apply(s *step) error {
	review := &s.Review
	seen := cmp.Or(e.Commit, review.Shown, s.Head)
	isSeen := func(commit string) bool { return strings.HasPrefix(commit, seen) }
	switch unsettled := cmp.Or(e.Obstacle, s.Unsettled()); {
	case e.Commit != "" && (len(e.Commit) < minCommitID || strings.Trim(e.Commit, "0123456789abcdef") != ""):
		return api.Refuse("%q is not a commit's id; give at least %d of its digits", e.Commit, minCommitID)
	case s.State == api.TaskConflict, s.State == api.TaskFailed && !s.HandedIn():
		return api.Refuse("%s cannot be accepted: %s", s.ID, s.Sentence(s.Reason))
	case !s.HandedIn():
		return s.Refuse("accept")
	case s.State == api.TaskFailed && !e.Anyway:
		return api.Refuse("the check of %s failed; fix it in `eki review %[1]s`, or `eki accept %[1]s --anyway`", s.ID)
	case unsettled != "":
		return api.Refuse("%s cannot be accepted yet: %s; see `eki review %[1]s`", s.ID, unsettled)
	case !isSeen(s.Head) && !slices.ContainsFunc(review.Restacked[s.Head], isSeen):
		return ErrChanged
	}
	s.Accepted, review.AcceptedBase, review.Waived = s.Head, s.Base, s.Head
	review.Shown, review.ShownBase, review.SentBack = s.Head, s.Base, false
	s.judge()
	return nil
}

// Rework sends a task back to its agent with this comment. Sent twice, it queues one run.
type Rework string

func (e Rework) apply(s *step) error {
	comment := strings.TrimSpace(string(e))
	switch {
	case comment == "":
		return api.Refuse("say what should change: `eki rework %s \"…\"`", s.ID)
	case len(comment) > maxComment:
		return api.Refuse("the comment is over %d MiB; put it in a file in the worktree, and name that", maxComment>>20)
	case s.State.Live() && s.Work.Comment == comment:
		return nil
	case s.State.Live():
		return api.Refuse("%s is %s; send it back when it has finished, or after `eki cancel %[1]s`", s.ID, s.State)
	case s.State == api.TaskMerged:
		return api.Refuse("%s is merged; `eki ask --branch TEXT` starts a follow-up", s.ID)
	case s.State == api.TaskConflict:
		return api.Refuse("%s has a conflict; first %s", s.ID, strings.ReplaceAll(waysToResolve, "{id}", s.ID))
	case !s.Editable() && s.State != api.TaskQuestion:
		return s.Refuse("rework")
	case s.Stale.Kind == NotRechecked: // the rework ends with a check
		s.Stale = Reason{}
	}
	s.Review.SentBack, s.Correction = true, &api.Correction{Task: s.ID, Kind: api.Rework, Comment: comment, Before: s.Head}
	s.outdate(AncestorSentBack)
	return s.request(Work{Kind: ContinueWork, Comment: comment, Now: true})
}

// Answer resumes a task that stopped with a question, in the session that asked it.
type Answer struct{ Text, Token string }

func (e Answer) apply(s *step) error {
	switch {
	case strings.TrimSpace(e.Text) == "":
		return api.Refuse(`the answer is empty; give it as in: eki answer %s "use SQLite"`, s.ID)
	case s.State != api.TaskQuestion:
		return api.Refuse("%s is %s, and has no question open; `eki rework %[1]s TEXT` sends finished work back", s.ID, s.State)
	}
	return s.request(Work{
		Kind: AnswerWork, Comment: e.Text, Question: s.Reason.Text, Asked: s.Run, Reworks: s.Work.Keeps(), To: s.Work.To, Now: s.Work.Now, Token: e.Token,
	})
}

// Retry gives a task another attempt, or releases it if it is queued.
type Retry struct{ To, Token string }

func (e Retry) apply(s *step) error {
	work := Work{Kind: FreshWork}
	switch s.State {
	case api.TaskRunning:
		return api.Refuse("%s is running; `eki cancel %[1]s` stops it", s.ID)
	case api.TaskBlocked, api.TaskMerged, api.TaskDiscarded:
		return api.Refuse("%s is %s; `eki show %[1]s` says what can be done", s.ID, s.State)
	case api.TaskQueued:
		s.Release, s.To = true, e.To
		return nil
	case api.TaskFailed:
		if work = s.Work.again(s.Run); !s.Attempted() {
			work.Kind = FreshWork
		}
	}
	work.To, work.Token = cmp.Or(e.To, work.To), e.Token
	return s.request(work)
}

// Recheck runs a check on the task's head, with no agent. Sent twice, it queues one run.
type Recheck struct{ Check string } // as task.md, or else the repository, has it now

// CanBeRechecked reports whether the task's head is finished work, which only a check has to judge.
func (t Task) CanBeRechecked() bool {
	return t.State != api.TaskConflict && t.Review.Markers == "" && (t.HandedIn() || t.Editable() && t.Work.Kind == CheckWork)
}

func (e Recheck) apply(s *step) error {
	switch {
	case s.Checking():
		return nil
	case !s.CanBeRechecked():
		return s.Refuse("check")
	case e.Check == "" && s.Check == "":
		return api.Refuse(`%s has no check; add "check:" with `+"`eki edit %[1]s`"+`, or check = "..." to .eki.toml`, s.ID)
	case e.Check != s.Check: // what the old one found says nothing of the new
		s.Check, s.Checked = e.Check, nil
	}
	if s.Stale.Kind == NotRechecked {
		s.Stale = Reason{}
	}
	return s.request(Work{Kind: CheckWork, Before: cmp.Or(s.Work.Before, new(s.Work))})
}

// Cancel takes back a blocked task. A live one is stopped through its run.
type Cancel struct{}

func (Cancel) apply(s *step) error {
	if s.State == api.TaskBlocked {
		s.withdraw()
	}
	return nil
}

// Discard sets a task aside. One that has left its plan comes back if the plan asks for it again.
type Discard struct{ LeftPlan bool }

func (e Discard) apply(s *step) error {
	switch {
	case s.State == api.TaskDiscarded:
		return nil
	case s.State == api.TaskMerged:
		return s.Refuse("discard")
	case s.Checking() && s.Work.Was.Finished():
		s.judge()
	}
	s.Review.Was, s.Review.WasReason = s.State, s.Reason
	if s.become(api.TaskDiscarded, Reason{Kind: LeftPlan}); !e.LeftPlan {
		s.Reason.Kind = Discarded
		s.outdate(AncestorDiscarded)
	}
	return nil
}

// Restore undoes Discard.
type Restore struct{}

func (Restore) apply(s *step) error {
	switch was := s.Review.Was; {
	case s.State != api.TaskDiscarded:
	case was.Finished():
		s.judge()
	case was.Live() && s.Attempts == 0:
		s.become(api.TaskBlocked, Reason{})
	case was.Live():
		s.become(api.TaskFailed, Reason{Kind: CutShort})
	default:
		s.become(cmp.Or(was, api.TaskDraft), s.Review.WasReason)
	}
	return nil
}

// Published is a step of a promote. Before the push, it is refused unless the commit is still the accepted one.
type Published api.Published

func (e Published) apply(s *step) error {
	agreed := (s.State == api.TaskAccepted || s.State == api.TaskPromoted) && s.Accepted == e.Publication.Pushing
	if !agreed && e.Publication.Pushed != e.Publication.Pushing {
		return api.Refuse("%s has changed since this promote was planned; run `eki promote` again", s.ID)
	}
	if s.Review.Publication, s.PullRequest = e.Publication, e.PullRequest; agreed && e.Done {
		s.become(api.TaskPromoted, Reason{})
	}
	return nil
}

// TryMerge has an accepted task's check run on a merge, which says nothing of the task itself. Sent twice, it queues one run.
type TryMerge api.Merge

func (e TryMerge) apply(s *step) error {
	switch {
	case s.State.Live() && s.Work.Merge == api.Merge(e):
		return nil
	case s.State != api.TaskAccepted && s.State != api.TaskPromoted:
		return api.Refuse("%s has changed since this merge was planned, so nothing was merged; run it again", s.ID)
	}
	return s.request(Work{Kind: CheckWork, Merge: api.Merge(e)})
}

// Merged is a commit of the target branch that holds the task's work.
type Merged string

func (e Merged) apply(s *step) error {
	switch s.State {
	case api.TaskMerged:
		return nil
	case api.TaskDraft, api.TaskBlocked, api.TaskQueued, api.TaskRunning:
		return s.Refuse("merge")
	}
	s.Review.Landed, s.Stale, s.Conflicts = string(e), Reason{}, nil
	s.become(api.TaskMerged, Reason{})
	return nil
}
