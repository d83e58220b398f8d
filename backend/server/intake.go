package server

import (
	"context"
	"net/http"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/intake"
)

func addIntakeRoutes(mux *http.ServeMux, e *engine.Engine) {
	in := intake.Intake{Flow: e.Flow}
	mux.Handle("POST /plans", serve(in.Import))
	mux.Handle("POST /stage", serve(func(ctx context.Context, step api.StageStep) (api.Staging, error) {
		return in.Stage(ctx, step, e.Submit)
	}))
	mux.Handle("POST /lessons", serve(func(ctx context.Context, request api.Learn) (api.Learning, error) {
		return in.Learn(ctx, request, e.Submit)
	}))
	mux.Handle("GET /lessons", serve(func(ctx context.Context, _ api.Empty) ([]api.Unlearned, error) { return e.Store.Unlearned(ctx) }))
	mux.Handle("POST /task-files", serve(in.TaskFile))
	mux.Handle("PUT /task-files", serve(func(ctx context.Context, id string) (api.Task, error) {
		if err := in.Reread(ctx, id); err != nil {
			return api.Task{}, err
		}
		return e.Flow.View(ctx, id)
	}))
}
