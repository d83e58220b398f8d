package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/store"
)

// Room for the largest request, whose text may grow six times as JSON.
const maxBody = 6*api.MaxTextBytes + 2*api.MaxPictureBytes

func newRoutes(e *engine.Engine) *http.ServeMux {
	mux, saved := http.NewServeMux(), copies{e.Store, e.Home}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /status":            serve(e.Status),
		"GET /overview":          serve(e.Overview),
		"GET /doctor":            serve(e.Doctor),
		"GET /changes":           serveChanges(e),
		"GET /settled":           serve(e.Settle),
		"PUT /paused":            serve(setPaused(e)),
		"POST /route":            serve(e.Submitter.Route),
		"POST /route/forget":     serve(e.Submitter.Forget),
		"POST /windows":          serve(e.ReadWindows),
		"POST /runs":             serve(e.Submit),
		"GET /runs":              serve(e.Runs),
		"GET /listing":           serveListing(e),
		"GET /runs/{id}":         serveRun(withoutBody(saved.inDetail(e.Detail))),
		"GET /runs/{id}/events":  serveEvents(e),
		"POST /runs/{id}/cancel": serveRun(withoutBody(e.Cancel)),
		"POST /runs/{id}/hurry":  serveRun(withoutBody(e.Hurry)),
		"POST /runs/{id}/retry":  serveRun(e.Retry),
		"POST /runs/{id}/attach": serveRun(e.Attach),
	} {
		mux.Handle(pattern, handler)
	}
	addUndoRoutes(mux, saved)
	addTaskRoutes(mux, e)
	addReviewRoutes(mux, e)
	addIntakeRoutes(mux, e)
	addPageRoutes(mux, e)
	return mux
}

func setPaused(e *engine.Engine) func(context.Context, bool) (api.Empty, error) {
	return func(ctx context.Context, paused bool) (api.Empty, error) {
		return api.Empty{}, e.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetPaused(ctx, paused) })
	}
}

// serveListing replies in text, which is quicker to read than JSON.
func serveListing(e *engine.Engine) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var listing api.Listing
		limit, err := decode[int](w, r)
		if err == nil {
			listing, err = e.Listing(r.Context(), limit)
		}
		if err != nil {
			reply(w, nil, err)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		listing.Send(w)
	}
}

// serve makes a route of a function from the request's JSON to the reply's.
func serve[In, Out any](handle func(context.Context, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var out Out
		in, err := decode[In](w, r)
		if err == nil {
			out, err = handle(r.Context(), in)
		}
		reply(w, out, err)
	}
}

// serveRun is serve for a route with a run's id in its path.
func serveRun[In, Out any](handle func(context.Context, api.RunID, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := runID(r)
		if err != nil {
			reply(w, nil, err)
			return
		}
		serve(func(ctx context.Context, in In) (Out, error) { return handle(ctx, id, in) })(w, r)
	}
}

func withoutBody[ID, Out any](handle func(context.Context, ID) (Out, error)) func(context.Context, ID, api.Empty) (Out, error) {
	return func(ctx context.Context, id ID, _ api.Empty) (Out, error) { return handle(ctx, id) }
}

func runID(r *http.Request) (api.RunID, error) {
	id, err := api.ParseRunID(r.PathValue("id"))
	if err != nil {
		return 0, api.NotFound("%w", err)
	}
	return id, nil
}

// decode takes an empty body for the zero value. It reads to the end, after which the server notices a client that leaves.
func decode[In any](w http.ResponseWriter, r *http.Request) (in In, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err == nil && len(body) > 0 {
		err = json.Unmarshal(body, &in)
	}
	if err != nil {
		return in, api.Refuse("cannot read the request: %w", err)
	}
	return in, nil
}

func reply(w http.ResponseWriter, out any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		refusal, ok := errors.AsType[*api.Error](err)
		if !ok {
			if !errors.Is(err, context.Canceled) {
				slog.Error("request", "error", err)
			}
			refusal = &api.Error{Status: http.StatusInternalServerError}
		}
		w.WriteHeader(refusal.Status)
		out = api.Error{Message: err.Error()}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(out) // a client that has left needs no reply
}
