// Package review is what happens to a task between its agent's last turn and its merge: hand fixes,
// restacking, conflicts, the user's verdict and clearing up. It publishes nothing.
package review

import (
	"context"
	"errors"
	"fmt"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/worktree"
)

// How long to wait for a worktree that a worker is leaving, or another request is using.
const (
	lockPatience = time.Minute
	lockPause    = 10 * time.Millisecond
)

// Desk does the work. Every method may be cut off and called again.
type Desk struct {
	Store *store.Store
	Home  config.Home
}

// item is one task on the desk.
type item struct {
	Desk
	task   api.Task
	review store.Review
	tree   *worktree.Tree
	repo   git.Repo // the user's checkout, for objects and refs only
	did    []string
}

// recall reads what the store has of a task, which needs no repository.
func (d Desk) recall(ctx context.Context, id string) (*item, error) {
	t, err := d.Store.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	reviews, err := d.Store.Reviews(ctx, id)
	return &item{Desk: d, task: t, review: reviews[id]}, err
}

func (d Desk) load(ctx context.Context, id string) (*item, error) {
	it, err := d.recall(ctx, id)
	if err != nil {
		return nil, err
	}
	batch, _ := d.Store.BatchOf(ctx, id) // a draft has none, and then the engine's environment serves
	if it.tree, err = worktree.TreeOf(d.Home, it.task, batch.Env.V); err != nil {
		return nil, api.Refuse("%v, or give the task up with `eki discard %s`", err, id)
	}
	it.repo = it.tree.Shared()
	return it, nil
}

// with gives work a task whose worktree nobody else is using, unless the task is live.
func (d Desk) with(ctx context.Context, id string, work func(*item) error) (*item, error) {
	ctx = context.WithoutCancel(ctx)
	it, err := d.load(ctx, id)
	for deadline := time.Now().Add(lockPatience); err == nil && !it.task.State.Live(); it, err = d.load(ctx, id) {
		lock, lockErr := it.tree.TryLock()
		if lockErr == nil {
			defer lock.Close()
			it, err = d.load(ctx, id)
			break
		}
		if !errors.Is(lockErr, proc.ErrLocked) || time.Now().After(deadline) {
			return nil, api.Refuse("the worktree of %s is in use (%v); try again in a moment", id, lockErr)
		}
		time.Sleep(lockPause)
	}
	if err != nil {
		return nil, err
	}
	return it, work(it)
}

// save stores it.review, and whatever change does to the task, unless the task has moved on meanwhile.
func (it *item) save(ctx context.Context, change func(*api.Task), also ...func(*store.Tx) error) error {
	err := it.Store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ChangeTask(ctx, it.task.ID, func(t *api.Task) error {
			if t.State.Live() && !it.task.State.Live() {
				return api.Refuse("%s has just been queued; `eki show %[1]s` says why", t.ID)
			}
			change(t)
			return nil
		})
		for _, more := range also {
			if err == nil {
				err = more(tx)
			}
		}
		if err != nil {
			return err
		}
		return tx.SaveReview(ctx, it.task.ID, it.review)
	})
	if err == nil {
		it.task, err = it.Store.Task(ctx, it.task.ID)
	}
	return err
}

func unchanged(*api.Task) {}

func (it *item) queue(ctx context.Context, work store.Work) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		_, err := tx.QueueTask(ctx, it.task.ID, work)
		return err
	}
}

func (it *item) markDescendants(ctx context.Context, happened string) func(*store.Tx) error {
	return func(tx *store.Tx) error { return tx.MarkStale(ctx, it.task.ID, it.task.ID+" "+happened) }
}

func (it *item) say(format string, args ...any) {
	it.did = append(it.did, it.task.ID+": "+fmt.Sprintf(format, args...))
}

func (it *item) progress() api.Progress { return api.Progress{Task: it.task, Did: it.did} }

func (it *item) work() git.Span { return git.Span{Base: it.task.Base, Head: it.task.Head} }

func (it *item) branch() string { return "refs/heads/" + it.task.Branch }

// started reports whether the task's base and head belong to its present version.
func started(t api.Task) bool { return t.Head != "" && t.Attempts > 0 }

// resting reports whether the task has work that neither an agent nor the past has a claim on.
func resting(t api.Task) bool {
	return started(t) && (whole(t) || t.State == api.TaskFailed)
}

// whole reports whether the agent got as far as handing its work in, and the work is still open.
func whole(t api.Task) bool {
	return t.State.Finished() && t.State != api.TaskMerged || t.State == api.TaskConflict ||
		t.State == api.TaskFailed && t.Verdict() == "failed"
}

// standing is the state of a task that nothing is wrong with.
func (it *item) standing(t *api.Task) api.TaskState {
	switch {
	case t.Accepted != t.Head || it.review.SentBack:
		return api.TaskReady
	case it.review.Publication.Pushed == t.Head:
		return api.TaskPromoted
	}
	return api.TaskAccepted
}

func conflictIn(err error) ([]string, bool) {
	if conflict, ok := errors.AsType[*git.ConflictError](err); ok {
		return conflict.Files, true
	}
	return nil, false
}

func refuseState(t api.Task, verb string) error {
	return api.Refuse("%s is %s, so there is nothing to %s; `eki show %[1]s` says what can be done", t.ID, t.State, verb)
}

func (d Desk) act(ctx context.Context, id string, work func(*item) error) (api.Progress, error) {
	it, err := d.with(ctx, id, work)
	if err != nil {
		return api.Progress{}, err
	}
	return it.progress(), nil
}
