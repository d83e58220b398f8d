package server

import (
	"context"
	"math"
	"net/http"

	"eki/backend/api"
	"eki/backend/engine"
)

func addTaskRoutes(mux *http.ServeMux, e *engine.Engine) {
	mux.Handle("GET /tasks", serve(func(ctx context.Context, _ api.Empty) ([]api.Task, error) { return e.Tasks(ctx) }))
	mux.Handle("GET /recent-tasks", serve(e.RecentTasks))
	mux.Handle("POST /tasks", serve(e.Tackle))
	mux.Handle("GET /tasks/{id}", serveTask(withoutBody(e.Task)))
	mux.Handle("POST /tasks/{id}/answer", serveTask(e.AnswerTask))
	mux.Handle("POST /tasks/{id}/retry", serveTask(e.RetryTask))
	mux.Handle("POST /tasks/{id}/cancel", serveTask(withoutBody(e.CancelTask)))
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
