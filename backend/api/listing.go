package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Listing is the little that a table of runs shows. It is several times quicker to make and read than the runs themselves.
type Listing struct {
	// A run a line, newest first, with tabs between id, state, created, started, ended, provider and title.
	// Times are Unix milliseconds, or 0.
	Lines   string
	Waiting map[RunID]string
}

// Send writes Waiting as a line of JSON, and then the lines as they are.
func (l Listing) Send(w io.Writer) {
	_ = json.NewEncoder(w).Encode(l.Waiting) // a client that has left needs no reply
	_, _ = io.WriteString(w, l.Lines)
}

// Listing lists the newest runs, or all of them if limit is 0.
func (c *Client) Listing(ctx context.Context, limit int) (l Listing, err error) {
	reply, err := c.fetch(ctx, http.MethodGet, "/listing", limit)
	if err != nil {
		return l, err
	}
	waiting, lines, _ := bytes.Cut(reply, []byte("\n"))
	l.Lines = string(lines)
	err = json.Unmarshal(waiting, &l.Waiting)
	return l, err
}

// Runs gives each run with only those fields. The value is reused.
func (l Listing) Runs() iter.Seq[*Run] {
	return func(yield func(*Run) bool) {
		var run Run
		var started, ended time.Time
		for line := range strings.Lines(l.Lines) {
			field := func() (text string) {
				text, line, _ = strings.Cut(line, "\t")
				return text
			}
			moment := func(at *time.Time) *time.Time {
				milliseconds, _ := strconv.ParseInt(field(), 10, 64)
				if *at = time.UnixMilli(milliseconds); milliseconds == 0 {
					return nil
				}
				return at
			}
			run.ID, _ = ParseRunID(field())
			run.State = State(field())
			moment(&run.CreatedAt)
			run.StartedAt, run.EndedAt = moment(&started), moment(&ended)
			run.Provider, run.Title, run.Waiting = field(), strings.TrimSuffix(line, "\n"), l.Waiting[run.ID]
			if !yield(&run) {
				return
			}
		}
	}
}
