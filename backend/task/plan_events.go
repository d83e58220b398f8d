package task

import (
	"slices"

	"eki/backend/api"
)

// Described is what a task's task.md says now.
type Described struct {
	Title, Check string
	After        []string
	Reworded     bool // what it asks for has changed
}

func (e Described) apply(s *step) error {
	moved := !slices.Equal(e.After, s.After)
	if moved {
		s.After = e.After
	}
	if s.State == api.TaskQueued && s.Attempts == 0 && (e.Reworded || moved) {
		s.become(api.TaskBlocked, Reason{})
	}
	if s.Title = e.Title; s.State == api.TaskDraft { // later, each attempt records the check that it ran
		s.Check = e.Check
	}
	return nil
}

// Reset makes a task a draft again, with a new budget and no memory of answers or comments.
type Reset struct{}

func (Reset) apply(s *step) error {
	if s.State == api.TaskMerged {
		return s.Refuse("do again")
	}
	s.become(api.TaskDraft, Reason{})
	s.Stale, s.Accepted, s.Attempts, s.Since = Reason{}, "", 0, s.Run
	s.Result, s.Checked, s.Conflicts, s.Review.Sent = nil, nil, nil, nil
	return nil
}

// Tackled puts a task that has not started in a batch. Only a draft takes the origin.
type Tackled struct {
	Batch                        int64
	Check, Onto, Origin, CutFrom string
}

func (e Tackled) apply(s *step) error {
	switch s.State {
	case api.TaskDraft:
		s.Onto, s.Origin, s.Review.CutFrom = e.Onto, e.Origin, e.CutFrom
		s.become(api.TaskBlocked, Reason{})
	case api.TaskBlocked, api.TaskQueued:
	default: // it has moved on since it was chosen
		return nil
	}
	s.Batch, s.Check, s.Release = e.Batch, e.Check, s.State == api.TaskQueued
	return nil
}

// Parents are a task's parents as they are now. A blocked task starts when it can be built on them all.
type Parents []Task

func (e Parents) apply(s *step) error {
	if s.State == api.TaskBlocked && !slices.ContainsFunc(e, func(parent Task) bool { return !parent.CanBeBuiltOn() }) {
		s.start(Work{Kind: FreshWork})
	}
	return nil
}

// Outdated says that a task further up has changed.
type Outdated Reason

func (e Outdated) apply(s *step) error {
	if s.Base != "" && !slices.Contains([]api.TaskState{api.TaskDraft, api.TaskBlocked, api.TaskMerged, api.TaskDiscarded}, s.State) {
		s.Stale = Reason(e)
	}
	return nil
}

// Reordered makes a task come after one more parent, because the two conflict.
type Reordered struct{ Parent string }

func (e Reordered) apply(s *step) error {
	if !slices.Contains(s.After, e.Parent) {
		s.After = append(slices.Clip(s.After), e.Parent)
	}
	s.Stale, s.Outdate = Reason{Kind: NewParent, Task: e.Parent}, Reason{Kind: AncestorReordered, Task: s.ID, Text: e.Parent}
	return nil
}
