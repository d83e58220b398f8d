// Package stack keeps each task's branch on the right base: it takes in hand fixes, restacks, and resolves conflicts.
// Every step may be cut off and repeated.
package stack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/task"
	"eki/backend/taskflow"
	"eki/backend/worktree"
)

// How long to wait for a worktree that a worker is leaving, or another request is using.
const (
	lockPatience = time.Minute
	lockPause    = 10 * time.Millisecond
)

// Branch is a task together with its repository.
type Branch struct {
	task.Task
	Tree *worktree.Tree
	Git  git.Repo // the user's checkout, for objects and refs only
	Did  []string // for the user to read

	flow  *taskflow.Flow
	batch store.TaskBatch
}

// Open is for reading: somebody else may be working in the worktree.
func Open(ctx context.Context, flow *taskflow.Flow, id string) (b *Branch, err error) {
	b = &Branch{flow: flow}
	if b.Task, err = flow.Store.Task(ctx, id); err != nil {
		return nil, err
	}
	b.batch, _ = flow.Store.Batch(ctx, b.Batch) // a draft has none, and then the engine's environment serves
	if b.Tree, err = worktree.TreeOf(flow.Home, b.Task.Task, b.batch.Env.V); err != nil {
		return nil, api.Refuse("%w, or give the task up with `eki discard %s`", err, id)
	}
	b.Git = b.Tree.Shared()
	return b, nil
}

// With gives work a task whose worktree nobody else is using, unless the task is live. A client that leaves does not stop it.
func With(ctx context.Context, flow *taskflow.Flow, id string, work func(context.Context, *Branch) error) (progress api.Progress, err error) {
	ctx = context.WithoutCancel(ctx)
	b, err := Open(ctx, flow, id)
	for deadline := time.Now().Add(lockPatience); err == nil && !b.State.Live(); b, err = Open(ctx, flow, id) {
		lock, lockErr := b.Tree.TryLock()
		if lockErr == nil {
			defer lock.Close()
			b, err = Open(ctx, flow, id)
			break
		}
		if !errors.Is(lockErr, proc.ErrLocked) || time.Now().After(deadline) {
			return progress, api.Refuse("the worktree of %s is in use (%w); try again in a moment", id, lockErr)
		}
		time.Sleep(lockPause)
	}
	if err == nil {
		err = work(ctx, b)
	}
	if err == nil {
		progress.Did = b.Did
		progress.Task, err = flow.View(ctx, id)
	}
	return progress, err
}

// Apply applies an event to the task.
func (b *Branch) Apply(ctx context.Context, event task.Event) error {
	t, err := b.flow.Apply(ctx, b.ID, event)
	if err == nil {
		b.Task = t
	}
	return err
}

// Queue is Apply for an event that leads to a run, which gets the batch's secret variables from env if need be.
func (b *Branch) Queue(ctx context.Context, event task.Event, env []string) error {
	missing, err := b.flow.Offer(b.batch, env)
	if err == nil {
		err = b.Apply(ctx, event)
	}
	if len(missing) > 0 && b.State.Live() {
		b.Say("it runs without %s, which eki does not store and this terminal does not set", strings.Join(missing, ", "))
	}
	return err
}

func (b *Branch) change(ctx context.Context, change task.Change) error {
	return b.Apply(ctx, task.OnBranch{Change: change})
}

// Say adds to Did.
func (b *Branch) Say(format string, args ...any) {
	b.Did = append(b.Did, b.ID+": "+fmt.Sprintf(format, args...))
}

// SkipsSharedCheck reports whether the task has a check of its own in place of its repository's.
func (b *Branch) SkipsSharedCheck() bool { return b.batch.Check != "" && b.batch.Check != b.Check }

// Span is the task's own work.
func (b *Branch) Span() git.Span { return git.Span{Base: b.Base, Head: b.Head} }

func (b *Branch) ref() string { return "refs/heads/" + b.Branch }

// ConflictIn gives the files of an error that is a conflict.
func ConflictIn(err error) ([]string, bool) {
	if conflict, ok := errors.AsType[*git.ConflictError](err); ok {
		return conflict.Files, true
	}
	return nil, false
}
