package store

import (
	"context"
	"database/sql"
	"errors"

	"eki/backend/api"
	"eki/backend/task"
)

// taskRow is a task with the columns that are stored as JSON.
type taskRow struct {
	task.Task
	AfterJSON     JSON[[]string]         `json:"after"`
	ConflictsJSON JSON[[]string]         `json:"conflicts"`
	WarningsJSON  JSON[[]string]         `json:"warnings"`
	CheckedJSON   JSON[*api.CheckResult] `json:"checked"`
	ResultJSON    JSON[*api.TaskResult]  `json:"result"`
	ReasonJSON    JSON[task.Reason]      `json:"reason"`
	StaleJSON     JSON[task.Reason]      `json:"stale"`
	ReviewJSON    JSON[task.Review]      `json:"review"`
	WorkJSON      JSON[task.Work]        `json:"work"`
	WaitJSON      JSON[api.Wait]         `json:"wait"`
	RunsJSON      JSON[[]api.RunID]      `json:"runs"`
}

const (
	taskColumns = `t.id, t.plan, t.title, p.repo, t.state, t.reason, t.stale, t.conflicts, t.branch, t.worktree, t.onto, t.origin,
		t.base, t.head, t.accepted, t.pull_request, t.check_command AS "check", t.warnings, t.run, t.attempts, t.updated_at,
		t.review, t.batch, t.since, p.path GLOB '` + OneOffPath + `*' AS one_off,
		coalesce(r.provider, '') AS provider, r.wait, coalesce(` + heldForUser + `, false) AS held,
		(SELECT json_group_array(parent ORDER BY position, parent) FROM edges WHERE task = t.id) AS "after",
		(SELECT total(usd) FROM jobs JOIN runs USING (thread) WHERE type = 'task' AND task = t.id) AS usd`
	heldForUser = `r.not_before = 0x7fffffffffffffff AND r.wait ->> 'kind' != '` + string(api.BaseWait) + `'`
	taskTables  = ` FROM tasks t CROSS JOIN plans p ON p.id = t.plan LEFT JOIN runs r ON r.id = t.run`

	// Each of these has an index, which SQLite uses only for the very same words.
	taskIsOpen = `state NOT IN ('merged', 'discarded')`
	taskIsOver = `state IN ('merged', 'discarded')`
	taskWaits  = `(state IN ('ready', 'question', 'failed', 'conflict') OR state = 'promoted' AND reason IS NOT NULL)`
)

func (row taskRow) task() task.Task {
	t := row.Task
	t.After, t.Conflicts, t.Warnings, t.Runs = row.AfterJSON.V, row.ConflictsJSON.V, row.WarningsJSON.V, row.RunsJSON.V
	t.Checked, t.Result, t.Review, t.Work = row.CheckedJSON.V, row.ResultJSON.V, row.ReviewJSON.V, row.WorkJSON.V
	t.Reason, t.Stale, t.Wait = row.ReasonJSON.V, row.StaleJSON.V, row.WaitJSON.V
	return t
}

