package publish

import (
	"context"
	"errors"
	"fmt"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/proc"
)

// PlanMerge plans to land the chosen tasks and their ancestors, or all that are accepted, on the local target branch.
func (s Stack) PlanMerge(ctx context.Context, chosen []string) (*Plan, error) {
	p := s.newPlan(ctx)
	p.chosen, p.merges = chosen, map[[2]string]string{}
	if err := p.planMerge(ctx, func([]Step) error { return nil }); err != nil {
		return nil, err
	}
	return p, p.findUnderneath(ctx, "^"+p.tip)
}

// planMerge works the steps out. admit may hold back the last of those that it is given.
func (p *Plan) planMerge(ctx context.Context, admit func([]Step) error) error {
	p.Steps, p.Held = []Step{}, []Note{}
	tip := p.tip
	return p.walk(p.chosen, func(candidate api.Candidate) (err error) {
		if tip == "" {
			if p.Target, p.tip, err = p.stack.localTarget(ctx); err != nil {
				return err
			}
			tip = p.tip
		}
		step := newStep(candidate.Task)
		pair := [2]string{tip, step.Commit}
		if p.merges[pair] == "" {
			p.merges[pair], err = p.stack.land(ctx, tip, candidate.Task)
		}
		step.Base, step.PullRequest, step.landed = p.Target, candidate.Task.PullRequest, p.merges[pair]
		if conflict, ok := errors.AsType[*git.ConflictError](err); ok {
			return hold("it conflicts with %s (%s); `eki restack %s` readies it for `eki resolve`", p.Target, conflict, step.Task)
		} else if err != nil {
			return err
		}
		steps := append(p.Steps, step) //nolint:gocritic // kept only if admitted
		if err = admit(steps); err == nil {
			tip, p.Steps = step.landed, steps
		}
		return err
	})
}

// localTarget is the branch that the tasks were cut from or, if there was none, the one the user is on.
func (s Stack) localTarget(ctx context.Context) (branch, tip string, err error) {
	if branch = s.Onto; branch == "" {
		checkout, _ := git.Locate(s.Repo)
		if branch = checkout.Branch(ctx); branch == "" {
			return "", "", fmt.Errorf("%s is on no branch; switch to the one to merge into", s.Repo)
		}
	}
	if tip, err = s.git().Resolve(ctx, "refs/heads/"+branch); err == nil && tip == "" {
		err = fmt.Errorf("the tasks were cut from %s, which is gone; make it again with `git branch %s`", branch, branch)
	}
	return branch, tip, err
}

// land returns a commit with both tip and the task, and moves nothing.
func (s Stack) land(ctx context.Context, tip string, task api.Task) (string, error) {
	repo := s.git()
	switch base, err := repo.Run(ctx, "merge-base", tip, task.Accepted); {
	case err != nil:
		return "", err
	case base == task.Accepted:
		return tip, nil
	case base == tip:
		return task.Accepted, nil
	}
	if repo.Signs(ctx) { // a merge that was cut off has left copies of its commits
		if landed, err := s.hasLanded(ctx, tip, task); landed || err != nil {
			return tip, err
		}
	}
	tree, err := repo.MergeTree(ctx, tip, task.Accepted)
	if err != nil {
		return "", err
	}
	return repo.AsUser(ctx).Feed(ctx, "Merge: "+task.Title+"\n", "commit-tree", "-p", tip, "-p", task.Accepted, tree)
}

func (p *Plan) merge(ctx context.Context, done func(Step)) error {
	if len(p.Steps) == 0 {
		return nil
	}
	// The question may have waited long for its answer.
	for _, step := range p.Steps {
		if now, err := p.stack.Engine.Task(ctx, step.Task); err != nil {
			return err
		} else if now.State != step.task.State || now.Accepted != step.Commit {
			return fmt.Errorf("%s has changed since this merge was planned, so nothing was merged; run it again", step.Task)
		}
	}
	last, err := p.signLanding(ctx, p.Steps[len(p.Steps)-1].landed)
	if err != nil {
		return err
	}
	if err := p.advance(ctx, last); err != nil {
		return err
	}
	proc.KillPoint("promote-merged")
	for _, step := range p.Steps {
		if err := p.stack.Engine.Merged(ctx, step.Task, last); err != nil {
			return err
		}
		done(step)
	}
	return nil
}

// advance fast-forwards the target. Git carries uncommitted edits along, and refuses if one is in a file that changes.
func (p *Plan) advance(ctx context.Context, commit string) error {
	repo := p.stack.git()
	if tip, err := repo.Resolve(ctx, "refs/heads/"+p.Target); err != nil {
		return err
	} else if tip != p.tip {
		return fmt.Errorf("%s has moved since this merge was planned, so nothing was merged; run it again", p.Target)
	}
	holders, err := repo.Holders(ctx, p.Target)
	if err != nil {
		return err
	}
	if len(holders) == 0 {
		_, err = repo.Run(ctx, "update-ref", "-m", "eki promote --merge", "refs/heads/"+p.Target, commit, p.tip)
		return err
	}
	holder := holders[0].Dir
	if holders[0].Rebasing {
		return fmt.Errorf("%s is being rebased in %s, so nothing was merged; finish or abort that, then run this again", p.Target, holder)
	}
	return fastForward(ctx, repo.In(holder), p.Target, p.tip, commit)
}
