package engine

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/provider"
	"eki/backend/store"
)

const (
	// A program is asked for its windows when the last reading, and the last asking, are this old.
	windowsAge     = 5 * time.Minute
	windowsTimeout = 15 * time.Second
	// How long a user or a background run waits for the answer before going on without it.
	windowsPatience = 3 * time.Second
)

// windowReads remembers when each program was last asked for its usage windows.
type windowReads struct {
	mu    sync.Mutex
	asked map[string]windowRead
}

type windowRead struct {
	at       time.Time
	answered context.Context // ends with the answer, or with the patience for it
}

// ReadWindows brings the caller's usage windows up to date. It starts programs, so only a user's own
// `eki status` calls it: the menu shows what runs have reported.
func (e *Engine) ReadWindows(ctx context.Context, caller api.Caller) ([]api.Provider, error) {
	p, err := e.settings()
	if err != nil {
		return nil, err
	}
	env := environ.ForAgent(caller.Env).Plain
	found := e.findProviders(p, env)
	var pending []context.Context
	for _, f := range found {
		if answered := e.refreshWindows(ctx, p, f, env); answered != nil {
			pending = append(pending, answered)
		}
	}
	for _, answered := range pending {
		<-answered.Done()
	}
	return e.withUsage(ctx, found)
}

// awaitsWindows reports whether a background run should let a reading come in first: the user may have
// been working in the program since the last one.
func (e *Engine) awaitsWindows(ctx context.Context, p *pass, found []provider.Found, chosen string, env []string) bool {
	at := slices.IndexFunc(found, func(f provider.Found) bool { return f.Name == chosen })
	return at >= 0 && e.refreshWindows(ctx, p, found[at], env) != nil
}

// refreshWindows asks a program for its windows if that is due. It returns nil unless an answer is worth waiting for.
func (e *Engine) refreshWindows(ctx context.Context, p *pass, f provider.Found, env []string) context.Context {
	if !f.Can().Windows || f.Login != agentkit.SubscriptionLogin {
		return nil
	}
	reads := &e.windowReads
	reads.mu.Lock()
	defer reads.mu.Unlock()
	if last := reads.asked[f.Name]; time.Since(last.at.Round(0)) < windowsAge {
		if last.answered.Err() != nil {
			return nil
		}
		return last.answered
	}
	recent := func(w api.Window) bool { return time.Since(w.ReadAt) < windowsAge }
	if err := e.Store.AddUsage(ctx, &f.Provider, time.Now()); err != nil || slices.ContainsFunc(f.Windows, recent) {
		return nil
	}
	answered, done := context.WithTimeout(context.Background(), windowsPatience)
	context.AfterFunc(answered, e.Wake)
	if reads.asked == nil {
		reads.asked = map[string]windowRead{}
	}
	reads.asked[f.Name] = windowRead{time.Now(), answered}
	go func() {
		defer done()
		if err := e.readWindows(p, f, env); err != nil {
			slog.Warn("read usage windows", "provider", f.Name, "error", err)
		}
	}()
	return answered
}

func (e *Engine) readWindows(p *pass, f provider.Found, env []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), windowsTimeout)
	defer cancel()
	agent, err := provider.Open(ctx, f.Target, p.config.Provider[f.Name], env)
	program, ok := agent.(agentkit.Program)
	if !ok {
		return err
	}
	windows, err := program.Windows(ctx)
	if len(windows) == 0 {
		return err
	}
	err = e.Store.WriteLightly(ctx, func(tx *store.Tx) error { return tx.SaveWindows(ctx, f.Name, windows) })
	e.Changed(store.Change{})
	return err
}
