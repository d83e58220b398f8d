package worker

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"strings"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/machine"
	"eki/backend/proc"
	"eki/backend/provider"
	"eki/backend/sandbox"
	"eki/backend/store"
	"eki/backend/worktree"
)

// agentSetup is the settings and environment of an attempt that calls an agent.
type agentSetup struct {
	config config.Config
	env    []string
}

// setUpAgent also gives the worker itself the caller's PATH and proxies, for git and for HTTP.
func (a *runner) setUpAgent() (agentSetup, error) {
	settings, configErr := config.Load(a.home)
	env, envErr := a.env()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
	return agentSetup{settings, env}, errors.Join(configErr, envErr, os.MkdirAll(a.scratch(), 0o700))
}

// takeTurn has the run's provider work on a request, and ends whatever that started. A result
// is stored at once; one that an earlier attempt stored is returned in place of a new turn.
func (a *runner) takeTurn(ctx context.Context, setup agentSetup, req agentkit.Request) (agentkit.Result, error) {
	if a.run.Turn.V != nil {
		return *a.run.Turn.V, nil
	}
	settings := setup.config.Provider[a.run.Provider]
	settings.Env = maps.Clone(settings.Env)
	maps.DeleteFunc(settings.Env, func(name, _ string) bool { return worktree.UndoesGuard(name) })
	req.Sandbox.Hosts = sandbox.Reachable(req.Sandbox.Hosts, setup.env)
	agent, err := provider.Open(ctx, a.run.Target.V, settings, setup.env)
	if err != nil {
		return agentkit.Result{End: agentkit.LoggedOut, Reason: err.Error()}, nil
	}
	agent = a.withServer(agent, settings, setup.env)
	a.addSkills(&req, setup)
	if !settings.Sandboxed() {
		req.Sandbox = nil
	}
	if req.Progress, err = a.progress(ctx); err != nil {
		return agentkit.Result{}, err
	}
	if a.run.Session != "" {
		req.Session, req.Continue = agentkit.Session{ID: a.run.Session, Counted: a.run.Counted.V}, true
	}
	if a.id.Number > 1 {
		a.events.Add(api.Event{Kind: api.DiscardEvent})
	}
	req.Scratch, req.Started = a.scratch(), a.journal.started
	if checkout, ok := git.Locate(req.Dir); ok {
		req.Repository = agentkit.Repository{Root: checkout.Root, CommonDir: checkout.CommonDir}
	}

	turn, stop := context.WithCancel(ctx)
	defer stop()
	watch := a.watchTurn(setup.config, stop)
	watch.instruct(&req)
	if funded, err := watch.fund(ctx, &req); !funded || err != nil {
		return agentkit.Result{End: capReserved}, err
	}
	result := watch.finish(agent.Run(turn, req, func(event agentkit.Event) { a.events.AddFromAgent(watch.see(event)) }))
	proc.KillPoint("turn-ended")
	if result.End != agentkit.Interrupted {
		err = a.keepTurn(ctx, result)
	}
	if a.run.Target.V.Can().Process { // calling a server starts nothing, and a sweep reads every process
		err = errors.Join(err, a.clearUp())
	}
	return result, err
}

func (a *runner) keepTurn(ctx context.Context, result agentkit.Result) error {
	a.run.Turn.V = &result
	return a.update(ctx, func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Turn.V = &result
		return nil
	})
}

// clearUp ends every process of the attempt, then removes what its sandbox left behind.
func (a *runner) clearUp() error {
	if err := a.family().Sweep(); err != nil {
		return err
	}
	if program, ok := provider.Remains(a.run.Target.V); ok {
		if err := program.Tidy(a.scratch()); err != nil {
			a.note("could not remove the sandbox's placeholder files: %v", err)
		}
	}
	return nil
}

// conclude is the ending that a turn's result calls for.
func (a *runner) conclude(result agentkit.Result) ending {
	slept := machine.SleptSince(a.began)
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		run.Turn.V = nil
		switch result.End {
		case agentkit.Done:
			run.Answer, run.ExitCode = result.Answer, new(0)
			run.End(api.Done, "")
		case agentkit.Limited, agentkit.Offline, agentkit.LoggedOut, agentkit.TooLong, needsMore, stoppedAtLimit, capReserved, serverFailed:
			return a.reroute(ctx, tx, run, result)
		case agentkit.Interrupted:
			if slept {
				run.Log(api.NoteEvent, "cut off by sleep")
				run.Requeue()
			} else {
				interrupt(run, cmp.Or(result.Reason, run.Provider+" stopped without a result"))
			}
		default:
			run.Answer, run.ExitCode = result.Answer, new(1)
			run.End(api.Failed, result.Reason)
		}
		return nil
	}
}
