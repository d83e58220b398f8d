package store

import (
	"context"
	"encoding/json"

	"eki/agentkit"
	"eki/backend/api"
)

// Request is what a run was asked to do. It is kept apart from the run, which lists read.
type Request struct {
	Env   []string `json:"-"` // without its secrets; a column of its own, for the tick
	Umask *int     `json:"umask,omitempty"`

	Command  []string `json:"command,omitempty"`
	PassEnv  []string `json:"pass_env,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
	Input    string   `json:"input,omitempty"`

	Text     string             `json:"text,omitempty"`
	Files    []api.File         `json:"files,omitempty"`
	Pictures []agentkit.Picture `json:"pictures,omitempty"`
	Schema   json.RawMessage    `json:"schema,omitempty"`
	Earlier  []api.RunID        `json:"earlier,omitempty"`  // runs that worked on it and handed it off
	Replaces []api.RunID        `json:"replaces,omitempty"` // runs that answered it before a retry
}

// Request returns what a run was asked to do.
func (r Reader) Request(ctx context.Context, id api.RunID) (Request, error) {
	row, err := get[struct {
		Env  JSON[[]string] `json:"env"`
		Body JSON[Request]  `json:"body"`
	}](ctx, r, `SELECT env, body FROM requests WHERE run = ?`, id)
	row.Body.V.Env = row.Env.V
	return row.Body.V, err
}

// Env returns a run's stored environment without loading its text.
func (r Reader) Env(ctx context.Context, id api.RunID) ([]string, error) {
	env, err := get[JSON[[]string]](ctx, r, `SELECT env FROM requests WHERE run = ?`, id)
	return env.V, err
}

// SaveRequest stores or replaces a run's request.
func (tx *Tx) SaveRequest(ctx context.Context, id api.RunID, request Request) error {
	return tx.exec(ctx, `INSERT OR REPLACE INTO requests (run, env, body) VALUES (?, coalesce(?, '[]'), coalesce(?, '{}'))`,
		id, JSON[[]string]{request.Env}, JSON[Request]{request})
}

// SaveToken makes RunWithToken find a run by the request that has queued it again.
func (tx *Tx) SaveToken(ctx context.Context, id api.RunID, token string) error {
	return tx.exec(ctx, `UPDATE runs SET token = ?1 WHERE id = ?2 AND ?1 != ''`, token, id)
}
