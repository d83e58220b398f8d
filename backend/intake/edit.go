package intake

import (
	"context"
	"maps"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/plan"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// TaskFile gives the path of a task's task.md, writing it again from the plan if it is lost.
func (in Intake) TaskFile(ctx context.Context, id string) (string, error) {
	t, err := in.Store.Task(ctx, id)
	if err != nil {
		return "", err
	}
	_, err = in.textOf(ctx, in.Store.Reader, t)
	return in.Home.TaskFile(t.ID), err
}

func (in Intake) textOf(ctx context.Context, db store.Reader, t task.Task) (string, error) {
	path := in.Home.TaskFile(t.ID)
	text, err := readTaskFile(path)
	if text != "" || err != nil {
		return text, err
	}
	planned, err := db.Planned(ctx, t.Plan)
	if err != nil {
		return "", err
	}
	if text = planned[slices.IndexFunc(planned, func(p store.Planned) bool { return p.ID == t.ID })].Text; text == "" {
		text = plan.Brief{Title: t.Title, After: t.After, Check: t.Check}.Render()
	}
	return text, new(taskFiles).replace(path, "", text)
}

// Reread takes the title, parents and check of each task from its task.md, which is the truth for them.
func (in Intake) Reread(ctx context.Context, ids ...string) error {
	return in.Write(ctx, func(tx *taskflow.Tx) error {
		all, err := tx.OpenTasks(ctx, ids...)
		tasks := byID(all)
		for i := 0; i < len(ids) && err == nil; i++ {
			if t, known := tasks[ids[i]]; known {
				tasks[t.ID], err = in.describe(ctx, tx, t)
			} else {
				err = task.Unknown(ids[i])
			}
		}
		if err == nil {
			_, err = sortTasks(ctx, tx.Reader, in.Home, tasks)
		}
		return err
	})
}

func (in Intake) describe(ctx context.Context, tx *taskflow.Tx, t task.Task) (task.Task, error) {
	text, err := in.textOf(ctx, tx.Reader, t)
	if err != nil {
		return t, err
	}
	fields, err := parseTaskFile(in.Home.TaskFile(t.ID), text)
	if err != nil || fields.Title == t.Title && fields.Check == t.Check && slices.Equal(fields.After, t.After) {
		return t, err
	}
	t.After = fields.After
	return t, tx.Apply(ctx, t.ID, task.Described{Title: fields.Title, Check: fields.Check, After: fields.After})
}

// addAncestors reads those that are missing, as one that is merged may be.
func addAncestors(ctx context.Context, db store.Reader, tasks map[string]task.Task) error {
	var missing []string
	for _, t := range tasks {
		for _, parent := range t.After {
			if _, known := tasks[parent]; !known {
				missing = append(missing, parent)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	more, err := db.OpenTasks(ctx, missing...)
	for _, t := range more {
		if _, known := tasks[t.ID]; !known {
			tasks[t.ID] = t
		}
	}
	return err
}

// sortTasks puts parents first. A plan's own graph is sound, so what it refuses comes from an edited task.md.
func sortTasks(ctx context.Context, db store.Reader, home config.Home, tasks map[string]task.Task) ([]string, error) {
	if err := addAncestors(ctx, db, tasks); err != nil {
		return nil, err
	}
	ids := slices.Sorted(maps.Keys(tasks))
	parents := make([][]int, len(ids))
	for i, id := range ids {
		for _, parent := range tasks[id].After {
			at, known := slices.BinarySearch(ids, parent)
			if !known || tasks[parent].Repo != tasks[id].Repo {
				return nil, api.Refuse("%s: after: names %q, which is no task of this repository; use an id from `eki tasks` (`eki edit %s`)", home.TaskFile(id), parent, id)
			}
			parents[i] = append(parents[i], at)
		}
	}
	order, cycle := plan.Order(len(ids), func(i int) []int { return parents[i] })
	named := func(places []int) (names []string) {
		for _, at := range places {
			names = append(names, ids[at])
		}
		return names
	}
	if cycle != nil {
		return nil, api.Refuse("these tasks would wait for each other in a cycle: %s after %s; take one out of an after: line with `eki edit`",
			strings.Join(named(cycle), " after "), ids[cycle[0]])
	}
	return named(order), nil
}
