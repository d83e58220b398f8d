package store

import (
	"context"

	"eki/backend/api"
)

// A correction to proposed rules is already in those rules, and teaches nothing more.
const unlearned = ` FROM corrections c JOIN tasks t ON t.id = c.task JOIN plans p ON p.id = t.plan
	WHERE c.id NOT IN (SELECT correction FROM lessons) AND c.task NOT IN (SELECT task FROM lessons)`

// Unlearned counts the corrections that no task has been asked to learn from, by repository.
func (r Reader) Unlearned(ctx context.Context) ([]api.Unlearned, error) {
	return list[api.Unlearned](ctx, r, `SELECT repo, count(*) AS count`+unlearned+` GROUP BY repo ORDER BY repo`)
}

// UnlearnedIn lists one repository's, oldest first.
func (r Reader) UnlearnedIn(ctx context.Context, repo string) ([]api.Correction, error) {
	return list[api.Correction](ctx, r, `SELECT c.*`+unlearned+` AND repo = ? ORDER BY c.id`, repo)
}

// AddLessons records that a task has been asked to learn from the corrections.
func (tx *Tx) AddLessons(ctx context.Context, task string, corrections []api.Correction) error {
	for _, c := range corrections {
		if err := tx.exec(ctx, `INSERT OR IGNORE INTO lessons (correction, task) VALUES (?, ?)`, c.ID, task); err != nil {
			return err
		}
	}
	return nil
}
