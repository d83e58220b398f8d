package api

import (
	"context"
	"net/http"
)

// MaxDiff is the size in bytes of the largest diff that a page shows.
const MaxDiff = 32 << 20

// PageRequest asks for a page of the board.
type PageRequest struct {
	Env  []string `json:"env"`  // decides which providers the board shows
	Have string   `json:"have"` // the version that the reader already has
}

// Page is a whole HTML file. HTML is empty if the reader has this version.
type Page struct {
	Version string `json:"version"`
	HTML    string `json:"html"`
}

// Page has the engine write a page of the board: "", "task/ID" or "run/ID", escaped as in a URL.
func (c *Client) Page(ctx context.Context, path string, request PageRequest) (Page, error) {
	return call[Page](ctx, c, http.MethodGet, "/pages/"+path, request)
}

// PatchFile is a .diff or .patch file, up to a byte past MaxDiff.
type PatchFile struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// PatchPage has the engine lay out a patch as a review page. Nothing in it is applied.
func (c *Client) PatchPage(ctx context.Context, file PatchFile) (Page, error) {
	return call[Page](ctx, c, http.MethodGet, "/patch-page", file)
}
