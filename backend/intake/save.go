package intake

import (
	"context"
	"fmt"
	"slices"

	"eki/backend/api"
	"eki/backend/store"
)

func (r *revision) writeFiles(files *taskFiles) error {
	for _, it := range r.items {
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

// save stores the revision. Nothing is queued until every task and edge is as it will be.
func (r *revision) save(ctx context.Context, tx *store.Tx) error {
	if len(r.items)+len(r.dropped) == 0 {
		return nil
	}
	if err := tx.SavePlan(ctx, r.plan); err != nil {
		return err
	}
	for _, t := range r.dropped {
		if err := discard(ctx, tx, t); err != nil {
			return err
		}
	}
	for _, it := range r.items {
		if err := it.save(ctx, tx); err != nil {
			return err
		}
	}
	for _, it := range r.items {
		if it.reworded || !slices.Equal(it.was.After, it.After) {
			if err := waitAgain(ctx, tx, it.was); err != nil {
				return err
			}
		}
	}
	return tx.QueueFree(ctx, r.plan.ID)
}

func discard(ctx context.Context, tx *store.Tx, dropped api.PlannedTask) error {
	reviews, err := tx.Reviews(ctx, dropped.ID)
	if err != nil {
		return err
	}
	review := reviews[dropped.ID]
	_, err = tx.ChangeTask(ctx, dropped.ID, func(t *api.Task) error {
		review.Was, review.WasReason = t.State, t.Reason
		t.State, t.Reason = api.TaskDiscarded, fmt.Sprintf("%s; `eki restore %s` brings it back", leftThePlan, t.ID)
		return nil
	})
	if err != nil {
		return err
	}
	return tx.SaveReview(ctx, dropped.ID, review)
}

func (it *item) save(ctx context.Context, tx *store.Tx) error {
	if it.planned != it.before {
		if err := tx.SavePlanned(ctx, it.planned); err != nil {
			return err
		}
	}
	reset := it.Change == api.StaleTask || it.revived
	if reset {
		if err := tx.ResetTask(ctx, it.ID); err != nil {
			return err
		}
	}
	if !reset && it.Title == it.was.Title && it.Check == it.was.Check && slices.Equal(it.After, it.was.After) {
		return nil
	}
	return tx.Describe(ctx, it.ID, it.Title, it.Check, it.After)
}

// waitAgain takes a task that has not started out of the queue, until the parents it has now are finished.
func waitAgain(ctx context.Context, tx *store.Tx, was api.Task) error {
	if was.State != api.TaskQueued || hasWork(was) {
		return nil
	}
	_, err := tx.ChangeTask(ctx, was.ID, func(t *api.Task) error {
		t.State = api.TaskBlocked
		return nil
	})
	return err
}
