package store

import (
	"context"

	"eki/backend/api"
)

// BoardTasks lists the plans that are not over and the given number of the latest tasks that are.
// Only a ready task has a result: the start of its summary.
func (r Reader) BoardTasks(ctx context.Context, latest int) (board api.BoardTasks, err error) {
	const over = `state IN ('merged', 'discarded')`
	board.Tasks, err = r.tasksWhere(ctx, `iif(t.state = 'ready', json_object('summary', substr(t.result ->> 'summary', 1, 200)), NULL)`,
		`t.plan IN (SELECT plan FROM tasks WHERE NOT `+over+`)
		OR t.id IN (SELECT id FROM tasks WHERE `+over+` ORDER BY updated_at DESC LIMIT ?)
		OR t.id IN (SELECT parent FROM tasks JOIN edges ON task = id WHERE state = 'blocked')`, latest)
	if err != nil {
		return board, err
	}
	explainBlocked(board.Tasks)
	all, err := get[int](ctx, r, `SELECT count(*) FROM tasks`)
	board.Older = max(all-len(board.Tasks), 0)
	return board, err
}

// tasksWhere lists tasks in plan order, without a check's output. The first text is what to read as the result.
func (r Reader) tasksWhere(ctx context.Context, result, where string, args ...any) ([]api.Task, error) {
	rows, err := list[taskRow](ctx, r, `SELECT `+taskColumns+`, json_remove(t.checked, '$.output') AS checked, `+result+` AS result`+
		taskTables+` WHERE `+where+` ORDER BY p.rowid, t.position, t.id`, args...)
	tasks := make([]api.Task, len(rows))
	for i, row := range rows {
		tasks[i] = row.task()
	}
	return tasks, err
}
