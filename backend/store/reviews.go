package store

import (
	"context"
	"time"

	"eki/backend/api"
)

// Review is what reviewing and promoting remember of a task.
type Review struct {
	Shown        string `json:"shown,omitempty"` // the head that the user last saw
	ShownBase    string `json:"shown_base,omitempty"`
	AcceptedBase string `json:"accepted_base,omitempty"`
	// SentBack means that the user has asked for changes since they last accepted.
	SentBack bool `json:"sent_back,omitempty"`
	// Restacked gives, for the head alone, the earlier heads that had the same patch.
	Restacked map[string][]string `json:"restacked,omitempty"`

	Move Move `json:"move,omitzero"`
	// Resolving is the commit onto which the user was given a rebase to finish.
	Resolving string `json:"resolving,omitempty"`
	// Markers is a commit with conflict markers, which must not stay in the task's history.
	Markers string `json:"markers,omitempty"`

	Was       api.TaskState `json:"was,omitempty"` // before it was discarded
	WasReason string        `json:"was_reason,omitempty"`

	Publication api.Publication `json:"publication,omitzero"`
	Landed      string          `json:"landed,omitempty"` // a commit of the target branch that has the merged task
}

// Move is a change of a task's branch. It is stored before it is made, so that one that was cut off can be finished.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
	Base string `json:"base"`
}

type reviewRow struct {
	Task  string       `json:"task"`
	State JSON[Review] `json:"state"`
}

// Reviews returns the reviews of those of the tasks that have one.
func (r Reader) Reviews(ctx context.Context, tasks ...string) (map[string]Review, error) {
	rows, err := list[reviewRow](ctx, r, `SELECT * FROM reviews WHERE task IN (SELECT value FROM json_each(?))`, JSON[[]string]{tasks})
	reviews := make(map[string]Review, len(rows))
	for _, row := range rows {
		reviews[row.Task] = row.State.V
	}
	return reviews, err
}

// SaveReview replaces a task's review.
func (tx *Tx) SaveReview(ctx context.Context, task string, review Review) error {
	return tx.exec(ctx, `INSERT OR REPLACE INTO reviews VALUES (?, ?)`, task, JSON[Review]{review})
}

// Corrections lists the tasks' hand fixes and rework comments, oldest first.
func (r Reader) Corrections(ctx context.Context, tasks ...string) ([]api.Correction, error) {
	return list[api.Correction](ctx, r, `SELECT * FROM corrections WHERE task IN (SELECT value FROM json_each(?)) ORDER BY id`, JSON[[]string]{tasks})
}

// AddCorrection records one.
func (tx *Tx) AddCorrection(ctx context.Context, c api.Correction) error {
	return tx.exec(ctx, `INSERT INTO corrections (task, kind, comment, before, after, at) VALUES (?, ?, ?, ?, ?, ?)`,
		c.Task, c.Kind, c.Comment, c.Before, c.After, time.Now())
}

// Follow makes a task come after one more parent.
func (tx *Tx) Follow(ctx context.Context, task, parent string) error {
	return tx.exec(ctx, `INSERT OR IGNORE INTO edges SELECT ?1, ?2, coalesce(max(position), 0) + 1 FROM edges WHERE task = ?1`, task, parent)
}
