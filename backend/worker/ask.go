package worker

import (
	"context"
	"os"
	"slices"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/sandbox"
	"eki/backend/store"
	"eki/backend/worktree"
)

func (a *runner) runAsk(ctx context.Context) ending {
	setup, err := a.setUpAgent()
	if err != nil {
		return failure(err)
	}
	if now := a.branch(ctx); a.run.Writes && a.run.Turn.V == nil && now != a.run.Branch {
		return holdForBranch(now)
	}
	defer os.RemoveAll(a.guardDir())
	req, err := a.prepareAsk(ctx, &setup)
	if err != nil {
		return failure(err)
	}
	if req.Ready = func() error { return nil }; req.Access == agentkit.WriteAccess && a.run.Turn.V == nil {
		if err := a.protect(ctx, setup, &req); err != nil {
			return failure(err)
		}
	}
	result, err := a.takeTurn(ctx, setup, req)
	_ = req.Ready() // a turn that began has reported its error
	a.recordChanges(ctx, setup.config)
	if err != nil {
		return failure(err)
	}
	end, branch := a.conclude(result), a.branch(ctx)
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		run.Branch = branch // the agent may have made one, which is no reason to hold a resume
		return end(ctx, tx, run)
	}
}

func (a *runner) branch(ctx context.Context) string {
	if checkout, ok := git.Locate(a.run.Checkout); ok && a.run.Checkout != "" {
		return checkout.Branch(ctx)
	}
	return ""
}

func holdForBranch(now string) ending {
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Requeue()
		run.Hold(api.Wait{Kind: api.BranchHold, From: run.Branch, To: now})
		return nil
	}
}

// guardDir holds the push guard's hooks, which the sandbox has to let git read.
func (a *runner) guardDir() string { return a.home.Path("guards", a.id.Run.String()) }

func (a *runner) prepareAsk(ctx context.Context, setup *agentSetup) (agentkit.Request, error) {
	needs := a.run.Demand.V.Intent.Needs
	req := agentkit.Request{
		Prompt: prompt(a.request), Pictures: a.request.Pictures, Dir: a.run.Dir, Schema: a.request.Schema,
		Web:     slices.Contains(needs, api.NeedsWeb),
		Sandbox: sandbox.Policy(setup.config, a.home, setup.env),
		Trust:   setup.config.Trusts(a.run.Checkout, setup.env),
	}
	if err := a.addThread(ctx, &req); err != nil || !a.run.Target.V.Can().Tools {
		return req, err
	}
	if err := a.checkFolder(); err != nil || !slices.Contains(needs, api.NeedsTools) {
		return req, err
	}
	req.Access = agentkit.ReadAccess
	req.Sandbox.Readable = append(req.Sandbox.Readable, a.guardDir())
	if a.run.Writes {
		req.Access = agentkit.WriteAccess
	} else if req.Schema == nil {
		a.note("the agent may only read here; ask for the change in words, from a project's folder, to let it make changes")
	}
	var err error
	setup.env, err = worktree.Guard(ctx, a.run.Dir, a.guardDir(), setup.env)
	return req, err
}
