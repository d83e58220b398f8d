package store

import (
	"context"
	"errors"
	"time"

	"eki/agentkit"
	"eki/backend/api"
)

// CoolDown keeps work from a provider until the given time.
func (tx *Tx) CoolDown(ctx context.Context, provider, problem string, until time.Time) error {
	return tx.exec(ctx, `INSERT OR REPLACE INTO cooldowns (provider, problem, since, until) VALUES (?, ?, ?, ?)`,
		provider, problem, time.Now(), until)
}

// ForgetLimits lets every provider be tried again at once, for a user who has logged in or changed account.
// One that is still limited says so again.
func (tx *Tx) ForgetLimits(ctx context.Context) error {
	for _, statement := range []string{`DELETE FROM cooldowns`, `DELETE FROM windows WHERE used >= 1 AND NOT overage`} {
		if err := tx.exec(ctx, statement); err != nil {
			return err
		}
	}
	return tx.UnparkAll(ctx)
}

// SaveWindows keeps the newest reading of each usage window.
func (tx *Tx) SaveWindows(ctx context.Context, provider string, windows []agentkit.Window) error {
	for _, w := range windows {
		err := tx.exec(ctx, `INSERT OR REPLACE INTO windows (provider, name, used, resets_at, overage, read_at) VALUES (?, ?, ?, ?, ?, ?)`,
			provider, w.Name, w.Used, w.ResetsAt, w.Overage, time.Now())
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) spend(ctx context.Context, provider string, usd float64) error {
	if usd == 0 {
		return nil
	}
	return tx.exec(ctx, `INSERT INTO spending (day, provider, usd) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET usd = usd + excluded.usd`,
		time.Now().Format(time.DateOnly), provider, usd)
}

// SpentToday returns the dollars spent on a provider since local midnight.
func (r Reader) SpentToday(ctx context.Context, provider string, now time.Time) (float64, error) {
	return get[float64](ctx, r, `SELECT total(usd) FROM spending WHERE day = ? AND provider = ?`, now.Format(time.DateOnly), provider)
}

// Committed returns the dollars that a provider has cost today, and that its running turns may still add.
func (r Reader) Committed(ctx context.Context, provider string, now time.Time) (float64, error) {
	spent, spentErr := r.SpentToday(ctx, provider, now)
	promised, err := get[float64](ctx, r,
		`SELECT total(max(0, target ->> 'ceiling' - usd)) FROM runs WHERE state = 'running' AND provider = ?`, provider)
	return spent + promised, errors.Join(spentErr, err)
}

type cooldown struct {
	Problem string    `json:"problem"`
	Until   time.Time `json:"until"`
}

// AddUsage fills in what runs have taught about a provider, leaving out what has expired.
func (r Reader) AddUsage(ctx context.Context, p *api.Provider, now time.Time) error {
	var windowsErr, spentErr error
	p.Windows, windowsErr = list[api.Window](ctx, r,
		`SELECT name, used, resets_at, overage, read_at FROM windows WHERE provider = ? AND resets_at > ? ORDER BY name`, p.Name, now)
	p.SpentToday, spentErr = r.SpentToday(ctx, p.Name, now)
	// One that has not yet begun was set by a clock that has since been put back.
	cooling, err := list[cooldown](ctx, r, `SELECT problem, until FROM cooldowns WHERE provider = ? AND until > ? AND since < ?`,
		p.Name, now, now.Add(time.Minute))
	if len(cooling) > 0 {
		p.Problem, p.CoolsUntil = cooling[0].Problem, cooling[0].Until
	}
	return errors.Join(windowsErr, spentErr, err)
}
