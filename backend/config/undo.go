package config

import (
	"errors"
	"time"
)

// Undo limits the copies that let an ask be undone.
type Undo struct {
	// For one folder.
	SaveGB      float64 `toml:"save_gb"`
	SaveFiles   int     `toml:"save_files"`
	SaveSeconds float64 `toml:"save_seconds"`

	// For all the copies.
	KeepDays float64 `toml:"keep_days"`
	KeepGB   float64 `toml:"keep_gb"`
}

// Above this, an amount could overflow.
const maxUndoAmount = 100_000

// SaveBytes is SaveGB in bytes.
func (u Undo) SaveBytes() int64 { return int64(u.SaveGB * 1e9) }

// SaveTime is SaveSeconds as a duration.
func (u Undo) SaveTime() time.Duration { return time.Duration(u.SaveSeconds * float64(time.Second)) }

// KeepBytes is KeepGB in bytes.
func (u Undo) KeepBytes() int64 { return int64(u.KeepGB * 1e9) }

// KeepTime is KeepDays as a duration.
func (u Undo) KeepTime() time.Duration { return time.Duration(u.KeepDays * float64(24*time.Hour)) }

func (u Undo) validate() error {
	if min(u.SaveGB, u.SaveSeconds, u.KeepDays, u.KeepGB) > 0 && max(u.SaveGB, u.SaveSeconds, u.KeepDays, u.KeepGB) <= maxUndoAmount && u.SaveFiles > 0 {
		return nil
	}
	return errors.New("[undo]: every amount must be above 0, and all but save_files at most 100000")
}
