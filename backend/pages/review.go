package pages

import (
	"fmt"
	"io"
	"time"

	"eki/backend/api"
	"eki/backend/pages/diffview"
	"eki/backend/pages/syntax"
)

// How long a diff is coloured for. A reader who waits for the page also waits for the browser.
const (
	colourNow   = 400 * time.Millisecond
	colourAhead = 750 * time.Millisecond
)

// Review is everything on a task's page.
type Review struct {
	api.Review
	Unreadable string // why there is no patch
	Brief      string // task.md
	Runs       []api.Run
}

type reviewPage struct {
	frame
	Review *Review // nil for a bare patch
	Runs   []api.Run
	Diff   *diffview.Diff
}

func reviewFrame(title string, edition Edition) frame {
	return newFrame(title, edition, []string{"review.css", "diff.css"}, []string{"review.js"})
}

// Write writes the page. The task's facts are shown even if its diff cannot be.
func (r Review) Write(w io.Writer, edition Edition) error {
	diff, err := r.diff()
	if err != nil {
		diff, r.Unreadable = &diffview.Diff{}, fmt.Sprintf("%v; `git diff %.10s %.10s` in %s shows it", err, r.Task.Base, r.Task.Head, r.Task.Repo)
	}
	if edition.Root == "" {
		diff.Colour(syntax.For, colourAhead)
	} else {
		diff.Colour(syntax.For, colourNow)
	}
	return render(w, "review.html", reviewPage{reviewFrame(r.Task.ID+" · "+r.Task.Title, edition), &r, r.Runs, diff})
}

func (r Review) diff() (*diffview.Diff, error) {
	if r.Cut {
		return nil, fmt.Errorf("it is over %d MB", api.MaxDiff>>20)
	}
	return diffview.Parse(r.Patch)
}
