package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"eki/backend/api"
	"eki/backend/store"
)

// Subscription wakes its holder after a change. Wake-ups merge, so the holder reads what is new from the store.
type Subscription struct {
	C <-chan struct{}
	// Everything asks also for what happens to other runs, and to the queue.
	Everything atomic.Bool

	run    api.RunID
	signal chan struct{}
}

type changes struct {
	mu          sync.Mutex
	subscribers map[*Subscription]bool
}

// Subscribe follows one run, or everything if run is zero, until ctx ends.
func (e *Engine) Subscribe(ctx context.Context, run api.RunID) *Subscription {
	signal := make(chan struct{}, 1)
	sub := &Subscription{C: signal, signal: signal, run: run}
	sub.Everything.Store(run == 0)
	c := &e.changes
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.subscribers == nil {
		c.subscribers = map[*Subscription]bool{}
	}
	c.subscribers[sub] = true
	context.AfterFunc(ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.subscribers, sub)
	})
	return sub
}

func (c *changes) publish(change store.Change) {
	c.wake(func(sub *Subscription) bool {
		return sub.run != 0 && sub.run == change.Run || !change.Minor && sub.Everything.Load()
	})
}

func (c *changes) publishAll() { c.wake(func(*Subscription) bool { return true }) }

func (c *changes) wake(cares func(*Subscription) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for sub := range c.subscribers {
		if cares(sub) {
			select {
			case sub.signal <- struct{}{}:
			default:
			}
		}
	}
}

// Await calls done now and after each change to the run, or to anything if run is zero, until it reports true.
func (e *Engine) Await(ctx context.Context, run api.RunID, done func() (bool, error)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sub := e.Subscribe(ctx, run)
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-sub.C:
		}
	}
}
