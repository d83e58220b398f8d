package api

import (
	"cmp"
	"context"
	"net/http"
)

func (c *Client) onTask(ctx context.Context, id, action string, in any) (Progress, error) {
	return callTask[Progress](ctx, c, http.MethodPost, id, "/"+action, in)
}

// Review returns a task's review, and changes nothing.
func (c *Client) Review(ctx context.Context, id string, since Since) (Review, error) {
	return callTask[Review](ctx, c, http.MethodGet, id, "/review", since)
}

// Refresh has the engine record hand fixes, restack tasks and their ancestors, and run their checks.
// It fills in the token: called again with that, it says how far the engine has got.
func (c *Client) Refresh(ctx context.Context, how *Refresh) (Progress, error) {
	how.Token = cmp.Or(how.Token, newToken())
	return call[Progress](ctx, c, http.MethodPost, "/refresh", how)
}

// Shown notes what the user has seen of a task.
func (c *Client) Shown(ctx context.Context, t Task) error {
	_, err := c.onTask(ctx, t.ID, "shown", Seen{Base: t.Base, Head: t.Head})
	return err
}

// Accept accepts a task, unless it has changed since the user saw it.
func (c *Client) Accept(ctx context.Context, id string, what Acceptance) (Progress, error) {
	return c.onTask(ctx, id, "accept", what)
}

// Rework sends a task back to its agent.
func (c *Client) Rework(ctx context.Context, id string, rework SendBack) (Progress, error) {
	return c.onTask(ctx, id, "rework", rework)
}

// Discard sets a task aside.
func (c *Client) Discard(ctx context.Context, id string) (Progress, error) {
	return c.onTask(ctx, id, "discard", Empty{})
}

// Restore undoes Discard.
func (c *Client) Restore(ctx context.Context, id string, env []string) (Progress, error) {
	return c.onTask(ctx, id, "restore", env)
}

// Resolve takes a way out of a conflict. The task that comes back is the one being resolved, which may be a parent.
func (c *Client) Resolve(ctx context.Context, id string, how Resolve) (Progress, error) {
	return c.onTask(ctx, id, "resolve", how)
}

// Worktree makes sure that a task has its worktree.
func (c *Client) Worktree(ctx context.Context, id string) (Progress, error) {
	return c.onTask(ctx, id, "worktree", Empty{})
}

// Candidates lists tasks, parents first, with what is known of their publication.
func (c *Client) Candidates(ctx context.Context, which Survey) ([]Candidate, error) {
	return call[[]Candidate](ctx, c, http.MethodGet, "/candidates", which)
}

// Signed puts copies of a task's commits in their place.
func (c *Client) Signed(ctx context.Context, id string, copies Signed) error {
	_, err := c.onTask(ctx, id, "signed", copies)
	return err
}

// Published records a step of a promote.
func (c *Client) Published(ctx context.Context, id string, step Published) error {
	_, err := c.onTask(ctx, id, "published", step)
	return err
}

// TryMerge queues a task's check on a merge. The run to wait for is done if the merge may land.
func (c *Client) TryMerge(ctx context.Context, id string, trial Trial) (RunID, error) {
	progress, err := c.onTask(ctx, id, "trial", trial)
	return progress.Wait, err
}

// Heard records what a promoted task's pull request needs, and returns the task.
func (c *Client) Heard(ctx context.Context, id string, feedback Feedback) (Task, error) {
	progress, err := c.onTask(ctx, id, "heard", feedback)
	return progress.Task, err
}

// Merged records that landed, a commit of the target branch, holds a task's work.
func (c *Client) Merged(ctx context.Context, id, landed string) error {
	_, err := c.onTask(ctx, id, "merged", landed)
	return err
}

// Clean lists what can be freed, and removes what the request names.
func (c *Client) Clean(ctx context.Context, how Cleaning) ([]Litter, error) {
	return call[[]Litter](ctx, c, http.MethodPost, "/clean", how)
}

// AsUser fails if the caller was started by a queued run.
func (c *Client) AsUser(ctx context.Context) error {
	_, err := call[Empty](ctx, c, http.MethodGet, "/user", Empty{})
	return err
}
