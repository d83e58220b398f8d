package worker

import (
	"context"
	"errors"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/serve"
	"eki/backend/store"
)

const (
	localRetry  = 5 * time.Second // how soon a local server that has gone away is tried again
	longSilence = time.Minute
)

// localServer is a model server on the user's own machine, which may have to be started or waited for.
type localServer struct {
	agentkit.Agent
	attempt  *runner
	settings config.Provider
	env      []string
}

// withServer leaves any other kind of agent as it is.
func (a *runner) withServer(agent agentkit.Agent, settings config.Provider, env []string) agentkit.Agent {
	if target := a.run.Target.V; target.Can().Process || target.Cost != api.LocalCost && len(settings.Serve) == 0 {
		return agent
	}
	return localServer{agent, a, settings, env}
}

func (s localServer) Run(ctx context.Context, req agentkit.Request, emit func(agentkit.Event)) agentkit.Result {
	req.Local = s.attempt.run.Demand.V.Local
	if run := s.attempt.run; run.Lane == store.BackgroundLane {
		turn, err := serve.TakeTurn(ctx, s.attempt.home, run.Target.V.URL, func() {
			s.attempt.note("waiting for another background run to finish with %s", run.Provider)
		})
		if err != nil {
			return unserved(ctx, err)
		}
		defer turn.Close()
	}
	if len(s.settings.Serve) > 0 {
		release, err := s.use(ctx)
		if err != nil {
			return unserved(ctx, err)
		}
		defer release()
	}
	silent := time.AfterFunc(longSilence, func() {
		s.attempt.note("no reply yet: the model may be loading or busy; if its server is stuck, restart that and the run goes on")
	})
	defer silent.Stop()
	result := s.Agent.Run(ctx, req, func(event agentkit.Event) {
		silent.Stop()
		emit(event)
	})
	if result.End == agentkit.Offline {
		result.ResetsAt = time.Now().Add(localRetry)
	}
	return result
}

func (s localServer) use(ctx context.Context) (release func(), err error) {
	command := s.settings.ServeArgs(s.env)
	server := serve.Server{
		Home: s.attempt.home, URL: s.attempt.run.Target.V.URL, Command: command, Env: s.settings.Environ(s.env), Idle: s.settings.IdleTime(),
		Starting: func() { s.attempt.note("starting %s", environ.ShellWords(command[0])) },
	}
	return server.Use(ctx, func() bool {
		_, err := s.Probe(ctx)
		return !errors.Is(err, agentkit.ErrOffline)
	})
}

func unserved(ctx context.Context, err error) agentkit.Result {
	if ctx.Err() != nil {
		return agentkit.Result{End: agentkit.Interrupted}
	}
	return agentkit.Result{End: agentkit.Offline, Reason: err.Error()}
}
