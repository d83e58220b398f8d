package diffview

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/dustin/go-humanize"
)

const (
	// blockRows is the most rows in one block. Of a long diff, the browser lays out only the blocks in view.
	blockRows = 200
	// foldedLine is the length in bytes past which the rest of a line is folded away.
	foldedLine = 4000
)

// Long reports whether laying out all of the diff at once would keep the reader waiting.
func (d *Diff) Long() bool { return d.Added+d.Deleted > 5*blockRows }

// writer writes the lines themselves, for which a template is too slow. Every text passes through escape.
type writer struct{ strings.Builder }

func (w *writer) escape(text string) { w.WriteString(html.EscapeString(text)) }

func (w *writer) hunk(h hunk) {
	w.WriteString(`<div class="hunk">`)
	w.escape(h.heading)
	w.WriteString("</div>\n")
	for rows := range slices.Chunk(rowsOf(h.lines), blockRows) {
		fmt.Fprintf(w, `<div class="block" style="--rows:%d">`, len(rows))
		for len(rows) > 0 {
			n := slices.IndexFunc(rows, row.isContext)
			switch n {
			case 0:
				w.line(rows[0].left)
				rows = rows[1:]
				continue
			case -1:
				n = len(rows)
			}
			w.change(rows[:n])
			rows = rows[n:]
		}
		w.WriteString("</div>\n")
	}
}

func (r row) isContext() bool { return r.left == r.right }

func rowsOf(lines []line) (rows []row) {
	take := func(op gitdiff.LineOp) (run []line) {
		n := 0
		for n < len(lines) && lines[n].op == op {
			n++
		}
		run, lines = lines[:n], lines[n:]
		return run
	}
	for len(lines) > 0 {
		context := take(gitdiff.OpContext)
		for i := range context {
			rows = append(rows, row{&context[i], &context[i]})
		}
		rows = append(rows, pair(take(gitdiff.OpDelete), take(gitdiff.OpAdd))...)
	}
	return rows
}

// change writes the left column and then the right, which is also the order of the unified view.
// Gaps keep the columns level in the split view; those at the end need no element.
func (w *writer) change(rows []row) {
	column := func(gap string, side func(row) *line) {
		gaps := 0
		for _, r := range rows {
			if l := side(r); l == nil {
				gaps++
			} else {
				w.WriteString(strings.Repeat(gap, gaps))
				w.line(l)
				gaps = 0
			}
		}
	}
	w.WriteString(`<div class="change">`)
	column(`<div class="gap left"></div>`, func(r row) *line { return r.left })
	column(`<div class="gap right"></div>`, func(r row) *line { return r.right })
	w.WriteString("</div>")
}

func (w *writer) line(l *line) {
	class := [...]string{gitdiff.OpContext: "same", gitdiff.OpDelete: "del", gitdiff.OpAdd: "add"}[l.op]
	w.WriteString(`<div class="line ` + class + `"`)
	if l.op != gitdiff.OpAdd {
		w.WriteString(` data-old="` + strconv.FormatInt(l.old, 10) + `"`)
	}
	if l.op != gitdiff.OpDelete {
		w.WriteString(` data-new="` + strconv.FormatInt(l.new, 10) + `"`)
	}
	w.WriteString(">")
	w.code(l)
	if l.op == gitdiff.OpContext {
		// The split view shows it on both sides, with no script to copy it.
		w.code(l)
	}
	w.WriteString("</div>\n")
}

func (w *writer) code(l *line) {
	cut := min(len(l.text), foldedLine)
	for cut < len(l.text) && !utf8.RuneStart(l.text[cut]) {
		cut--
	}
	w.WriteString("<code>")
	w.marked(l, 0, cut)
	if cut < len(l.text) {
		fmt.Fprintf(w, "<details><summary>%s more on this line</summary>", humanize.Bytes(uint64(len(l.text)-cut)))
		w.marked(l, cut, len(l.text))
		w.WriteString("</details>")
	}
	if l.ending != "" {
		w.WriteString(`<small>` + l.ending + `</small>`)
	}
	w.WriteString("</code>")
}

// marked writes part of a line with its changed words outside and its colours inside, so that tags nest.
func (w *writer) marked(l *line, from, to int) {
	segments(l.changes, from, to, func(change *span, from, to int) {
		if change != nil {
			w.WriteString("<mark>")
			defer w.WriteString("</mark>")
		}
		segments(l.colours, from, to, func(colour *span, from, to int) {
			if colour != nil {
				w.WriteString(`<span class="` + colour.class + `">`)
				defer w.WriteString("</span>")
			}
			w.escape(l.text[from:to])
		})
	})
}

// segments visits the range in pieces, each with the span that covers it or nil.
func segments(spans []span, from, to int, visit func(s *span, from, to int)) {
	for i := range spans {
		start, end := max(spans[i].start, from), min(spans[i].end, to)
		if start >= end {
			continue
		}
		if from < start {
			visit(nil, from, start)
		}
		visit(&spans[i], start, end)
		from = end
	}
	if from < to {
		visit(nil, from, to)
	}
}
