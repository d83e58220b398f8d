package task

import (
	"slices"

	"eki/backend/api"
)

// ForIssue is the issue that a task resolves.
type ForIssue int

func (e ForIssue) apply(s *step) error {
	s.Review.Issue = int(e)
	return nil
}

// Heard is what a promoted task's pull request needs. While it needs anything, the task waits on the user.
type Heard api.Feedback

func (e Heard) apply(s *step) error {
	switch {
	case s.State != api.TaskPromoted:
	case e.Failing != "" && e.Changes:
		s.Reason = Reason{Kind: CIAndChanges, Text: e.Failing}
	case e.Failing != "":
		s.Reason = Reason{Kind: CIFailed, Text: e.Failing}
	case e.Changes:
		s.Reason = Reason{Kind: ChangesRequested}
	default:
		s.Reason = Reason{}
	}
	return nil
}

// Relayed names reviewers' comments that have been sent to the agent.
type Relayed []string

func (e Relayed) apply(s *step) error {
	s.Review.Sent = slices.Concat(s.Review.Sent, e)
	return nil
}
