package api

import (
	"context"
	"net/http"
	"strings"
)

// Health is how one check came out.
type Health string

// A Warning limits what eki can do now; a Fault needs the user.
const (
	Healthy Health = "ok"
	Warning Health = "warning"
	Fault   Health = "fault"
)

// Finding is one line of `eki doctor`.
type Finding struct {
	Check  string `json:"check"`
	Health Health `json:"health"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"` // empty if it is Healthy
}

// Doctor has the engine check what a run of this caller's would depend on.
func (c *Client) Doctor(ctx context.Context, caller Caller) ([]Finding, error) {
	return call[[]Finding](ctx, c, http.MethodGet, "/doctor", caller)
}

// NotLoggedIn is the Detail of an agent that the engine finds logged out.
const NotLoggedIn = "not logged in"

// Diagnose makes a fault of one of eki's errors, which end in "; " and the next step. fix is for one that does not.
func Diagnose(check, problem, fix string) []Finding {
	if cause, step, found := strings.CutLast(problem, "; "); found {
		problem, fix = cause, step
	}
	return []Finding{{Check: check, Health: Fault, Detail: problem, Fix: fix}}
}
