package api

import (
	"context"
	"net/http"
)

// Checkpoint is what was saved before an agent worked in a folder, and what it changed there.
type Checkpoint struct {
	Copy     string   `json:"copy,omitempty"` // the name of its record among eki's copies
	Root     string   `json:"root,omitempty"`
	LeftOut  []string `json:"left_out,omitempty"` // what has no copy, and why
	Changes  []string `json:"changes"`            // "A path", "M path" or "D path"
	Complete bool     `json:"complete"`           // Changes covers all that was saved
	Undone   bool     `json:"undone,omitempty"`   // in whole or in part
	Expired  bool     `json:"expired,omitempty"`
	Recovery string   `json:"recovery,omitempty"` // the command that brings the old files back

	// Runs stored in format 4 have no Copy. Their uncommitted files are in this commit of the repository.
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Selection is some of a run's changes.
type Selection struct {
	Paths [][]byte `json:"paths"` // absolute, and bytes since not every name is UTF-8; none is all
}

// Diff is what a run changed.
type Diff struct {
	Changes []string `json:"changes"`
	Patch   []byte   `json:"patch"`
}

// Undo asks what undoing a run would do, or does it.
type Undo struct {
	Selection
	Redo  bool `json:"redo"`  // take back the undoing instead
	Apply bool `json:"apply"` // without it nothing is changed
	// Agreed is the steps that the user has seen. If any other is needed by now, nothing is done.
	Agreed []string `json:"agreed"`
}

// Undone is what an undo does or did.
type Undone struct {
	Root   string   `json:"root"`
	Steps  []string `json:"steps"`  // "A path" for one that comes back, "M path", or "D path" for one that is removed
	Merged []string `json:"merged"` // those of the paths that keep later edits
	Left   []string `json:"left"`   // what is left alone, each with the reason
}

// Diff returns what a run changed.
func (c *Client) Diff(ctx context.Context, id RunID, which Selection) (Diff, error) {
	return call[Diff](ctx, c, http.MethodGet, "/runs/"+id.String()+"/diff", which)
}

// Undo takes back what a run changed.
func (c *Client) Undo(ctx context.Context, id RunID, how Undo) (Undone, error) {
	return call[Undone](ctx, c, http.MethodPost, "/runs/"+id.String()+"/undo", how)
}
