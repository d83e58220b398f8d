package api

import (
	"context"
	"net/http"
)

// Side says which text wins when both a task.md and its plan have changed.
type Side string

// With PlanSide, the user's version is kept in a file beside task.md.
const (
	MySide   Side = "mine"
	PlanSide Side = "plan"
)

// PlanImport asks for a plan's tasks to be stored, or brought up to date.
type PlanImport struct {
	Dir    string `json:"dir"`  // where the user is
	Path   string `json:"path"` // absolute
	Level  string `json:"level,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`

	Sides map[string]Side `json:"sides,omitempty"` // by task
	Keep  []string        `json:"keep,omitempty"`  // tasks whose work stands although their text changed
	// Confirm repeats the Consent of an earlier reply, so that what is redone is what the user was shown.
	Confirm string `json:"confirm,omitempty"`
}

// TaskChange is what an import does to one task.
type TaskChange string

// A stale task has work, and is redone. A contested one was changed both in the plan and by its user.
const (
	NewTask       TaskChange = "new"
	UnchangedTask TaskChange = "unchanged"
	UpdatedTask   TaskChange = "updated"
	StaleTask     TaskChange = "stale"
	ContestedTask TaskChange = "contested"
	DroppedTask   TaskChange = "dropped"
)

// PlannedTask is one task in the outcome of an import.
type PlannedTask struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	After   []string `json:"after"`
	Assumed bool     `json:"assumed"` // After comes from the order of the plan alone
	Key     string   `json:"key"`     // the author's id
	Line    int      `json:"line"`
	Check   string   `json:"check"`
	MustNot string   `json:"must_not"`
	File    string   `json:"file"` // its task.md

	State   TaskState  `json:"state"` // before the import
	HasWork bool       `json:"has_work"`
	Edited  bool       `json:"edited"` // by its user
	Change  TaskChange `json:"change"`
	Why     string     `json:"why,omitempty"`
	// For a contested task: what each side changed, as unified diffs.
	MyDiff   string `json:"my_diff,omitempty"`
	PlanDiff string `json:"plan_diff,omitempty"`
}

// SkippedWork is something in a plan that did not become a task.
type SkippedWork struct {
	Where string `json:"where"`
	What  string `json:"what"`
	Why   string `json:"why"`
}

// ImportedPlan is what an import did or, unless Stored, would do.
type ImportedPlan struct {
	Plan    string        `json:"plan"`
	Repo    string        `json:"repo"`
	Format  string        `json:"format"`
	Level   string        `json:"level"`
	Tasks   []PlannedTask `json:"tasks"`
	Dropped []PlannedTask `json:"dropped"`
	Skipped []SkippedWork `json:"skipped"`
	Notes   []string      `json:"notes"`
	Doubts  []string      `json:"doubts,omitempty"` // why the cut or the order may not be the one meant
	Stored  bool          `json:"stored"`
	Consent string        `json:"consent,omitempty"` // set if work would be redone or dropped
}

// ImportPlan stores a plan, unless that needs the user's word first.
func (c *Client) ImportPlan(ctx context.Context, request PlanImport) (ImportedPlan, error) {
	return call[ImportedPlan](ctx, c, http.MethodPost, "/plans", request)
}

// TaskFile gives the path of a task's task.md, writing it again from the plan if it is lost.
func (c *Client) TaskFile(ctx context.Context, id string) (string, error) {
	return call[string](ctx, c, http.MethodPost, "/task-files", id)
}

// RereadTask takes a task's title, parents and check from its task.md.
func (c *Client) RereadTask(ctx context.Context, id string) (Task, error) {
	return call[Task](ctx, c, http.MethodPut, "/task-files", id)
}
