package api

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// Empty is the body of a request or reply that has nothing to say.
type Empty struct{}

// newToken starts with the time, so that the index of tokens grows at one end.
func newToken() string {
	return strconv.FormatInt(time.Now().UnixMilli(), 36) + strconv.FormatUint(rand.Uint64(), 36)
}

// Submit queues a run. It returns only after the commit.
func (c *Client) Submit(ctx context.Context, sub Submission) (Receipt, error) {
	sub.Token = newToken()
	return call[Receipt](ctx, c, http.MethodPost, "/runs", sub)
}

// Route says where Submit would send a request, and queues nothing.
func (c *Client) Route(ctx context.Context, sub Submission) (Route, error) {
	return call[Route](ctx, c, http.MethodPost, "/route", sub)
}

// ForgetRoutes drops the remembered routes of requests that are close to a text, or all of them if it is empty.
func (c *Client) ForgetRoutes(ctx context.Context, text string) (Forgotten, error) {
	return call[Forgotten](ctx, c, http.MethodPost, "/route/forget", text)
}

// Runs lists runs, newest first.
func (c *Client) Runs(ctx context.Context, filter RunFilter) ([]Run, error) {
	return call[[]Run](ctx, c, http.MethodGet, "/runs", filter)
}

// RunsAsJSON is Runs for a caller that only passes them on.
func (c *Client) RunsAsJSON(ctx context.Context, filter RunFilter) (json.RawMessage, error) {
	return c.fetch(ctx, http.MethodGet, "/runs", filter)
}

// Run returns one run in full.
func (c *Client) Run(ctx context.Context, id RunID) (RunDetail, error) {
	return call[RunDetail](ctx, c, http.MethodGet, "/runs/"+id.String(), Empty{})
}

// Cancel ends a run, or the run it was handed off to, and returns it once it has stopped.
func (c *Client) Cancel(ctx context.Context, id RunID) (Run, error) {
	return call[Run](ctx, c, http.MethodPost, "/runs/"+id.String()+"/cancel", Empty{})
}

// Retry queues a held or unsuccessful run again. For one that is done it queues a new run.
func (c *Client) Retry(ctx context.Context, id RunID, retry Retry) (Receipt, error) {
	retry.Token = newToken()
	return call[Receipt](ctx, c, http.MethodPost, "/runs/"+id.String()+"/retry", retry)
}

// Hurry lets a queued run start without waiting for room.
func (c *Client) Hurry(ctx context.Context, id RunID) (Run, error) {
	return call[Run](ctx, c, http.MethodPost, "/runs/"+id.String()+"/hurry", Empty{})
}

// Attach says how to open a run's session in its agent's terminal UI.
func (c *Client) Attach(ctx context.Context, id RunID, caller Caller) (Attachable, error) {
	return call[Attachable](ctx, c, http.MethodPost, "/runs/"+id.String()+"/attach", caller)
}

// Status reports on the queue, the machine and the providers that this caller would get.
func (c *Client) Status(ctx context.Context, caller Caller) (Status, error) {
	return call[Status](ctx, c, http.MethodGet, "/status", caller)
}

// ReadWindows has the caller's agents asked for any usage windows that are out of date, and returns the providers.
func (c *Client) ReadWindows(ctx context.Context, caller Caller) ([]Provider, error) {
	return call[[]Provider](ctx, c, http.MethodPost, "/windows", caller)
}

// SetPaused holds or releases new starts.
func (c *Client) SetPaused(ctx context.Context, paused bool) error {
	_, err := call[Empty](ctx, c, http.MethodPut, "/paused", paused)
	return err
}

// Settled is what became of the runs that were unfinished when a wait began, or were queued during it.
type Settled struct {
	Unsuccessful []Run `json:"unsuccessful"` // ended otherwise than done, or held for the user
}

// Settle returns when nothing more can run without the user.
func (c *Client) Settle(ctx context.Context) (Settled, error) {
	return call[Settled](ctx, c, http.MethodGet, "/settled", Span{Since: time.Now()})
}

// Span is the body of Settle. It is fixed by the client so that it outlives an engine.
type Span struct {
	Since time.Time `json:"since"`
}
