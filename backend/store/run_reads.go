package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"eki/backend/api"
)

// Run returns one run.
func (r Reader) Run(ctx context.Context, id api.RunID) (Run, error) {
	run, err := get[Run](ctx, r, `SELECT * FROM runs WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		return run, api.NoRun(id)
	}
	return run, err
}

// Latest returns a run or, if it was handed off, the run that has its request now.
func (r Reader) Latest(ctx context.Context, id api.RunID) (Run, error) {
	run, err := r.Run(ctx, id)
	if err == nil && run.State == api.HandedOff {
		return r.Latest(ctx, run.Next)
	}
	return run, err
}

// RunWithToken returns the run that a submission has already made, or zero.
func (r Reader) RunWithToken(ctx context.Context, token string) (api.RunID, error) {
	return get[api.RunID](ctx, r, `SELECT coalesce(max(id), 0) FROM runs WHERE token = ?`, token)
}

// Runs lists runs, newest first. Only the api.Run and what explains a wait are filled in.
func (r Reader) Runs(ctx context.Context, filter api.RunFilter) ([]Run, error) {
	query := `SELECT ` + waitColumns
	if filter.Answers {
		query += `, answer`
	}
	query += ` FROM runs WHERE ?1 IN ('', type)`
	const newest = ` ORDER BY id DESC LIMIT ?2`
	limit := cmp.Or(filter.Limit, -1)
	if len(filter.States) == 0 {
		return list[Run](ctx, r, query+newest, filter.Type, limit)
	}
	// A query for each state, since only then does SQLite use that state's partial index.
	runs := []Run{}
	for _, state := range filter.States {
		some, err := list[Run](ctx, r, query+` AND state = ?3`+newest, filter.Type, limit, state)
		if err != nil {
			return nil, err
		}
		runs = append(runs, some...)
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(b.ID, a.ID) })
	return runs[:min(len(runs), cmp.Or(filter.Limit, len(runs)))], nil
}

// Lines lists the newest runs, or all of them if limit is 0, as api.Listing has them.
func (r Reader) Lines(ctx context.Context, limit int) (string, error) {
	return get[string](ctx, r, `SELECT coalesce(group_concat(line, char(10)) || char(10), '') FROM (
		SELECT concat_ws(char(9), id, state, created_at, ifnull(started_at, 0), ifnull(ended_at, 0), provider, replace(title, char(10), ' ')) AS line
		FROM runs ORDER BY id DESC LIMIT ?)`, cmp.Or(limit, -1))
}

// Thread returns the asks of a conversation, oldest first.
func (r Reader) Thread(ctx context.Context, thread api.RunID) ([]Run, error) {
	return list[Run](ctx, r, `SELECT * FROM runs WHERE type = 'ask' AND thread = ? ORDER BY place, id`, thread)
}

// LastThread returns the conversation that was last added to in dir, or zero.
func (r Reader) LastThread(ctx context.Context, dir string) (api.RunID, error) {
	return get[api.RunID](ctx, r, `SELECT coalesce((SELECT thread FROM runs WHERE type = 'ask' AND dir = ? ORDER BY id DESC LIMIT 1), 0)`, dir)
}

// Unsuccessful returns the runs that are held, or that have ended badly since the given time.
func (r Reader) Unsuccessful(ctx context.Context, since time.Time) ([]Run, error) {
	return list[Run](ctx, r, `
		SELECT `+waitColumns+` FROM runs WHERE state IN ('failed', 'cancelled', 'interrupted') AND ended_at >= ?
			AND (type != 'task' OR id IN (SELECT run FROM tasks WHERE state != 'blocked'))
		UNION ALL
		SELECT `+waitColumns+` FROM runs WHERE state = 'queued' AND lane IN (`+allLanes+`) AND not_before = ?`, since, int64(held))
}

// AgentRunsEnded returns the last attempt of each ask and task run that had ended by the given time.
func (r Reader) AgentRunsEnded(ctx context.Context, by time.Time) ([]Attempt, error) {
	return list[Attempt](ctx, r, `SELECT id AS run, attempt AS number FROM runs WHERE type = 'ask' AND ended_at <= ?1
		UNION ALL SELECT id, attempt FROM runs WHERE type = 'task' AND ended_at <= ?1`, by)
}

// SecretsInUse returns the names of the secrets files that unfinished runs need.
func (r Reader) SecretsInUse(ctx context.Context) ([]string, error) {
	return list[string](ctx, r, `
		SELECT secrets FROM runs WHERE state = 'queued' AND secrets != ''
		UNION ALL
		SELECT secrets FROM runs WHERE state = 'running' AND secrets != ''
		UNION ALL
		SELECT secrets FROM batches WHERE secrets != ''`)
}

// Answerer returns the provider that last answered in a conversation, or "".
func (r Reader) Answerer(ctx context.Context, thread api.RunID) (string, error) {
	return get[string](ctx, r, `SELECT coalesce((SELECT provider FROM runs
		WHERE type = 'ask' AND thread = ? AND state = 'done' ORDER BY place DESC LIMIT 1), '')`, thread)
}
