package server

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/review"
	"eki/backend/store"
)

func addReviewRoutes(mux *http.ServeMux, e *engine.Engine) {
	reviews := review.Reviews{Flow: e.Flow}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /tasks/{id}/review":     serveTask(reviews.ShowNew),
		"POST /refresh":              serve(e.Stacks.Refresh),
		"POST /tasks/{id}/rework":    serveTask(reviews.Rework),
		"POST /tasks/{id}/discard":   serveTask(withoutBody(reviews.Discard)),
		"POST /tasks/{id}/restore":   serveTask(reviews.Restore),
		"POST /tasks/{id}/resolve":   serveTask(e.Stacks.Resolve),
		"POST /tasks/{id}/worktree":  serveTask(withoutBody(e.Stacks.Worktree)),
		"POST /whereabouts":          serve(reviews.Locate),
		"GET /candidates":            serve(reviews.Candidates),
		"POST /clean":                serve(copies{e.Store, e.Home}.inClean(reviews.Clean)),
		"POST /tasks/{id}/shown":     serveTask(reviews.Shown),
		"POST /tasks/{id}/accept":    onlyUser(e, serveTask(reviews.Accept)),
		"POST /tasks/{id}/published": onlyUser(e, serveTask(reviews.Published)),
		"POST /tasks/{id}/trial":     onlyUser(e, serveTask(reviews.TryMerge)),
		"POST /tasks/{id}/signed":    onlyUser(e, serveTask(reviews.Signed)),
		"POST /tasks/{id}/heard":     onlyUser(e, serveTask(reviews.Heard)),
		"POST /tasks/{id}/merged":    onlyUser(e, serveTask(reviews.Merged)),
		"GET /user":                  onlyUser(e, serve(func(context.Context, api.Empty) (api.Empty, error) { return api.Empty{}, nil })),
	} {
		mux.Handle(pattern, handler)
	}
}

// onlyUser turns away even a plain command that eki runs.
func onlyUser(e *engine.Engine, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		inside, err := callerIsInside(r.Context(), e, func(store.Live) bool { return true })
		if inside {
			err = forbidden("a queued run cannot accept, promote or sync; do that in your own terminal")
		}
		if err != nil {
			reply(w, nil, err)
			return
		}
		next(w, r)
	}
}

// afterChanges does some upkeep now and after every change, with a pause that makes one look of a burst.
func afterChanges(ctx context.Context, e *engine.Engine, what string, upkeep func(context.Context) error) {
	changes := e.Subscribe(ctx, 0)
	for {
		if err := upkeep(ctx); err != nil && ctx.Err() == nil {
			slog.Error(what, "error", err)
		}
		time.Sleep(100 * time.Millisecond)
		select {
		case <-ctx.Done():
			return
		case <-changes.C:
		}
	}
}
