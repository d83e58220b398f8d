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
		Home: e.Home, Store: e.Store, UpgradeErr: e.Workers.UpgradeFault(),
		Dir: caller.Dir, Env: environ.ForAgent(caller.Env).All(), CallerEnv: caller.Env,
	}
	subject.Config, subject.ConfigErr = e.Config.Current()
	status, _ := e.Scheduler.Status(ctx) // a database that cannot be read is a finding, not a reason to stop
	subject.Paused, subject.Gate = status.Paused, status.Gate
	return subject.Examine(ctx), nil
}
