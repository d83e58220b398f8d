package api

import (
	"context"
	"net/http"
	"net/url"
)

// Tasks lists every task, plan by plan in plan order. It leaves out each check's output and all of a result
// but its summary and question.
func (c *Client) Tasks(ctx context.Context) ([]Task, error) {
	return call[[]Task](ctx, c, http.MethodGet, "/tasks", Empty{})
}

// Task returns one task in full.
func (c *Client) Task(ctx context.Context, id string) (Task, error) {
	return call[Task](ctx, c, http.MethodGet, "/tasks/"+url.PathEscape(id), Empty{})
}
