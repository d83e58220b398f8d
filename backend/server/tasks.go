package server

import (
	"context"
	"math"
	"net/http"

	"eki/backend/api"
	"eki/backend/engine"
)

func addTaskRoutes(mux *http.ServeMux, e *engine.Engine) {
	mux.Handle("GET /tasks", serve(e.Tasks.Tasks))
	mux.Handle("GET /recent-tasks", serve(e.Tasks.RecentTasks))
	mux.Handle("POST /tasks", serve(e.Tasks.Tackle))
	mux.Handle("GET /tasks/{id}", serveTask(withoutBody(e.Tasks.Task)))
	mux.Handle("POST /tasks/{id}/answer", serveTask(e.Tasks.Answer))
	mux.Handle("POST /tasks/{id}/retry", serveTask(e.Tasks.Retry))
	mux.Handle("POST /tasks/{id}/check", serveTask(e.Tasks.Check))
	mux.Handle("POST /tasks/{id}/cancel", serveTask(withoutBody(e.Tasks.Cancel)))
	mux.Handle("GET /runs/{id}/log", serveRun(func(ctx context.Context, id api.RunID, _ api.Empty) ([]api.Event, error) {
		return e.Store.Events(ctx, id, 0, math.MaxInt)
	}))
}

// serveTask is serve for a route with a task's id in its path.
func serveTask[In, Out any](handle func(context.Context, string, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		serve(func(ctx context.Context, in In) (Out, error) { return handle(ctx, r.PathValue("id"), in) })(w, r)
	}
}
