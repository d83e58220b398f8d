package api

import (
	"context"
	"net/http"
	"net/url"
)

// callTask is call for a route below one task.
func callTask[Out any](ctx context.Context, c *Client, method, id, rest string, in any) (out Out, err error) {
	if id == "" || id == "." || id == ".." { // each would name another path
		return out, NotFound("that is not the id of a task; `eki tasks` lists them")
	}
	return call[Out](ctx, c, method, "/tasks/"+url.PathEscape(id)+rest, in)
}

// Tasks lists every task, plan by plan in plan order. It leaves out each check's output and all of a result
// but its summary and question.
func (c *Client) Tasks(ctx context.Context) ([]Task, error) {
	return call[[]Task](ctx, c, http.MethodGet, "/tasks", Empty{})
}

// RecentTasks is Tasks without most of the past.
type RecentTasks struct {
	Tasks []Task `json:"tasks"`
	Older int    `json:"older"` // merged and discarded ones that are left out
}

// RecentTasks lists the tasks of the plans that are not over, and so many of the latest others.
func (c *Client) RecentTasks(ctx context.Context, latest int) (RecentTasks, error) {
	return call[RecentTasks](ctx, c, http.MethodGet, "/recent-tasks", latest)
}

// Task returns one task in full.
func (c *Client) Task(ctx context.Context, id string) (Task, error) {
	return callTask[Task](ctx, c, http.MethodGet, id, "", Empty{})
}

// Tackle asks for drafts to be started, and for held tasks to go on.
type Tackle struct {
	Caller
	Token      string `json:"token"`
	Plan       string `json:"plan,omitempty"` // its id; empty is every plan of the caller's repository
	Base       string `json:"base,omitempty"` // a revision; empty is the commit that the user is on
	To         string `json:"to,omitempty"`
	Now        bool   `json:"now,omitempty"`        // skip the gate
	Regardless bool   `json:"regardless,omitempty"` // of how the check of the base ends
}

// Tackled is what Tackle has set going.
type Tackled struct {
	Tasks     []Task   `json:"tasks"`
	Notes     []string `json:"notes"` // what will run, from where and within which limits
	BaseCheck RunID    `json:"base_check,omitzero"`
}

// Tackle queues tasks.
func (c *Client) Tackle(ctx context.Context, req Tackle) (Tackled, error) {
	req.Token = newToken()
	return call[Tackled](ctx, c, http.MethodPost, "/tasks", req)
}

// Answer is the reply to a task's question.
type Answer struct {
	Retry
	Text string `json:"text"`
}

// AnswerTask resumes a task that stopped with a question.
func (c *Client) AnswerTask(ctx context.Context, id string, answer Answer) (Task, error) {
	answer.Token = newToken()
	return callTask[Task](ctx, c, http.MethodPost, id, "/answer", answer)
}

// CheckTask queues a task's check again.
func (c *Client) CheckTask(ctx context.Context, id string, caller Caller) (Progress, error) {
	return callTask[Progress](ctx, c, http.MethodPost, id, "/check", caller)
}

// RetryTask gives a task another attempt, or releases it if it is held.
func (c *Client) RetryTask(ctx context.Context, id string, retry Retry) (Task, error) {
	retry.Token = newToken()
	return callTask[Task](ctx, c, http.MethodPost, id, "/retry", retry)
}

// CancelTask takes a task out of the queue, and returns it once it has stopped.
func (c *Client) CancelTask(ctx context.Context, id string) (Task, error) {
	return callTask[Task](ctx, c, http.MethodPost, id, "/cancel", Empty{})
}

// Events returns the events that a run has had so far.
func (c *Client) Events(ctx context.Context, id RunID) ([]Event, error) {
	return call[[]Event](ctx, c, http.MethodGet, "/runs/"+id.String()+"/log", Empty{})
}

// Whereabouts is the repository that a caller is in.
type Whereabouts struct {
	Repo      string `json:"repo"`       // "" outside one; in a task's worktree, the task's
	MovedFrom string `json:"moved_from"` // where its tasks had it until now
}

// Locate finds the repository that holds dir, and has the engine follow it there if it was renamed.
func (c *Client) Locate(ctx context.Context, dir string) (Whereabouts, error) {
	return call[Whereabouts](ctx, c, http.MethodPost, "/whereabouts", dir)
}
