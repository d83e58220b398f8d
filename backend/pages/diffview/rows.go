package diffview

import (
	"iter"
	"strings"
)

// Row is one line of a file's unified view, for a layout other than HTML.
type Row struct {
	Sign     string // "+", "-", " ", or "@" for a hunk's heading
	Old, New int64  // 0 on the side that it is missing from
	// Parts is the text, in pieces that are in turn unchanged and changed.
	Parts  []string
	Ending string
}

// Rows gives the file's hunks line by line. Nothing in them is hidden from a reader or obeyed by a terminal.
func (f *File) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, h := range f.hunks {
			rowsOf(h.lines) // marks the changed words
			if !yield(Row{Sign: "@", Parts: []string{h.heading}}) {
				return
			}
			for _, l := range h.lines {
				row, from := Row{Sign: l.op.String(), Old: l.old, New: l.new, Ending: l.ending}, 0
				for _, change := range l.changes {
					row.Parts, from = append(row.Parts, l.text[from:change.start], l.text[change.start:change.end]), change.end
				}
				if row.Parts = append(row.Parts, l.text[from:]); !yield(row) {
					return
				}
			}
		}
	}
}

// Spelled is a patch with its control characters spelled out, so that removing them cannot hide a change.
func Spelled(patch string) string {
	lines := strings.Split(patch, "\n")
	for i, line := range lines {
		lines[i] = visible(line)
	}
	return strings.Join(lines, "\n")
}
