package server

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/pages"
	"eki/backend/review"
)

// reviewPages keeps reviews/ holding a page for each task that waits for the user, and for no other.
type reviewPages struct {
	reviews review.Reviews
	// Both are by task, and are caches of what the files say.
	versions map[string]string
	clashes  map[string][]api.Clash
}

func keepReviewPages(ctx context.Context, e *engine.Engine) {
	s := reviewPages{review.Reviews{Flow: e.Flow}, map[string]string{}, map[string][]api.Clash{}}
	// What an engine that was killed had half written.
	unfinished, _ := filepath.Glob(e.Home.Path("reviews", ".*.html[0-9]*"))
	for _, file := range unfinished {
		os.Remove(file)
	}
	afterChanges(ctx, e, "update the review pages", s.update)
}

func (s *reviewPages) update(ctx context.Context) error {
	tasks, err := s.reviews.Store.WaitingTasks(ctx)
	if err != nil {
		return err
	}
	wanted := make(map[string]string, len(tasks))
	for _, task := range tasks {
		wanted[task.ID] = pages.VersionOf(task.Facts)
	}
	// A page names the tasks that it will conflict with, so theirs are written again if that changes.
	outdated := map[string]bool{}
	compare := func(id string, now []api.Clash) {
		for _, clash := range slices.Concat(s.clashes[id], now) {
			outdated[clash.Task] = outdated[clash.Task] || !slices.Equal(filesAgainst(clash.Task, now), filesAgainst(id, s.clashes[clash.Task]))
		}
		s.clashes[id] = now
	}
	saved, wrote := s.saved(), false
	for id := range saved {
		if wanted[id] == "" {
			review, _ := s.reviews.Show(ctx, id) // one that has been accepted is still in the way
			compare(id, review.Clashes)
			delete(s.clashes, id)
			os.Remove(s.reviews.Home.ReviewFile(id))
		}
	}
	for _, task := range tasks {
		if saved[task.ID] != wanted[task.ID] {
			compare(task.ID, s.write(ctx, task.ID, wanted[task.ID]))
			outdated[task.ID], wrote = false, true
		}
	}
	for id, due := range outdated {
		if due && wanted[id] != "" {
			s.clashes[id], wrote = s.write(ctx, id, wanted[id]), true
		}
	}
	if wrote {
		debug.FreeOSMemory() // a long diff would otherwise stay in an idle engine for minutes
	}
	return nil
}

func filesAgainst(task string, clashes []api.Clash) []string {
	if i := slices.IndexFunc(clashes, func(clash api.Clash) bool { return clash.Task == task }); i >= 0 {
		return clashes[i].Files
	}
	return nil
}

// saved gives the version of each page on disk. Files that eki did not write are left out, and so left alone.
func (s *reviewPages) saved() map[string]string {
	files, _ := os.ReadDir(s.reviews.Home.Reviews()) // missing until the first page
	saved := make(map[string]string, len(files))
	for _, file := range files {
		id, isPage := strings.CutSuffix(file.Name(), ".html")
		if !isPage {
			continue
		}
		version, known := s.versions[id]
		if !known {
			version = pages.SavedVersion(s.reviews.Home.ReviewFile(id), id)
		}
		if version != "" {
			saved[id] = version
		}
	}
	s.versions = saved
	return saved
}

// write returns the clashes that the page names.
func (s *reviewPages) write(ctx context.Context, id, version string) []api.Clash {
	var page pages.Review
	var err error
	stored := version
	if page.Review, err = s.reviews.Show(ctx, id); err != nil {
		// Under another version, so that the next engine tries again.
		page.Unreadable, stored = err.Error(), "unreadable"
		page.Task, err = s.reviews.View(ctx, id)
	}
	if ctx.Err() != nil {
		return nil
	}
	brief, _ := os.ReadFile(s.reviews.Home.TaskFile(id)) // the page is worth having without it
	page.Brief = string(brief)
	path := s.reviews.Home.ReviewFile(id)
	if err == nil {
		err = page.Save(path, stored)
	}
	if err != nil {
		slog.Error("write a review page", "task", id, "error", err)
		os.Remove(path) // none is better than an old one
	}
	s.versions[id] = version
	return page.Clashes
}
