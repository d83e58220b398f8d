package engine

import (
	"cmp"
	"context"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/provider"
	"eki/backend/store"
	"eki/backend/submit"
)

// Cancel ends a run, and returns it once nothing of it is left running.
func (e *Engine) Cancel(ctx context.Context, id api.RunID) (api.Run, error) {
	run, err := e.Store.UpdateLatest(ctx, id, func(_ *store.Tx, run *store.Run) error {
		switch run.State {
		case api.Queued, api.Interrupted:
			run.End(api.Cancelled, "")
		case api.Running:
			run.Cancelling = true
		}
		return nil
	})
	if err != nil {
		return api.Run{}, err
	}
	err = e.Await(ctx, run.ID, func() (ended bool, err error) {
		run, err = e.Store.Run(ctx, run.ID)
		return !run.Cancelling, err
	})
	return run.Run, err
}

// Hurry lets a queued run start without waiting for room.
func (e *Engine) Hurry(ctx context.Context, id api.RunID) (api.Run, error) {
	run, err := e.Store.UpdateLatest(ctx, id, func(_ *store.Tx, run *store.Run) error {
		switch {
		case run.State.Ended():
			return api.Refuse("run %s has ended (%s); `eki retry %[1]s` runs it again", run.ID, run.State)
		case run.Held():
			return api.Refuse("run %s waits for %s", run.ID, run.Wait.V.Sentence(run.ID))
		case run.State == api.Queued:
			run.Lane = submit.Lane(run.Type, false)
			run.Unpark()
		}
		return nil
	})
	return run.Run, err
}

// Attach says how to open a run's session in its agent's terminal UI.
func (e *Engine) Attach(ctx context.Context, id api.RunID, caller api.Caller) (api.Attachable, error) {
	settings, err := e.Submitter.Settings()
	if err != nil {
		return api.Attachable{}, err
	}
	run, err := e.Store.Latest(ctx, id)
	switch {
	case err != nil:
		return api.Attachable{}, err
	case run.State == api.Running:
		return api.Attachable{}, api.Refuse("run %s is still working; `eki wait %[1]s` or `eki cancel %[1]s` first", run.ID)
	case run.Session == "":
		return api.Attachable{}, api.Refuse("run %s has no Claude Code or Codex session to open; `eki show %[1]s` has what it did", run.ID)
	}
	stored, err := e.Store.Env(ctx, run.ID)
	if err != nil {
		return api.Attachable{}, err
	}
	// The session is under the run's own HOME and config folder, whatever the caller's are now.
	env := append(environ.ForTerminal(caller.Env), stored...)
	agent, err := provider.Open(ctx, run.Target.V, settings.Provider[run.Provider], env)
	program, ok := agent.(agentkit.Program)
	if !ok || !run.Target.V.Can().Terminal {
		return api.Attachable{}, cmp.Or(err, api.Refuse("%s has no terminal UI", run.Provider))
	}
	if job, err := e.Store.Job(ctx, run.Thread); err == nil {
		run.Dir = e.Home.Worktree(job.Task)
	}
	cmd := program.Interactive(run.Session, run.Dir)
	return api.Attachable{Command: append([]string{cmd.Path}, cmd.Args[1:]...), Env: cmd.Env, Dir: run.Dir, Lock: e.Home.ThreadLock(run.Thread)}, nil
}
