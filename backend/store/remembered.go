package store

import (
	"context"

	"eki/backend/api"
)

// RememberedRoutes lists them from the oldest to the newest.
func (r Reader) RememberedRoutes(ctx context.Context) ([]api.Remembered, error) {
	return list[api.Remembered](ctx, r, `SELECT gist, provider, run FROM remembered_routes ORDER BY id`)
}

// RememberRoute replaces any route with the same gist, and keeps only the newest so many.
func (tx *Tx) RememberRoute(ctx context.Context, route api.Remembered, most int) error {
	err := tx.exec(ctx, `INSERT OR REPLACE INTO remembered_routes (gist, provider, run) VALUES (?, ?, ?)`, route.Gist, route.Provider, route.Run)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM remembered_routes WHERE id <= (SELECT id FROM remembered_routes ORDER BY id DESC LIMIT 1 OFFSET ?)`, most)
}

// ForgetRoutes removes routes by their gists.
func (tx *Tx) ForgetRoutes(ctx context.Context, routes []api.Remembered) error {
	for _, route := range routes {
		if err := tx.exec(ctx, `DELETE FROM remembered_routes WHERE gist = ?`, route.Gist); err != nil {
			return err
		}
	}
	return nil
}
