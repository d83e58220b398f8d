package task

import "eki/backend/api"

// Event is something that happens to a task. Each file of events has one source: the plan, a run, the branch or the user.
type Event interface{ apply(*step) error }

// Effects are what has to be done along with storing the next task.
type Effects struct {
	Start      bool   // queue a run for the task's Work
	Stop       bool   // cancel the run that it had
	Release    bool   // let its queued run go on
	To         string // with Release: on this provider
	Outdate    Reason // make its descendants stale
	Correction *api.Correction
}

// Apply gives the task that follows from an event, or refuses the event in words for the user. It changes nothing that t refers to.
func Apply(t Task, event Event) (Task, Effects, error) {
	s := step{Task: t}
	if err := event.apply(&s); err != nil {
		return t, Effects{}, err
	}
	_, byRun := event.(RunMoved)
	s.Stop = t.State.Live() && !s.State.Live() && !byRun
	return s.Task, s.Effects, nil
}

// step is the next task and its effects, in the making.
type step struct {
	Task
	Effects
}

func (s *step) become(state api.TaskState, reason Reason) { s.State, s.Reason = state, reason }

// judge gives work that has been handed in its state. It is the only way into ready and accepted.
func (s *step) judge() {
	accepted := s.Accepted == s.Head && !s.Review.SentBack
	switch {
	case s.Verdict() == "failed" && (!accepted || s.Review.Waived != s.Head):
		s.become(api.TaskFailed, Reason{Kind: CheckFailed})
	case !accepted:
		s.become(api.TaskReady, Reason{})
	case s.Review.Publication.Pushed == s.Head:
		s.become(api.TaskPromoted, Reason{})
	default:
		s.become(api.TaskAccepted, Reason{})
	}
}

func (s *step) start(work Work) {
	s.Work, s.Start, s.Review.SentBefore = work, true, len(s.Review.Sent)
	s.become(api.TaskQueued, Reason{})
}

// request starts work that the user has asked for.
func (s *step) request(work Work) error {
	switch {
	case s.Batch == 0:
		return api.Refuse("%s has not been tackled; `eki tackle` starts it", s.ID)
	case work.Kind != FreshWork && s.Base == "":
		return api.Refuse("%s has no work to go on from; `eki show %[1]s` says what can be done", s.ID)
	}
	work.Was = s.State
	s.start(work)
	return nil
}

// withdraw takes back a task that was tackled but never attempted.
func (s *step) withdraw() {
	if s.become(api.TaskDraft, Reason{}); s.OneOff { // `eki tackle` would not start it
		s.become(api.TaskFailed, Reason{Kind: Stopped, Text: "cancelled"})
	}
}

func (s *step) outdate(kind Kind) { s.Outdate = Reason{Kind: kind, Task: s.ID} }
