package pages

import (
	"io"

	"eki/backend/api"
	"eki/backend/pages/diffview"
)

// Review is everything on a task's page.
type Review struct {
	Task api.Task
	// Diff is the change from Task.Base to Task.Head; NoDiff says why it is missing.
	Diff, NoDiff string
	Notes        []string // anything else to know before accepting
	Brief        string   // task.md
	Runs         []api.Run
	// Live leads from the page to the root of the board that serves it; it is empty for a file.
	Live string
}

type reviewPage struct {
	frame
	Review *Review // nil for a bare patch
	Diff   *diffview.Diff
}

func reviewFrame(title, live string) frame {
	return newFrame(title, live, []string{"review.css", "diff.css"}, []string{"review.js"})
}

// Write writes the page. The task's facts are shown even if its diff cannot be.
func (r Review) Write(w io.Writer) error {
	diff, err := diffview.Parse(r.Diff)
	if err != nil {
		diff, r.NoDiff = &diffview.Diff{}, "The diff cannot be read ("+err.Error()+"); `eki review "+r.Task.ID+"` shows it."
	}
	diff.Colour()
	return render(w, "review.html", reviewPage{frame: reviewFrame(r.Task.ID+" · "+r.Task.Title, r.Live), Review: &r, Diff: diff})
}
