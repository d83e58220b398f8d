// Package taskflow is the one writer of tasks: it loads one, applies an event, and stores the result with its effects,
// all in one transaction.
package taskflow

import (
	"context"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
	"eki/backend/task"
)

// Flow writes the tasks of one store.
type Flow struct {
	Home  config.Home
	Store *store.Store

	secrets sync.Map // a batch's id to its []string of secret variables
}

// New also has the store's tasks follow their runs.
func New(home config.Home, db *store.Store) *Flow {
	f := &Flow{Home: home, Store: db}
	db.OnTaskRun = f.follow
	return f
}

// Tx is a transaction in which events can be applied. No blocked task starts before its end,
// when every task and edge is as it will be.
type Tx struct {
	*store.Tx
	flow    *Flow
	blocked []string // tasks that may be free to start
	made    []string // secrets files
	closed  []int64  // batches that may be over
}

// Write commits what change does, durably.
func (f *Flow) Write(ctx context.Context, change func(*Tx) error) error {
	tx := &Tx{flow: f}
	err := f.Store.Write(ctx, func(inner *store.Tx) error { return tx.within(ctx, inner, change) })
	if err != nil {
		for _, file := range tx.made {
			os.Remove(file)
		}
	}
	return err
}

// Apply applies one event in a transaction of its own, and returns the task as it is afterwards.
func (f *Flow) Apply(ctx context.Context, id string, event task.Event) (task.Task, error) {
	if err := f.Write(ctx, func(tx *Tx) error { return tx.Apply(ctx, id, event) }); err != nil {
		return task.Task{}, err
	}
	return f.Store.Task(ctx, id)
}

// ApplyIn applies one event in a transaction that is already open.
func (f *Flow) ApplyIn(ctx context.Context, inner *store.Tx, id string, event task.Event) error {
	return (&Tx{flow: f}).within(ctx, inner, func(tx *Tx) error { return tx.Apply(ctx, id, event) })
}

// View gives one task as users see it.
func (f *Flow) View(ctx context.Context, id string) (api.Task, error) {
	t, err := f.Store.Task(ctx, id)
	var others []task.Task
	if t.State == api.TaskBlocked {
		others, err = f.Store.OpenTasks(ctx)
	}
	return task.Views(append(others, t)...)[len(others)], err
}

func (tx *Tx) within(ctx context.Context, inner *store.Tx, change func(*Tx) error) error {
	tx.Tx = inner
	if err := change(tx); err != nil {
		return err
	}
	for _, id := range tx.blocked {
		parents, err := tx.Parents(ctx, id)
		if err == nil {
			err = tx.Apply(ctx, id, task.Parents(parents))
		}
		if err != nil {
			return err
		}
	}
	return tx.dropSecrets(ctx)
}

// Apply applies an event to a task.
func (tx *Tx) Apply(ctx context.Context, id string, event task.Event) error {
	was, err := tx.Task(ctx, id)
	if err != nil {
		return err
	}
	return tx.applyTo(ctx, was, event)
}

func (tx *Tx) applyTo(ctx context.Context, was task.Task, event task.Event) error {
	t, effects, err := task.Apply(was, event)
	if err != nil || effects == (task.Effects{}) && reflect.DeepEqual(t, was) {
		return err
	}
	if err := tx.feedRun(ctx, &t, effects); err != nil {
		return err
	}
	// Neither a look at it nor a change further up is news of the task itself.
	if t.Reason != was.Reason || !reflect.DeepEqual(t.Task, was.Task) {
		t.UpdatedAt = time.Now()
	}
	if err := tx.SaveTask(ctx, t); err != nil {
		return err
	}
	if !slices.Equal(t.After, was.After) {
		if err := tx.SaveParents(ctx, t.ID, t.After); err != nil {
			return err
		}
	}
	if effects.Correction != nil {
		if err := tx.AddCorrection(ctx, *effects.Correction); err != nil {
			return err
		}
	}
	if effects.Stop {
		if err := tx.stop(ctx, was.Run); err != nil {
			return err
		}
	}
	return tx.tellOthers(ctx, was, t, effects.Outdate)
}

// tellOthers passes a change on to the tasks that come after.
func (tx *Tx) tellOthers(ctx context.Context, was, t task.Task, outdate task.Reason) (err error) {
	var ids []string
	switch {
	case t.State == api.TaskBlocked:
		ids = []string{t.ID}
	case t.CanBeBuiltOn() && !was.CanBeBuiltOn():
		ids, err = tx.BlockedChildren(ctx, t.ID)
	}
	if tx.blocked = append(tx.blocked, ids...); err != nil || outdate.Kind == "" {
		return err
	}
	ids, err = tx.BuiltOn(ctx, t.ID)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = tx.Apply(ctx, ids[i], task.Outdated(outdate))
	}
	return err
}

// AddAlone stores a plan whose only task is a new draft.
func (tx *Tx) AddAlone(ctx context.Context, plan store.Plan, id string, described task.Described) error {
	if err := tx.SavePlan(ctx, plan); err != nil {
		return err
	}
	return tx.Add(ctx, store.Planned{ID: id, Plan: plan.ID}, described)
}

// Add stores a new draft, without reading it back.
func (tx *Tx) Add(ctx context.Context, planned store.Planned, described task.Described) error {
	if err := tx.SavePlanned(ctx, planned); err != nil {
		return err
	}
	return tx.applyTo(ctx, task.New(planned.ID), described)
}
