package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/engine"
	"eki/backend/pages"
	"eki/backend/review"
)

const (
	// The board lists this many each of the running, the queued and the latest runs.
	listedRuns = 40
	// outputTail is how many bytes of a request, an answer or a command's output a run's page shows.
	outputTail = 64 << 10
)

// page is facts that are cheap to gather and give its version, and that can then be written.
type page interface {
	Write(io.Writer, pages.Edition) error
}

// board gathers the facts of each page.
type board struct{ *engine.Engine }

func addPageRoutes(mux *http.ServeMux, e *engine.Engine) {
	mux.Handle("GET /pages/{$}", servePage("./", board{e}.frontPage))
	mux.Handle("GET /pages/task/{id}", servePage("../", board{e}.taskPage))
	mux.Handle("GET /pages/run/{id}", servePage("../", board{e}.runPage))
	mux.Handle("GET /patch-page", serve(func(_ context.Context, file api.PatchFile) (api.Page, error) {
		var html strings.Builder
		if err := pages.Patch(&html, file.Name, file.Content); err != nil {
			return api.Page{}, api.Refuse("%w", err)
		}
		return api.Page{HTML: html.String()}, nil
	}))
}

func servePage(root string, gather func(ctx context.Context, id string, caller api.Caller) (page, error)) http.HandlerFunc {
	return serveTask(func(ctx context.Context, id string, request api.PageRequest) (api.Page, error) {
		p, err := gather(ctx, id, api.Caller{Env: request.Env})
		if err != nil {
			return api.Page{}, err
		}
		var html strings.Builder
		version := pages.VersionOf(p)
		if version != request.Have {
			err = p.Write(&html, pages.Edition{Root: root, Version: version})
		}
		return api.Page{Version: version, HTML: html.String()}, err
	})
}

func (b board) frontPage(ctx context.Context, _ string, caller api.Caller) (page, error) {
	front := pages.Board{Now: time.Now()}
	var statusErr, tasksErr error
	front.Status, statusErr = b.Status(ctx, caller)
	front.RecentTasks, tasksErr = b.Tasks.RecentTasks(ctx, pages.ListedFinished)
	for _, states := range [][]api.State{{api.Running}, {api.Queued}, nil} {
		runs, err := b.Runs(ctx, api.RunFilter{States: states, Limit: listedRuns})
		if err != nil {
			return nil, err
		}
		front.Runs = append(front.Runs, slices.DeleteFunc(runs, func(run api.Run) bool { return states == nil && !run.State.Ended() })...)
	}
	return front, errors.Join(statusErr, tasksErr)
}

// taskPage leaves the diff until it is written, since most changes in the queue leave a task's page as it is.
type taskPage struct {
	pages.Review
	review func() (api.Review, error)
}

func (b board) taskPage(ctx context.Context, id string, _ api.Caller) (page, error) {
	task, err := b.Tasks.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	brief, _ := os.ReadFile(b.Home.TaskFile(task.ID)) // the page is worth having without it
	p := taskPage{review: func() (api.Review, error) { return review.Reviews{Flow: b.Flow}.Show(ctx, task.ID) }}
	p.Task, p.Brief = task, string(brief)
	for _, id := range slices.Backward(task.Runs) {
		run, err := b.Detail(ctx, id)
		if err != nil {
			return nil, err
		}
		p.Runs = append(p.Runs, run.Run)
	}
	return p, nil
}

func (p taskPage) Write(w io.Writer, edition pages.Edition) error {
	if review, err := p.review(); err != nil {
		p.Unreadable = err.Error()
	} else {
		p.Review.Review = review
	}
	return p.Review.Write(w, edition)
}

func (b board) runPage(ctx context.Context, name string, _ api.Caller) (page, error) {
	id, err := api.ParseRunID(name)
	if err != nil {
		return nil, api.NotFound("%w", err)
	}
	run, err := b.Detail(ctx, id)
	run.Text, run.Answer = lastOf(strings.NewReader(run.Text)), lastOf(strings.NewReader(run.Answer))
	return pages.Run{
		RunDetail: run,
		Stdout:    tail(b.Home.OutputFile(id, api.StdoutEvent)),
		Stderr:    tail(b.Home.OutputFile(id, api.StderrEvent)),
	}, err
}

// tail is empty for a run that has no such file.
func tail(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	return lastOf(file)
}

func lastOf(file io.ReadSeeker) string {
	var cut string
	if _, err := file.Seek(-outputTail, io.SeekEnd); err == nil {
		cut = "…"
	}
	text, _ := io.ReadAll(io.LimitReader(file, outputTail))
	return cut + strings.ToValidUTF8(string(text), "\uFFFD")
}
