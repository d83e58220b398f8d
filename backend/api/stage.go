package api

import (
	"context"
	"net/http"
)

// StageStep takes the staging of a document as far as it can go without waiting.
type StageStep struct {
	Caller
	Path string `json:"path"` // absolute
	To   string `json:"to,omitempty"`
	Auto bool   `json:"auto,omitempty"` // take every recommendation, as a bet
	// Answers are by question number. An empty one agrees with the recommendation.
	Answers map[int]string `json:"answers,omitempty"`
	// Begin marks a command's first step, which tries a failed run again. With Again it starts afresh.
	Begin bool   `json:"begin,omitempty"`
	Again bool   `json:"again,omitempty"`
	Token string `json:"token"` // set by the client, so that sending it twice starts afresh once
}

// Question is a point on which an unattended agent would have to guess.
type Question struct {
	Number      int      `json:"number"`
	Text        string   `json:"text"`
	Why         string   `json:"why"`
	Options     []string `json:"options"`
	Recommended string   `json:"recommended"`
}

// Staging is where a document's staging has got to. Exactly one of Run, Question and Written is set.
type Staging struct {
	Run      RunID     `json:"run,omitzero"` // to wait for
	Question *Question `json:"question"`
	Written  bool      `json:"written"`

	Questions int    `json:"questions"` // so far
	Bets      int    `json:"bets"`
	Tasks     int    `json:"tasks"`
	Backup    string `json:"backup,omitempty"` // the document as it was, if an earlier stage's tasks were replaced
}

// Stage saves the step's answers and says what comes next.
func (c *Client) Stage(ctx context.Context, step StageStep) (Staging, error) {
	step.Token = newToken()
	return call[Staging](ctx, c, http.MethodPost, "/stage", step)
}
