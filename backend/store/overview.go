package store

import (
	"context"

	"eki/backend/api"
)

// Oldest returns the first few runs that are running, or queued, with asks ahead of the rest. They are as in Runs.
func (r Reader) Oldest(ctx context.Context, state api.State, limit int) ([]Run, error) {
	pick := `SELECT id FROM runs WHERE state = 'running' ORDER BY id LIMIT ?`
	if state == api.Queued {
		pick = `SELECT id FROM (
			SELECT * FROM (SELECT id, lane FROM runs INDEXED BY runs_queued WHERE state = 'queued' AND lane = 'ask' ORDER BY id LIMIT ?1)
			UNION SELECT * FROM (SELECT id, lane FROM runs WHERE state = 'queued' ORDER BY id LIMIT ?1)
		) ORDER BY lane != 'ask', id LIMIT ?1`
	}
	return list[Run](ctx, r, `SELECT `+waitColumns+` FROM runs WHERE id IN (`+pick+`) ORDER BY id`, limit)
}

// Answered returns the asks that were last done or failed, without their answers.
func (r Reader) Answered(ctx context.Context, limit int) ([]api.Run, error) {
	return list[api.Run](ctx, r, `SELECT `+listedColumns+` FROM runs INDEXED BY asks_by_end
		WHERE type = 'ask' AND ended_at IS NOT NULL AND state IN ('done', 'failed') ORDER BY ended_at DESC, id DESC LIMIT ?`, limit)
}

// TasksForUser counts the tasks that have stopped for the user to look at, and returns the latest few.
func (r Reader) TasksForUser(ctx context.Context, limit int) (count int, latest []api.Task, err error) {
	const stopped = ` FROM (SELECT id, title, state, updated_at, position FROM tasks WHERE ` + taskWaits + `
		UNION ALL SELECT t.id, t.title, t.state, t.updated_at, t.position FROM runs r CROSS JOIN jobs j USING (thread) CROSS JOIN tasks t ON t.id = j.task
		WHERE r.state = 'queued' AND r.lane IN (` + allLanes + `) AND ` + heldForUser + `)`
	if count, err = get[int](ctx, r, `SELECT count(*)`+stopped); err != nil || count == 0 {
		return count, nil, err
	}
	latest, err = list[api.Task](ctx, r, `SELECT id, title, state, updated_at`+stopped+` ORDER BY updated_at DESC, position DESC LIMIT ?`, limit)
	return count, latest, err
}

// Folders returns where the user has lately run or asked something, and then where their plans are.
func (r Reader) Folders(ctx context.Context) ([]string, error) {
	return list[string](ctx, r, `
		SELECT dir FROM (
			SELECT * FROM (SELECT id, dir FROM runs ORDER BY id DESC LIMIT 200)
			UNION ALL SELECT * FROM (SELECT id, dir FROM runs INDEXED BY asks_by_end
				WHERE type = 'ask' AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT 100)
			UNION ALL SELECT 0, repo FROM plans
		) GROUP BY dir ORDER BY max(id) DESC`)
}
