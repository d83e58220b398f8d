package api

import (
	"context"
	"net/http"
)

// Learn asks for a task that turns a repository's corrections into rules for its agents.
type Learn struct {
	Caller
	Now bool   `json:"now,omitempty"` // skip the gate
	To  string `json:"to,omitempty"`
}

// Learning is the task that Learn queued, which is empty if there was nothing to learn from.
type Learning struct {
	Task        string       `json:"task"`
	Notes       []string     `json:"notes"`
	File        string       `json:"file"` // where the rules go
	Corrections []Correction `json:"corrections"`
	Left        int          `json:"left"` // corrections that did not fit in one task
}

// Unlearned counts a repository's corrections that no task has been asked to learn from.
type Unlearned struct {
	Repo  string `json:"repo"`
	Count int    `json:"count"`
}

// Learn queues the task.
func (c *Client) Learn(ctx context.Context, request Learn) (Learning, error) {
	return call[Learning](ctx, c, http.MethodPost, "/lessons", request)
}

// Unlearned lists the repositories that have something to learn from.
func (c *Client) Unlearned(ctx context.Context) ([]Unlearned, error) {
	return call[[]Unlearned](ctx, c, http.MethodGet, "/lessons", Empty{})
}
