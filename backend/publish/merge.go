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
	p := s.newPlan()
	var tip string
	err := p.walk(chosen, func(candidate api.Candidate) (err error) {
		if tip == "" {
			if p.Target, p.tip, err = s.localTarget(ctx); err != nil {
				return err
			}
			tip = p.tip
		}
		step := newStep(candidate.Task)
		step.Base, step.PullRequest = p.Target, candidate.Task.PullRequest
		step.landed, err = s.land(ctx, tip, candidate.Task)
		if conflict, ok := errors.AsType[*git.ConflictError](err); ok {
			return hold("it conflicts with %s (%s); `eki sync` restacks it for `eki resolve`, or rebase it in `eki review %s --shell`",
				p.Target, conflict, step.Task)
		}
		tip, p.Steps = step.landed, append(p.Steps, step)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, p.findUnderneath(ctx, "^"+p.tip)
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
	last := p.Steps[len(p.Steps)-1].landed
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
	_, err = repo.In(holder).Run(ctx, "-c", "branch."+p.Target+".mergeOptions=", "merge", "--quiet", "--ff-only",
		"--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit)
	if err != nil {
		return fmt.Errorf("nothing was merged, and your edits in %s are as they were; commit what git names here, then run this again:\n%w", holder, err)
	}
	return nil
}
