package engine

import (
	"context"

	"eki/backend/api"
	"eki/backend/doctor"
	"eki/backend/environ"
)

// Doctor checks what this caller's runs would depend on.
func (e *Engine) Doctor(ctx context.Context, caller api.Caller) ([]api.Finding, error) {
	subject := doctor.Subject{
		Home: e.Home, Store: e.Store, UpgradeErr: e.upgradeFault(),
		Dir: caller.Dir, Env: environ.ForAgent(caller.Env).All(), CallerEnv: caller.Env,
	}
	subject.Config, subject.ConfigErr = e.Config.Current()
	p := &pass{config: subject.Config}
	// A database that cannot be read is a finding, not a reason to stop.
	if o, err := e.outlook(ctx); err == nil {
		p, subject.Paused = &o.pass, o.paused
	}
	subject.Gate = e.gate(p).Gate
	return subject.Examine(ctx), nil
}
