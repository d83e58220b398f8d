package api

import (
	"context"
	"net/http"
)

// How much of each list an Overview holds.
const (
	OverviewRuns    = 8
	OverviewTasks   = 8
	OverviewAnswers = 5
	OverviewFolders = 8
)

// Overview is all that the menu shows. Its size does not grow with the queue or the history.
type Overview struct {
	Status
	Active   []Run    `json:"active"`   // running, oldest first
	Next     []Run    `json:"next"`     // queued, asks first and then oldest first
	Answered []Run    `json:"answered"` // asks that are done or failed, latest first, without their answers
	ForUser  int      `json:"for_user"` // tasks that cannot go on without the user
	Tasks    []Task   `json:"tasks"`    // the latest of those, with only ID, Title, State and UpdatedAt
	Folders  []string `json:"folders"`  // where the user last worked, latest first
}

// Glance asks for an Overview.
type Glance struct {
	Env []string `json:"env"` // as in Caller
	// Probe has the providers examined again, as they are for the first glance and after a change to the config.
	// The outcome arrives as a change.
	Probe bool `json:"probe,omitempty"`
}

// Overview returns at once, with the providers as they were last found.
func (c *Client) Overview(ctx context.Context, glance Glance) (Overview, error) {
	return call[Overview](ctx, c, http.MethodGet, "/overview", glance)
}
