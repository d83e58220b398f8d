package worker

import (
	"context"

	"eki/agentkit"
	"eki/backend/attempt"
)

func (a *runner) runTask(ctx context.Context) ending {
	setup, err := a.setUpAgent()
	if err != nil {
		return failure(err)
	}
	end, err := attempt.Make(ctx, attempt.Worker{
		Flow: a.flow, Run: &a.run, Request: a.request, Config: setup.config, Env: setup.env, Scratch: a.scratch(),
		Update: a.update, Log: a.events.Add, Started: a.journal.started, Conclude: a.conclude, Activity: a.activity, Prompt: prompt,
		Sweep: func() error { return a.family().Sweep() },
		TakeTurn: func(ctx context.Context, env []string, req agentkit.Request) (agentkit.Result, error) {
			return a.takeTurn(ctx, agentSetup{setup.config, env}, req)
		},
	})
	switch {
	case err == nil:
		return end
	case ctx.Err() != nil:
		return interruption("its worker was told to stop")
	}
	return failure(err)
}
