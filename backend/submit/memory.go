package submit

import (
	"context"
	"sync"

	"eki/backend/api"
	"eki/backend/route"
	"eki/backend/store"
)

const maxRemembered = 10_000

// memory keeps the remembered routes at hand. Only the engine writes them, and only through here.
type memory struct {
	mu    sync.Mutex
	index *route.Memory // nil until it is read, and after a change
}

// recall returns the route of the request that is closest to a text, if any is close.
func (m *memory) recall(ctx context.Context, db *store.Store, text string) (api.Remembered, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.index == nil {
		routes, err := db.RememberedRoutes(ctx)
		if err != nil {
			return api.Remembered{}, err
		}
		m.index = route.NewMemory(routes)
	}
	if found := m.index.Recall(text); len(found) > 0 {
		return api.Remembered{Provider: found[0].Provider, Run: found[0].Run}, nil
	}
	return api.Remembered{}, nil
}

func (m *memory) change(ctx context.Context, db *store.Store, write func(*store.Tx) error) error {
	err := db.Write(ctx, write)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.index = nil
	return err
}

// remember has requests like a run's go to a provider from now on.
func (s *Submitter) remember(ctx context.Context, run api.RunID, request store.Request, to string) error {
	gist := route.Gist(request.Text)
	if to == "" || gist == "" || request.Schema != nil { // with a schema, the text is eki's own
		return nil
	}
	return s.memory.change(ctx, s.Store, func(tx *store.Tx) error {
		return tx.RememberRoute(ctx, api.Remembered{Gist: gist, Provider: to, Run: run}, maxRemembered)
	})
}

// Forget drops the remembered routes of requests that are close to a text, or all of them if it is empty.
func (s *Submitter) Forget(ctx context.Context, text string) (forgotten api.Forgotten, err error) {
	err = s.memory.change(ctx, s.Store, func(tx *store.Tx) error {
		routes, err := tx.RememberedRoutes(ctx)
		if err != nil {
			return err
		}
		if text != "" {
			routes = route.NewMemory(routes).Recall(text)
		}
		forgotten.Routes = len(routes)
		return tx.ForgetRoutes(ctx, routes)
	})
	return forgotten, err
}
