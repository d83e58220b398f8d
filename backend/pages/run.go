package pages

import (
	"io"

	"eki/backend/api"
)

// Run is one run's page on the board.
type Run struct {
	api.RunDetail
	Stdout, Stderr string // the end of a command's output
}

// Write writes the page.
func (r Run) Write(w io.Writer, edition Edition) error {
	return render(w, "run.html", struct {
		frame
		Run Run
	}{newFrame("Run "+r.ID.String()+" · "+r.Title, edition, []string{"review.css"}, nil), r})
}
