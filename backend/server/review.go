package server

import (
	"context"
	"net/http"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/review"
	"eki/backend/store"
)

func addReviewRoutes(mux *http.ServeMux, e *engine.Engine) {
	desk := review.Desk{Store: e.Store, Home: e.Home}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /tasks/{id}/review":     serveTask(desk.ShowNew),
		"POST /tasks/{id}/refresh":   serveTask(desk.Refresh),
		"POST /tasks/{id}/rework":    serveTask(desk.Rework),
		"POST /tasks/{id}/discard":   serveTask(withoutBody(desk.Discard)),
		"POST /tasks/{id}/restore":   serveTask(withoutBody(desk.Restore)),
		"POST /tasks/{id}/resolve":   serveTask(desk.Resolve),
		"POST /tasks/{id}/worktree":  serveTask(withoutBody(desk.Worktree)),
		"GET /candidates":            serve(desk.Candidates),
		"POST /clean":                serve(copies{e.Store, e.Home}.inClean(desk.Clean)),
		"POST /tasks/{id}/shown":     serveTask(desk.Shown),
		"POST /tasks/{id}/accept":    onlyUser(e, serveTask(desk.Accept)),
		"POST /tasks/{id}/published": onlyUser(e, serveTask(desk.Published)),
		"POST /tasks/{id}/merged":    onlyUser(e, serveTask(desk.Merged)),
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
