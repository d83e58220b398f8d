package provider

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
)

const (
	// A provider is asked for its windows when the last reading, and the last asking, are this old.
	windowsAge     = 5 * time.Minute
	windowsTimeout = 15 * time.Second
	// How long a user or a background run waits for the answer before going on without it.
	windowsPatience = 3 * time.Second
)

// windowRead is the last time that a provider was asked for its usage windows.
type windowRead struct {
	at       time.Time
	answered context.Context // ends with the answer, or with the patience for it
}

// ReadWindows brings a caller's usage windows up to date, which starts programs.
func (r *Roster) ReadWindows(ctx context.Context, settings config.Config, env []string) ([]api.Provider, error) {
	found := r.Find(settings, env)
	var pending []<-chan struct{}
	for _, f := range found {
		if answered := r.RefreshWindows(ctx, settings, f, env); answered != nil {
			pending = append(pending, answered)
		}
	}
	for _, answered := range pending {
		<-answered
	}
	return r.WithUsage(ctx, settings, found)
}

// RefreshWindows asks a provider for its windows if that is due. It returns nil unless an answer is worth waiting for.
func (r *Roster) RefreshWindows(ctx context.Context, settings config.Config, f Found, env []string) <-chan struct{} {
	if !f.Can().Windows || f.Login != agentkit.SubscriptionLogin {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := r.windows[f.Name]; time.Since(last.at.Round(0)) < windowsAge {
		if last.answered.Err() != nil {
			return nil
		}
		return last.answered.Done()
	}
	recent := func(w api.Window) bool { return time.Since(w.ReadAt) < windowsAge }
	if err := r.store.AddUsage(ctx, &f.Provider, time.Now()); err != nil || slices.ContainsFunc(f.Windows, recent) {
		return nil
	}
	answered, done := context.WithTimeout(context.Background(), windowsPatience)
	context.AfterFunc(answered, r.ready)
	r.windows[f.Name] = windowRead{time.Now(), answered}
	go func() {
		defer done()
		if err := r.readWindows(settings, f, env); err != nil {
			slog.Warn("read usage windows", "provider", f.Name, "error", err)
		}
	}()
	return answered.Done()
}

func (r *Roster) readWindows(settings config.Config, f Found, env []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), windowsTimeout)
	defer cancel()
	agent, err := Open(ctx, f.Target, settings.Provider[f.Name], env)
	program, ok := agent.(agentkit.Program)
	if !ok {
		return err
	}
	windows, err := program.Windows(ctx)
	if len(windows) == 0 {
		return err
	}
	return r.store.WriteLightly(ctx, func(tx *store.Tx) error { return tx.SaveWindows(ctx, f.Name, windows) })
}
