package store

import "context"

// Repositories lists the roots of the checkouts that have plans.
func (r Reader) Repositories(ctx context.Context) ([]string, error) {
	return list[string](ctx, r, `SELECT DISTINCT repo FROM plans`)
}

// MoveRepository gives a repository's plans, and the runs of their tasks, its new path. A plan that is at both stays at the old one.
func (tx *Tx) MoveRepository(ctx context.Context, from, to string) error {
	if err := tx.exec(ctx, `UPDATE OR IGNORE plans SET repo = ? WHERE repo = ?`, to, from); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE runs SET dir = ?1 WHERE id IN (SELECT run FROM tasks JOIN plans p ON p.id = plan WHERE repo = ?1)`, to)
}
