package store

import "context"

// Staging reads the saved state of a document's staging. It is the zero value if there is none.
func Staging[State any](ctx context.Context, r Reader, path string) (State, error) {
	state, err := get[JSON[State]](ctx, r, `SELECT coalesce((SELECT state FROM stagings WHERE path = ?), '{}')`, path)
	return state.V, err
}

// SaveStaging replaces the state of a document's staging.
func (tx *Tx) SaveStaging(ctx context.Context, path string, state any) error {
	return tx.exec(ctx, `INSERT OR REPLACE INTO stagings (path, state) VALUES (?, ?)`, path, JSON[any]{state})
}
