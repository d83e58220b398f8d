package store

import (
	"context"

	"eki/backend/api"
)

// Each of these has an index, which SQLite uses only for the very same words.
const (
	taskIsOpen = `state NOT IN ('merged', 'discarded')`
	taskIsOver = `state IN ('merged', 'discarded')`
	taskWaits  = `state IN ('ready', 'question', 'failed', 'conflict')`
)

// Tasks lists every task, plan by plan in plan order, without a check's output or the body of a result.
func (r Reader) Tasks(ctx context.Context) ([]api.Task, error) {
	return r.tasksAmong(ctx, `SELECT id FROM tasks`)
}

// OpenTasks is Tasks for those that are neither merged nor discarded, the given ones, and their ancestors.
func (r Reader) OpenTasks(ctx context.Context, also ...string) ([]api.Task, error) {
	return r.tasksAmong(ctx, `WITH RECURSIVE open(id) AS (
		SELECT id FROM tasks WHERE `+taskIsOpen+` UNION SELECT value FROM json_each(?)
		UNION SELECT parent FROM edges JOIN open ON task = open.id) SELECT id FROM open`, JSON[[]string]{also})
}

// RecentTasks is Tasks for the plans that are not over, and the given number of the latest tasks that are.
func (r Reader) RecentTasks(ctx context.Context, latest int) (recent api.RecentTasks, err error) {
	recent.Tasks, err = r.tasksAmong(ctx, `SELECT id FROM tasks WHERE plan IN (SELECT plan FROM tasks WHERE `+taskIsOpen+`)
		UNION ALL SELECT * FROM (SELECT id FROM tasks WHERE `+taskIsOver+` ORDER BY updated_at DESC LIMIT ?)
		UNION ALL SELECT parent FROM tasks CROSS JOIN edges ON task = id WHERE `+taskIsOpen+` AND state = 'blocked'`, latest)
	if err != nil {
		return recent, err
	}
	all, err := get[int](ctx, r, `SELECT count(*) FROM tasks`)
	recent.Older = max(all-len(recent.Tasks), 0)
	return recent, err
}

func (r Reader) tasksAmong(ctx context.Context, ids string, args ...any) ([]api.Task, error) {
	rows, err := list[taskRow](ctx, r, `SELECT `+taskColumns+`, json_remove(t.checked, '$.output') AS checked,
		json_remove(t.result, '$.spec', '$.decisions', '$.rejected') AS result`+
		taskTables+` WHERE t.id IN (`+ids+`) ORDER BY p.rowid, t.position, t.id`, args...)
	tasks := make([]api.Task, len(rows))
	for i, row := range rows {
		tasks[i] = row.task()
	}
	explainBlocked(tasks)
	return tasks, err
}

// WaitingTask is enough of a task to tell whether it has changed.
type WaitingTask struct {
	ID    string `json:"id"`
	Facts string `json:"facts"`
}

// WaitingTasks lists the tasks that wait for the user's verdict or help.
func (r Reader) WaitingTasks(ctx context.Context) ([]WaitingTask, error) {
	return list[WaitingTask](ctx, r, `SELECT id, concat_ws(' ', updated_at, state, base, head, stale, title) AS facts
		FROM tasks WHERE `+taskWaits+` ORDER BY +rowid`)
}
