package intake

import (
	"context"
	"fmt"
	"slices"

	"eki/backend/api"
	"eki/backend/task"
	"eki/backend/taskflow"
)

func (r *revision) writeFiles(files *taskFiles) error {
	for _, it := range r.items {
		if it.merged != "" {
			if err := files.replace(it.File, it.onDisk, it.merged); err != nil {
				return err
			}
		}
		if !it.write || it.onDisk == it.planned.Text {
			continue
		}
		if it.onDisk != "" && it.onDisk != it.before.Text {
			kept, err := keepAside(it.File, it.onDisk)
			if err != nil {
				return err
			}
			it.Edited = false
			r.notes = append(r.notes, fmt.Sprintf("your version of %s is kept as %s", it.ID, kept))
		}
		if err := files.replace(it.File, it.onDisk, it.planned.Text); err != nil {
			return err
		}
	}
	return nil
}

func (r *revision) save(ctx context.Context, tx *taskflow.Tx) error {
	if len(r.items)+len(r.dropped) == 0 {
		return nil
	}
	err := tx.SavePlan(ctx, r.plan)
	for i := 0; i < len(r.dropped) && err == nil; i++ {
		err = tx.Apply(ctx, r.dropped[i].ID, task.Discard{LeftPlan: true})
	}
	for i := 0; i < len(r.items) && err == nil; i++ {
		err = r.items[i].save(ctx, tx)
	}
	return err
}

func (it *item) save(ctx context.Context, tx *taskflow.Tx) error {
	described := task.Described{Title: it.Title, Check: it.Check, After: it.After, Reworded: it.reworded}
	if it.was.ID == "" {
		return tx.Add(ctx, it.planned, described)
	}
	if it.planned != it.before {
		if err := tx.SavePlanned(ctx, it.planned); err != nil {
			return err
		}
	}
	if it.Change == api.StaleTask || it.revived {
		if err := tx.Apply(ctx, it.ID, task.Reset{}); err != nil {
			return err
		}
	} else if !it.reworded && it.Title == it.was.Title && it.Check == it.was.Check && slices.Equal(it.After, it.was.After) {
		return nil
	}
	return tx.Apply(ctx, it.ID, described)
}
