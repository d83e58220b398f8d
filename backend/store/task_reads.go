package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
)

// taskRow is a task with the columns that are stored as JSON, or come from its run.
type taskRow struct {
	api.Task
	AfterJSON     JSON[[]string]         `json:"after"`
	ConflictsJSON JSON[[]string]         `json:"conflicts"`
	WarningsJSON  JSON[[]string]         `json:"warnings"`
	CheckedJSON   JSON[*api.CheckResult] `json:"checked"`
	ResultJSON    JSON[*api.TaskResult]  `json:"result"`
	Wait          JSON[api.Wait]         `json:"wait"`
	NotBefore     int64                  `json:"not_before"`
}

const (
	taskColumns = `t.id, t.plan, t.title, p.repo, t.state, t.reason, t.stale, t.conflicts, t.branch, t.worktree, t.onto, t.origin,
		t.base, t.head, t.accepted, t.pull_request, t.check_command AS "check", t.warnings, t.run, t.attempts, t.updated_at,
		coalesce(r.provider, '') AS provider, r.wait, coalesce(r.not_before, 0) AS not_before,
		(SELECT json_group_array(parent ORDER BY position, parent) FROM edges WHERE task = t.id) AS "after",
		(SELECT total(usd) FROM jobs JOIN runs USING (thread) WHERE type = 'task' AND task = t.id) AS usd`
	taskTables = ` FROM tasks t CROSS JOIN plans p ON p.id = t.plan LEFT JOIN runs r ON r.id = t.run`
)

func (row taskRow) task() api.Task {
	t := row.Task
	t.After, t.Conflicts, t.Warnings = row.AfterJSON.V, row.ConflictsJSON.V, row.WarningsJSON.V
	t.Checked, t.Result = row.CheckedJSON.V, row.ResultJSON.V
	switch t.State {
	case api.TaskQueued, api.TaskRunning, api.TaskBlocked:
		t.WaitingOn, t.Reason = api.OnAI, row.Wait.V.Sentence(t.Run)
		if row.NotBefore == held {
			t.WaitingOn = api.OnMe
		}
	case api.TaskPromoted, api.TaskMerged, api.TaskDiscarded:
		t.WaitingOn = api.OnNobody
	default:
		t.WaitingOn = api.OnMe
	}
	return t
}

// Task returns one task in full.
func (r Reader) Task(ctx context.Context, id string) (api.Task, error) {
	t, err := r.task(ctx, id)
	if err == nil {
		t.Runs, err = list[api.RunID](ctx, r, `SELECT id FROM jobs JOIN runs USING (thread) WHERE type = 'task' AND task = ? ORDER BY id`, id)
	}
	if err != nil || t.State != api.TaskBlocked {
		return t, err
	}
	all, err := r.OpenTasks(ctx)
	if i := slices.IndexFunc(all, func(other api.Task) bool { return other.ID == id }); i >= 0 {
		t.WaitingOn, t.Reason = all[i].WaitingOn, all[i].Reason
	}
	return t, err
}

func (r Reader) task(ctx context.Context, id string) (api.Task, error) {
	row, err := get[taskRow](ctx, r, `SELECT `+taskColumns+`, t.checked, t.result`+taskTables+` WHERE t.id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		return api.Task{}, api.NotFound("there is no task %q; `eki tasks` lists them", id)
	}
	return row.task(), err
}

// PlanContext is what every task of a plan is told besides its own task.md.
func (r Reader) PlanContext(ctx context.Context, plan string) (string, error) {
	return get[string](ctx, r, `SELECT context FROM plans WHERE id = ?`, plan)
}

// explainBlocked says what each blocked task waits for. It waits on the user if any parent does.
func explainBlocked(tasks []api.Task) {
	byID := make(map[string]*api.Task, len(tasks))
	for i := range tasks {
		byID[tasks[i].ID] = &tasks[i]
	}
	behind := map[string]string{} // of a blocked task: the one further up that needs the user
	var explain func(*api.Task)
	explain = func(t *api.Task) {
		if t.State != api.TaskBlocked || t.Reason != "" {
			return
		}
		t.Reason = "waits for "
		var parents []string
		for _, id := range t.After {
			parent := byID[id]
			if parent == nil || parent.State.Finished() && parent.Stale == "" {
				continue
			}
			explain(parent)
			if parent.WaitingOn != api.OnAI {
				t.WaitingOn, behind[t.ID] = api.OnMe, cmp.Or(behind[id], id)
			}
			parents = append(parents, describeParent(*parent, t.ID, behind[id]))
		}
		t.Reason += strings.Join(parents, ", ")
	}
	for i := range tasks {
		explain(&tasks[i])
	}
}

func describeParent(parent api.Task, child, behind string) string {
	switch {
	case behind != "":
		return fmt.Sprintf("%[1]s (behind %[2]s: `eki show %[2]s`)", parent.ID, behind)
	case parent.State == api.TaskDiscarded:
		return fmt.Sprintf("%[1]s (discarded: `eki restore %[1]s`, or drop it from after: with `eki edit %[2]s`)", parent.ID, child)
	case parent.State.Finished():
		return fmt.Sprintf("%[1]s (stale: `eki review %[1]s`)", parent.ID)
	case parent.WaitingOn == api.OnMe:
		return fmt.Sprintf("%[1]s (%[2]s: `eki show %[1]s`)", parent.ID, parent.State)
	}
	return parent.ID
}
