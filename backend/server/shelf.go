package server

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/pages"
	"eki/backend/review"
)

// shelfRest keeps a burst of changes from costing a look at the tasks each.
const shelfRest = 100 * time.Millisecond

// shelf keeps reviews/ holding a page for each task that waits for the user, and for no other.
type shelf struct {
	desk review.Desk
	// Both are by task, and are caches of what the files say.
	versions map[string]string
	clashes  map[string][]api.Clash
}

func keepShelf(ctx context.Context, e *engine.Engine) {
	s := shelf{review.Desk{Store: e.Store, Home: e.Home}, map[string]string{}, map[string][]api.Clash{}}
	// What an engine that was killed had half written.
	unfinished, _ := filepath.Glob(e.Home.Path("reviews", ".*.html[0-9]*"))
	for _, file := range unfinished {
		os.Remove(file)
	}
	changes := e.Subscribe(ctx, 0)
	for {
		if err := s.update(ctx); err != nil && ctx.Err() == nil {
			slog.Error("update the review pages", "error", err)
		}
		time.Sleep(shelfRest)
		select {
		case <-ctx.Done():
			return
		case <-changes.C:
		}
	}
}

func (s *shelf) update(ctx context.Context) error {
	tasks, err := s.desk.Store.WaitingTasks(ctx)
	if err != nil {
		return err
	}
	wanted := make(map[string]string, len(tasks))
	for _, task := range tasks {
		wanted[task.ID] = pages.VersionOf(task.Facts)
	}
	// A page names the tasks that it will conflict with, so theirs change with it.
	rivals := map[string]bool{}
	noteRivals := func(id string) {
		for _, clash := range s.clashes[id] {
			rivals[clash.Task] = true
		}
	}
	saved := s.saved()
	for id := range saved {
		if wanted[id] == "" {
			noteRivals(id)
			delete(s.clashes, id)
			os.Remove(s.desk.Home.ReviewFile(id))
		}
	}
	wrote := false
	for _, task := range tasks {
		if saved[task.ID] != wanted[task.ID] {
			noteRivals(task.ID)
			s.write(ctx, task.ID, wanted[task.ID])
			noteRivals(task.ID)
			wrote = true
		}
	}
	for id := range rivals {
		if wanted[id] != "" {
			s.write(ctx, id, wanted[id])
		}
	}
	if wrote {
		debug.FreeOSMemory() // a long diff would otherwise stay in an idle engine for minutes
	}
	return nil
}

// saved gives the version of each page on disk. Files that eki did not write are left out, and so left alone.
func (s *shelf) saved() map[string]string {
	files, _ := os.ReadDir(s.desk.Home.Reviews()) // missing until the first page
	saved := make(map[string]string, len(files))
	for _, file := range files {
		id, isPage := strings.CutSuffix(file.Name(), ".html")
		if !isPage {
			continue
		}
		version, known := s.versions[id]
		if !known {
			version = pages.SavedVersion(s.desk.Home.ReviewFile(id), id)
		}
		if version != "" {
			saved[id] = version
		}
	}
	s.versions = saved
	return saved
}

func (s *shelf) write(ctx context.Context, id, version string) {
	var page pages.Review
	var err error
	stored := version
	if page.Review, err = s.desk.Show(ctx, id); err != nil {
		// Under another version, so that the next engine tries again.
		page.Unreadable, stored = err.Error(), "unreadable"
		page.Task, err = s.desk.Store.Task(ctx, id)
	}
	if ctx.Err() != nil {
		return
	}
	brief, _ := os.ReadFile(s.desk.Home.TaskFile(id)) // the page is worth having without it
	page.Brief = string(brief)
	path := s.desk.Home.ReviewFile(id)
	if err == nil {
		err = page.Save(path, stored)
	}
	if err != nil {
		slog.Error("write a review page", "task", id, "error", err)
		os.Remove(path) // none is better than an old one
	}
	s.versions[id], s.clashes[id] = version, page.Clashes
}
