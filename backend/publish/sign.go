package publish

import (
	"context"
	"fmt"
	"slices"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/proc"
)

func signingFailed(err error) error {
	return fmt.Errorf("commit.gpgsign is set, but git could not sign, so nothing was promoted; run this again once `git commit` can sign (%w)", err)
}

// sign gives the tasks that are about to be pushed signed commits in place of their own, and takes the tasks on top of them along.
// Commits that the remote has stay as they are.
func (p *Plan) sign(ctx context.Context) error {
	if !p.Sign {
		return nil
	}
	copies := git.Copies{}
	stepOf := func(id string) int { return slices.IndexFunc(p.Steps, func(s Step) bool { return s.Task == id }) }
	var moved []api.Task
	for _, candidate := range p.stack.Tasks {
		task, at := candidate.Task, stepOf(candidate.Task.ID)
		own, pushed := []string{task.Head, "^" + task.Base}, at >= 0 && p.Steps[at].Push
		if !pushed && (copies[task.Base] == "" || task.Stale != "" || !task.State.Finished() || task.State == api.TaskMerged) {
			continue
		}
		if pushed && p.Steps[at].publication.Pushed != "" && copies[task.Base] == "" {
			own = append(own, "--ignore-missing", "^"+p.Steps[at].publication.Pushed)
		}
		if err := p.stack.git().Copy(ctx, copies, pushed, own...); err != nil {
			return signingFailed(err)
		}
		if copies[task.Head] != "" {
			moved = append(moved, task)
		}
	}
	for _, task := range moved {
		head, at := copies[task.Head], stepOf(task.ID)
		if at < 0 && copies[task.Base] == "" { // its parent could not follow
			delete(copies, task.Head)
			continue
		}
		err := p.stack.Engine.Signed(ctx, task.ID, api.Signed{From: task.Head, Base: copies.Of(task.Base), Head: head})
		proc.KillPoint("promote-signed")
		switch {
		case at >= 0 && err != nil:
			return err
		case at >= 0:
			step := &p.Steps[at]
			step.Commit, step.publication.Pushing, step.Push = head, head, true
		case err != nil: // it is stale, and is restacked when it is opened
			delete(copies, task.Head)
		}
	}
	return nil
}

// signLanding signs what a local merge adds to the target, but for commits that are the user's own or published.
func (p *Plan) signLanding(ctx context.Context, last string) (string, error) {
	if !p.Sign {
		return last, nil
	}
	copies, added := git.Copies{}, []string{last, "--not", p.tip, "--remotes"}
	for _, step := range p.Steps {
		added = append(added, step.task.Origin)
	}
	if err := p.stack.git().Copy(ctx, copies, true, added...); err != nil {
		return "", signingFailed(err)
	}
	return copies.Of(last), nil
}
