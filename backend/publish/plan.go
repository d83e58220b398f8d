package publish

import (
	"context"
	"fmt"
	"slices"

	"eki/backend/api"
)

// Plan is what promoting one stack will do. Making it publishes nothing.
type Plan struct {
	Repo   string `json:"repo"`
	Remote string `json:"remote"` // "" when the work is merged locally
	Target string `json:"target"`
	Steps  []Step `json:"steps"`
	Held   []Note `json:"held"`
	// Unpushed is the commits underneath that belong to no task, and would go along.
	Unpushed []string `json:"unpushed"`
	// NoPullRequests says why the user has to open them.
	NoPullRequests string `json:"no_pull_requests,omitempty"`
	// Sign is set if the user has git sign their commits.
	Sign bool `json:"sign"`

	stack  Stack
	hub    *github
	tip    string // of the local target, before any merge
	chosen []string
	merges map[[2]string]string // of a tip and an accepted commit, so that planning again gives the commits that were checked
}

// Step is what is done for one task.
type Step struct {
	Task        string `json:"task"`
	Title       string `json:"title"`
	Commit      string `json:"commit"`
	Branch      string `json:"branch"`
	Base        string `json:"base"`
	Push        bool   `json:"push"`
	Open        bool   `json:"open"`
	Retarget    bool   `json:"retarget"`
	PullRequest string `json:"pull_request"`
	// Warning is set if its check failed, or if it has none.
	Warning string `json:"warning,omitempty"`

	task        api.Task
	publication api.Publication // Pushed is what the remote has now, and so the lease
	number      int
	description string
	reword      bool   // its open pull request's body is out of date
	landed      string // the local target after this step
}

// heldError keeps one task back without stopping the others.
type heldError string

func (e heldError) Error() string { return string(e) }

func hold(format string, args ...any) error { return heldError(fmt.Sprintf(format, args...)) }

// walk gives visit each chosen task that may go, parents first, and notes why the others may not.
func (p *Plan) walk(chosen []string, visit func(api.Candidate) error) error {
	states, going := map[string]api.TaskState{}, map[string]bool{}
	wanted := p.stack.WithAncestors(chosen)
	for _, candidate := range p.stack.Tasks {
		task := candidate.Task
		states[task.ID], going[task.ID] = task.State, task.State == api.TaskMerged
		agreed := task.State == api.TaskAccepted || task.State == api.TaskPromoted
		if !wanted[task.ID] || !agreed && !slices.Contains(chosen, task.ID) && task.Accepted == "" || going[task.ID] {
			continue
		}
		err := eligible(candidate, states, going)
		if err == nil {
			err = visit(candidate)
		}
		if reason, held := err.(heldError); held { //nolint:errorlint // never wrapped
			if task.State != api.TaskDiscarded || slices.Contains(chosen, task.ID) {
				p.Held = append(p.Held, Note{task.ID, string(reason)})
			}
		} else if err != nil {
			return err
		}
		going[task.ID] = err == nil
	}
	return nil
}

func eligible(candidate api.Candidate, states map[string]api.TaskState, going map[string]bool) error {
	task := candidate.Task
	switch {
	case task.State != api.TaskAccepted && task.State != api.TaskPromoted:
		return hold("it is %s, not accepted; see `eki review %s`", task.State, task.ID)
	case candidate.Unsettled != "":
		return hold("%s; see `eki review %s`", candidate.Unsettled, task.ID)
	}
	for _, parent := range task.After {
		switch state := states[parent]; {
		case going[parent]:
		case state == api.TaskAccepted || state == api.TaskPromoted:
			return hold("it comes after %s, which is held back", parent)
		default:
			return hold("it comes after %s, which is not accepted; see `eki review %s`", parent, parent)
		}
	}
	if candidate.Behind {
		return hold("what it is built on has moved; `eki promote` or `eki review %s` restacks it", task.ID)
	}
	return nil
}

// findUnderneath lists what the steps are built on, less their own work and the revisions that the target has.
func (p *Plan) findUnderneath(ctx context.Context, had ...string) error {
	var feet []string
	going := map[string]bool{}
	for _, step := range p.Steps {
		going[step.Task] = true
		if step.Base == p.Target && (step.Push || p.Remote == "") && !slices.ContainsFunc(step.task.After, func(id string) bool { return going[id] }) {
			feet = append(feet, step.task.Base)
		}
	}
	if len(feet) == 0 {
		return nil
	}
	lines, err := p.stack.git().Lines(ctx, slices.Concat([]string{"log", "--no-show-signature", "--format=%h %s"}, feet, had, []string{"--"})...)
	p.Unpushed = append(p.Unpushed, lines...)
	return err
}

// WithAncestors is the chosen tasks and all that they come after. Choosing none chooses all.
func (s Stack) WithAncestors(chosen []string) map[string]bool {
	wanted := map[string]bool{}
	for _, candidate := range slices.Backward(s.Tasks) {
		if task := candidate.Task; wanted[task.ID] || len(chosen) == 0 || slices.Contains(chosen, task.ID) {
			wanted[task.ID] = true
			for _, parent := range task.After {
				wanted[parent] = true
			}
		}
	}
	return wanted
}

func (s Stack) newPlan(ctx context.Context) *Plan {
	return &Plan{Repo: s.Repo, Sign: s.git().Signs(ctx), Steps: []Step{}, Held: []Note{}, Unpushed: []string{}, stack: s}
}

func newStep(task api.Task) Step {
	return Step{Task: task.ID, Title: task.Title, Commit: task.Accepted, Warning: warning(task), task: task}
}
