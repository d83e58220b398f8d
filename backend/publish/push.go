package publish

import (
	"context"
	"fmt"
	"strings"

	"eki/backend/api"
	"eki/backend/proc"
)

// Run carries the plan out and tells done of each step as it ends. If it is cut off, a new plan picks up the rest.
func (p *Plan) Run(ctx context.Context, done func(Step)) error {
	if p.Remote == "" {
		return p.merge(ctx, done)
	}
	if err := p.sign(ctx); err != nil {
		return err
	}
	if err := p.push(ctx); err != nil {
		return err
	}
	for i := range p.Steps {
		step := &p.Steps[i]
		if err := p.openPullRequest(ctx, step); err != nil {
			return fmt.Errorf("%s is pushed, but its pull request is not ready; run `eki promote` again (%w)", step.Task, err)
		}
		proc.KillPoint("promote-opened")
		if err := p.record(ctx, *step, true); err != nil {
			return err
		}
		done(*step)
	}
	return nil
}

func (p *Plan) record(ctx context.Context, step Step, done bool) error {
	return p.stack.Engine.Published(ctx, step.Task, api.Published{Publication: step.publication, PullRequest: step.PullRequest, Done: done})
}

// push sends every branch at once, each only if the remote still has what the plan saw there.
func (p *Plan) push(ctx context.Context) error {
	var leases, refs []string
	for _, step := range p.Steps {
		if err := p.record(ctx, step, false); err != nil {
			return err
		}
		if ref := "refs/heads/" + step.Branch; step.Push {
			leases = append(leases, "--force-with-lease="+ref+":"+step.publication.Pushed)
			refs = append(refs, step.Commit+":"+ref)
		}
	}
	if len(refs) == 0 {
		return nil
	}
	proc.KillPoint("promote-planned")
	args := append([]string{"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no"}, leases...)
	refs = append([]string{"--", p.Remote}, refs...)
	out, err := p.stack.git().Run(ctx, append(append(args, "--atomic"), refs...)...)
	if err != nil && strings.Contains(err.Error(), "--atomic") { // not every server can
		out, err = p.stack.git().Run(ctx, append(args, refs...)...)
	}
	if err != nil {
		return fmt.Errorf("the push to %s did not go through; run `eki promote` again once this is dealt with:\n%w\n%s", p.Remote, err, out)
	}
	proc.KillPoint("promote-pushed")
	for i := range p.Steps {
		p.Steps[i].publication.Pushed = p.Steps[i].Commit
		if err := p.record(ctx, p.Steps[i], false); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) openPullRequest(ctx context.Context, step *Step) (err error) {
	switch {
	case step.Open:
		step.PullRequest, err = p.hub.create(ctx, *step, p.stack.Settings.Draft)
	case p.hub != nil && (step.Retarget || step.reword):
		err = p.hub.update(ctx, *step)
	}
	return err
}
