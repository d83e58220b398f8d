package attempt

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"eki/backend/api"
	"eki/backend/check"
	"eki/backend/stack"
	"eki/backend/store"
)

// checkBase tries a batch's setup and shared check on the commit that its tasks will start from.
func (a *attempt) checkBase(ctx context.Context) (Ending, error) {
	batch, err := a.Store.BatchCheckedBy(ctx, a.Run.ID)
	if err != nil {
		return nil, err
	}
	if err := a.loadTask(ctx, batch.BaseCheck.V.Task); err != nil {
		return nil, err
	}
	targets, err := stack.ReadTargets(ctx, a.tree.Shared(), a.task)
	if err != nil {
		return nil, err
	}
	_, tip := targets.Tip(ctx, a.task, a.task.Origin)
	a.batch, a.task.Check, tip = batch, batch.BaseCheck.V.Command, cmp.Or(tip, a.task.Origin)
	c := a.checker(ctx, tip, tip)
	pass, err := c.BasePass(ctx, a.Config.Sandbox, a.Config.Provider[a.Run.Provider].Sandboxed())
	if err != nil {
		return nil, err
	}
	passed := fmt.Sprintf("The base, %.10s, passes", c.Base)
	if pass.Known() {
		return ended(api.Done, passed+", as an earlier run found.", ""), nil
	}
	result, flaky, err := a.twice(c, func() (check.Result, error) { return c.RunOnBase(ctx) })
	switch {
	case err != nil:
		return nil, err
	case flaky:
		return ended(api.Done, passed+", but is "+strings.Join(result.Warnings, "; ")+".", ""), nil
	case result.Passed():
		return ended(api.Done, passed+".", ""), pass.Remember()
	}
	hint := cmp.Or(c.Lacks(ctx, result), "if it fails in your checkout too, commit a fix")
	return ended(api.Failed, "", fmt.Sprintf("on %.10s, %s", c.Base, a.checkFailed(c, result, hint))), nil
}

func ended(state api.State, answer, reason string) Ending {
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Answer = answer
		run.End(state, reason)
		return nil
	}
}
