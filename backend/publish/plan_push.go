package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/slug"
)

// pushPlanner works out a Plan from what the remote and the forge have now, so that a promote that was cut off resumes.
type pushPlanner struct {
	*Plan
	remote   remote
	repo     git.Repo
	going    map[string]api.Task // unmerged tasks that are or will be on the remote
	branches map[string]string   // their names there
}

// PlanPush plans to publish the chosen tasks and their ancestors, or all that are accepted.
func (s Stack) PlanPush(ctx context.Context, chosen []string) (*Plan, error) {
	p := &pushPlanner{Plan: s.newPlan(ctx), repo: s.git(), going: map[string]api.Task{}, branches: map[string]string{}}
	err := p.walk(chosen, func(candidate api.Candidate) error {
		if p.Remote == "" {
			if err := p.connect(ctx); err != nil {
				return err
			}
		}
		return p.add(ctx, candidate)
	})
	if err != nil {
		return nil, err
	}
	had := []string{"--not", "--remotes=" + p.Remote}
	if tip := p.remote.heads[p.Target]; tip != "" {
		had = append(had, tip)
	}
	return p.Plan, p.findUnderneath(ctx, had...)
}

func (p *pushPlanner) connect(ctx context.Context) (err error) {
	if p.remote, err = p.stack.openRemote(ctx); err != nil {
		return err
	}
	p.Remote, p.Target = p.remote.name, p.remote.trunk
	if p.remote.heads[p.Target] == "" {
		p.NoPullRequests = fmt.Sprintf("%s has no branch %s yet", p.Remote, p.Target)
	} else {
		p.hub, p.NoPullRequests = p.stack.findGitHub(ctx, p.remote)
		p.hub.lookAhead(ctx, p.stack.published())
	}
	return nil
}

func (p *pushPlanner) add(ctx context.Context, candidate api.Candidate) (err error) {
	task, step := candidate.Task, newStep(candidate.Task)
	if step.Base, err = p.base(task); err != nil {
		return err
	}
	if task.Base == task.Head { // a restack emptied it: its children go straight on its base
		p.going[task.ID], p.branches[task.ID] = task, step.Base
		p.Held = append(p.Held, Note{task.ID, "it has no change left that its base lacks"})
		return nil
	}
	if step.publication, err = p.claim(ctx, candidate); err != nil {
		return err
	}
	step.Branch, step.description = step.publication.Name, description(candidate)
	step.Push = step.publication.Pushed != step.Commit
	if err := p.matchPullRequest(ctx, candidate, &step); err != nil {
		return err
	}
	p.going[task.ID], p.branches[task.ID] = task, step.Branch
	p.remote.heads[step.Branch] = step.Commit
	if step.Push || step.Open || step.Retarget || task.State != api.TaskPromoted || step.PullRequest != task.PullRequest {
		p.Steps = append(p.Steps, step)
	}
	return nil
}

// base is the one branch that a pull request for the task can be opened against.
func (p *pushPlanner) base(task api.Task) (string, error) {
	var open []string
	for _, id := range task.After {
		if parent, unmerged := p.going[id]; unmerged && parent.Head == task.Base {
			return p.branches[id], nil
		} else if unmerged {
			open = append(open, id)
		}
	}
	if len(open) == 0 {
		return p.Target, nil
	}
	return "", hold("a pull request has one base, and it joins %s; it goes once at most one is unmerged (`eki sync`)", strings.Join(open, " and "))
}

// claim finds the task's branch on the remote, or a free name for one.
func (p *pushPlanner) claim(ctx context.Context, candidate api.Candidate) (api.Publication, error) {
	task, known := candidate.Task, candidate.Publication
	claimed := api.Publication{Remote: p.Remote, Name: known.Name, Pushing: task.Accepted}
	if known.Remote == p.Remote {
		claimed.Pushed = p.remote.heads[known.Name]
		switch {
		case claimed.Pushed == "" && known.Pushed != "":
			return claimed, p.unlessLanded(ctx, task)
		case claimed.Pushed != "" && (claimed.Pushed == known.Pushed || claimed.Pushed == known.Pushing):
			return claimed, nil
		case known.Pushed != "":
			return claimed, p.unlessOverwriting(ctx, candidate, claimed.Pushed)
		}
	}
	wanted := strings.TrimRight(p.stack.Settings.BranchName(task.ID, task.Plan, slug.Of(task.Title)), "-_/.")
	if wanted == "" {
		wanted = task.ID
	}
	if _, err := p.repo.Run(ctx, "check-ref-format", "refs/heads/"+wanted); err != nil || wanted[0] == '-' {
		return claimed, fmt.Errorf("%q cannot be a branch's name; correct `branch` under [promote] in config.toml", wanted)
	}
	claimed.Name, claimed.Pushed = wanted, ""
	for n := 2; p.remote.blocks(claimed.Name); n++ {
		if claimed.Name = fmt.Sprintf("%s-%d", wanted, n); n > 2 { // a branch may be in the way of the whole folder
			claimed.Name = strings.ReplaceAll(claimed.Name, "/", "-")
		}
	}
	return claimed, nil
}

// unlessLanded keeps a branch that was deleted after its merge from coming back.
func (p *pushPlanner) unlessLanded(ctx context.Context, task api.Task) error {
	tip := p.remote.heads[p.Target]
	if tip == "" {
		return nil
	}
	landed, err := p.stack.hasLanded(ctx, tip, task)
	if landed {
		return hold("it has been merged; run `eki sync`")
	}
	return err
}

// unlessOverwriting allows a push over commits that eki did not push only if the task has taken them in.
func (p *pushPlanner) unlessOverwriting(ctx context.Context, candidate api.Candidate, theirs string) error {
	if taken, err := p.stack.hasTakenIn(ctx, candidate, theirs); taken || err != nil {
		return err
	}
	return hold("somebody else has pushed to %s; `eki sync` takes their work in", candidate.Publication.Name)
}

// hasTakenIn reports whether the user has pulled a commit into the task.
func (s Stack) hasTakenIn(ctx context.Context, candidate api.Candidate, theirs string) (bool, error) {
	if here, err := s.git().Resolve(ctx, theirs); here == "" {
		return false, err
	}
	for _, ours := range append(slices.Clone(candidate.Fixes), candidate.Task.Head) {
		if taken, err := s.git().IsAncestor(ctx, theirs, ours); taken || err != nil {
			return taken, err
		}
	}
	return false, nil
}

func (p *pushPlanner) matchPullRequest(ctx context.Context, candidate api.Candidate, step *Step) error {
	step.PullRequest = candidate.Task.PullRequest
	if p.hub == nil {
		return nil
	}
	sought := step.publication
	if candidate.Publication.Name == sought.Name && sought.Pushed == "" {
		sought.Pushed = candidate.Publication.Pushed
	}
	found, err := p.hub.find(ctx, step.PullRequest, sought)
	switch {
	case errors.Is(err, errLoggedOut):
		p.hub, p.NoPullRequests = nil, err.Error()
	case err != nil:
		return err
	case found.State == "MERGED":
		return hold("%s has been merged; run `eki sync`", found.URL)
	case found.State == "OPEN":
		step.PullRequest, step.number, step.Retarget = found.URL, found.Number, found.Base != step.Base
		step.reword = step.body(found.Body) != found.Body
	case found.State == "CLOSED" && p.remote.heads[found.Base] != "":
		return hold("%s was closed; reopen it, or `eki discard %s`", found.URL, step.Task)
	default: // none yet, or GitHub closed it along with its base and cannot reopen it
		step.PullRequest, step.Open = "", true
	}
	return nil
}
