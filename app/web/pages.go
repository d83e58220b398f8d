package web

import (
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/pages"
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

func servePage(root string, gather func(*http.Request) (page, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, err := gather(r)
		if err != nil {
			status := http.StatusBadGateway
			if refusal, ok := errors.AsType[*api.Error](err); ok {
				status = refusal.Status
			}
			http.Error(w, err.Error(), status)
			return
		}
		version := pages.VersionOf(p)
		tag := `"` + version + `"`
		w.Header().Set("ETag", tag)
		if r.Header.Get("If-None-Match") == tag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if p.Write(w, pages.Edition{Root: root, Version: version}) != nil {
			// Half a diff must not pass for the whole of it.
			panic(http.ErrAbortHandler)
		}
	}
}

func (b *Board) boardPage(r *http.Request) (page, error) {
	ctx, board := r.Context(), pages.Board{Now: time.Now()}
	var statusErr, tasksErr error
	board.Status, statusErr = b.client.Status(ctx, api.Caller{Env: os.Environ()})
	board.RecentTasks, tasksErr = b.client.RecentTasks(ctx, pages.ListedFinished)
	for _, states := range [][]api.State{{api.Running}, {api.Queued}, nil} {
		runs, err := b.client.Runs(ctx, api.RunFilter{States: states, Limit: listedRuns})
		if err != nil {
			return nil, err
		}
		board.Runs = append(board.Runs, slices.DeleteFunc(runs, func(run api.Run) bool { return states == nil && !run.State.Ended() })...)
	}
	return board, errors.Join(statusErr, tasksErr)
}

// taskPage leaves the diff until it is written, since most changes in the queue leave a task's page as it is.
type taskPage struct {
	pages.Review
	review func() (api.Review, error)
}

func (b *Board) taskPage(r *http.Request) (page, error) {
	ctx := r.Context()
	task, err := b.client.Task(ctx, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	brief, _ := os.ReadFile(b.home.TaskFile(task.ID)) // the page is worth having without it
	p := taskPage{review: func() (api.Review, error) { return b.client.Review(ctx, task.ID, api.Everything) }}
	p.Task, p.Brief = task, string(brief)
	for _, id := range slices.Backward(task.Runs) {
		run, err := b.client.Run(ctx, id)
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

func (b *Board) runPage(r *http.Request) (page, error) {
	id, err := api.ParseRunID(r.PathValue("id"))
	if err != nil {
		return nil, api.NotFound("%w", err)
	}
	run, err := b.client.Run(r.Context(), id)
	run.Text, run.Answer = lastOf(strings.NewReader(run.Text)), lastOf(strings.NewReader(run.Answer))
	return pages.Run{
		RunDetail: run,
		Stdout:    tail(b.home.OutputFile(id, api.StdoutEvent)),
		Stderr:    tail(b.home.OutputFile(id, api.StderrEvent)),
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
