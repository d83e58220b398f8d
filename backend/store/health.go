package store

import "context"

// Examine checks the database's structure, and that it can be written.
func (s *Store) Examine(ctx context.Context) error {
	// A new connection, because an open one would answer from its cache.
	fresh, err := Open(s.home)
	if err != nil {
		return err
	}
	defer fresh.Close()
	if err := fresh.Verify(ctx); err != nil {
		return err
	}
	_, err = fresh.transact(ctx, "FULL", func(tx *Tx) error { return tx.exec(ctx, `UPDATE queue SET paused = paused`) })
	return err
}

// FoldersInUse returns the folders of the oldest unfinished runs.
func (r Reader) FoldersInUse(ctx context.Context, limit int) ([]string, error) {
	return list[string](ctx, r, `SELECT dir FROM runs WHERE state IN ('queued', 'running') AND type != 'task' AND dir != ''
		GROUP BY dir ORDER BY min(id) LIMIT ?`, limit)
}
