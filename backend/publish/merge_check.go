package publish

import (
	"context"
	"slices"

	"eki/backend/api"
)

// CheckMerge runs a task's check on what a merge would land. It returns how that failed, or "".
type CheckMerge func(ctx context.Context, task string, merge api.Merge) (failure string, err error)

// Vet checks the result of a planned merge, and holds back the tasks that make it fail. If the whole passes,
// that takes one run of each different check. Otherwise the tasks are tried one by one.
func (p *Plan) Vet(ctx context.Context, check CheckMerge) error {
	failures := map[[2]string]string{} // by commit and command
	try := func(steps []Step, command string) (failure string, err error) {
		last := steps[len(steps)-1]
		key := [2]string{last.landed, command}
		if failure, tried := failures[key]; tried || command == "" || last.landed == p.tip || p.vetted(last) && last.task.Check == command {
			return failure, nil
		}
		failures[key], err = check(ctx, checkedBy(steps, command), api.Merge{Tip: p.tip, Commit: last.landed})
		return failures[key], err
	}
	if !slices.ContainsFunc(p.Steps, func(step Step) bool { return !p.vetted(step) }) {
		return nil
	}
	broken := map[string]bool{}
	for _, step := range p.Steps {
		if failure, err := try(p.Steps, step.task.Check); err != nil {
			return err
		} else if failure != "" {
			broken[step.task.Check] = true
		}
	}
	if len(broken) == 0 {
		return nil
	}
	return p.planMerge(ctx, func(steps []Step) error {
		last := steps[len(steps)-1]
		// A task may well undo what its own ancestors check for, but not what any other does. One with no check answers to all.
		ancestors := p.stack.WithAncestors([]string{last.Task})
		for _, step := range slices.Backward(steps) {
			due := step.Task == last.Task || last.task.Check == "" || broken[step.task.Check] && !ancestors[step.Task]
			if !due || p.vetted(last) {
				continue
			}
			if failure, err := try(steps, step.task.Check); err != nil {
				return err
			} else if failure != "" {
				return hold("once it is merged, %s; `eki restack %s` puts it on %s, for you to fix or rework", failure, last.Task, p.Target)
			}
		}
		return nil
	})
}

// vetted reports whether a step lands the very commit that the user accepted, knowing how the repository's check had ended.
func (p *Plan) vetted(s Step) bool {
	return s.landed == s.Commit && !slices.ContainsFunc(p.stack.Tasks, func(c api.Candidate) bool { return c.OwnCheck && c.Task.ID == s.Task })
}

// checkedBy chooses the task to run a check: one that was accepted although the check failed, if there is one.
func checkedBy(steps []Step, command string) (id string) {
	for _, step := range slices.Backward(steps) {
		if step.task.Check == command && step.task.Verdict() == "failed" {
			return step.Task
		} else if step.task.Check == command && id == "" {
			id = step.Task
		}
	}
	return id
}