// Task returns one task in full.
func (r Reader) Task(ctx context.Context, id string) (task.Task, error) {
	row, err := get[taskRow](ctx, r, `SELECT `+taskColumns+`, t.checked, t.result,
		(SELECT work FROM jobs WHERE task = t.id ORDER BY thread DESC LIMIT 1) AS work,
		(SELECT json_group_array(CAST(id AS TEXT) ORDER BY id) FROM jobs JOIN runs USING (thread) WHERE type = 'task' AND task = t.id) AS runs`+
		taskTables+` WHERE t.id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = task.Unknown(id)
	}
	return row.task(), err
}

// Tasks lists every task, plan by plan in plan order, without its runs and work, a check's output or the body of a result.
func (r Reader) Tasks(ctx context.Context) ([]task.Task, error) {
	return r.tasksAmong(ctx, `SELECT id FROM tasks`)
}

// TasksIn is Tasks for one repository.
func (r Reader) TasksIn(ctx context.Context, repo string) ([]task.Task, error) {
	return r.tasksAmong(ctx, `SELECT t.id FROM plans p JOIN tasks t ON plan = p.id WHERE repo = ?`, repo)
}

// OpenTasks is Tasks for those that are neither merged nor discarded, the given ones, and their ancestors.
func (r Reader) OpenTasks(ctx context.Context, also ...string) ([]task.Task, error) {
	return r.tasksAmong(ctx, `WITH RECURSIVE open(id) AS (
		SELECT id FROM tasks WHERE `+taskIsOpen+` UNION SELECT value FROM json_each(?)
		UNION SELECT parent FROM edges JOIN open ON task = open.id) SELECT id FROM open`, JSON[[]string]{also})
}

// RecentTasks is Tasks for the plans that are not over, and the given number of the latest tasks that are. It counts the rest.
func (r Reader) RecentTasks(ctx context.Context, latest int) (tasks []task.Task, older int, err error) {
	tasks, err = r.tasksAmong(ctx, `SELECT id FROM tasks WHERE plan IN (SELECT plan FROM tasks WHERE `+taskIsOpen+`)
		UNION ALL SELECT * FROM (SELECT id FROM tasks WHERE `+taskIsOver+` ORDER BY updated_at DESC LIMIT ?)
		UNION ALL SELECT parent FROM tasks CROSS JOIN edges ON task = id WHERE `+taskIsOpen+` AND state = 'blocked'`, latest)
	if err != nil {
		return nil, 0, err
	}
	all, err := get[int](ctx, r, `SELECT count(*) FROM tasks`)
	return tasks, max(all-len(tasks), 0), err
}

func (r Reader) tasksAmong(ctx context.Context, ids string, args ...any) ([]task.Task, error) {
	return r.tasks(ctx, `SELECT `+taskColumns+`, json_remove(t.checked, '$.output') AS checked,
		json_remove(t.result, '$.spec', '$.decisions', '$.rejected') AS result`+
		taskTables+` WHERE t.id IN (`+ids+`) ORDER BY p.rowid, t.position, t.id`, args...)
}

// Parents gives only the state and staleness of a task's parents.
func (r Reader) Parents(ctx context.Context, id string) ([]task.Task, error) {
	return r.tasks(ctx, `SELECT state, stale FROM edges JOIN tasks ON id = parent WHERE task = ?`, id)
}

func (r Reader) tasks(ctx context.Context, query string, args ...any) ([]task.Task, error) {
	rows, err := list[taskRow](ctx, r, query, args...)
	tasks := make([]task.Task, len(rows))
	for i, row := range rows {
		tasks[i] = row.task()
	}
	return tasks, err
}

// BlockedChildren names them in plan order.
func (r Reader) BlockedChildren(ctx context.Context, id string) ([]string, error) {
	return list[string](ctx, r, `SELECT id FROM edges JOIN tasks t ON id = task WHERE parent = ? AND +state = 'blocked' ORDER BY t.position`, id)
}

// BuiltOn names the descendants of a task that have a base.
func (r Reader) BuiltOn(ctx context.Context, id string) ([]string, error) {
	return list[string](ctx, r, `WITH RECURSIVE below(id) AS (
			SELECT task FROM edges WHERE parent = ? UNION SELECT task FROM edges JOIN below ON parent = below.id)
		SELECT id FROM tasks WHERE id IN below AND base != ''`, id)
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

// MovedByEki reports whether a branch is another task's, which is at work or has commit as its head.
func (r Reader) MovedByEki(ctx context.Context, repo, branch, commit string) bool {
	moved, _ := get[bool](ctx, r, `SELECT EXISTS (SELECT 1 FROM tasks t JOIN plans p ON p.id = plan
		WHERE repo = ? AND branch = ? AND (head = ? OR state IN ('queued', 'running')))`, repo, branch, commit)
	return moved
}

// WrittenByAgent reports whether a commit is the head of a task that the user has not accepted. In doubt it is.
func (r Reader) WrittenByAgent(ctx context.Context, commit string) bool {
	users, _ := get[bool](ctx, r, `SELECT NOT EXISTS (SELECT 1 FROM tasks WHERE head = ?1 AND base != ?1 AND accepted != ?1)`, commit)
	return !users
}
