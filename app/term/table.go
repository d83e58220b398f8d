package term

import (
	"bufio"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	// A last column is never cut to less than this.
	minLastColumn = 24
	columnGap     = 2
)

// Table prints rows in columns, a line each. A cell may be Styled. On a terminal the last
// column is cut to fit, but a remark, which is a row of an empty cell and a text, is wrapped.
func (s *Stream) Table(rows [][]any) {
	cells := make([][]Styled, len(rows))
	for i, row := range rows {
		for _, value := range row {
			cells[i] = append(cells[i], styled(value))
		}
	}
	s.StyledTable(cells)
}

// StyledTable is Table without the cost of boxing each cell, for long lists.
func (s *Stream) StyledTable(rows [][]Styled) {
	var widths []int
	for _, row := range rows {
		for i := range len(row) - 1 {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			_, width := cellText(row[i].Text)
			widths[i] = max(widths[i], width+columnGap)
		}
	}
	out := bufio.NewWriterSize(s.Raw, 16<<10)
	defer out.Flush()
	write := func(row ...Styled) {
		_, _ = out.Write(s.appendLine(out.AvailableBuffer(), row, widths)) // a reader that has left needs no more
	}
	for _, row := range rows {
		if len(row) != 2 || row[0].Text != "" || s.Width == 0 {
			write(row...)
			continue
		}
		text, _ := cellText(row[1].Text)
		for line := range strings.SplitSeq(ansi.Wrap(text, max(s.Width-widths[0], minLastColumn), ""), "\n") {
			write(row[0], row[1].Style.Of(line))
		}
	}
}

func (s *Stream) appendLine(line []byte, row []Styled, widths []int) []byte {
	used, column := 0, 0
	for i, cell := range row {
		text, width := cellText(cell.Text)
		if i == len(row)-1 && s.Width > 0 {
			text = ansi.Truncate(text, max(s.Width-column, minLastColumn), "…")
		}
		if text != "" {
			line = append(line, strings.Repeat(" ", column-used)...)
			line = append(line, s.paint(cell.Style, text)...)
			used = column + width
		}
		if i < len(row)-1 {
			column += widths[i]
		}
	}
	return append(line, '\n')
}

// cellText makes text safe and one line, and measures it.
func cellText(text string) (_ string, width int) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text, len(text)
	}
	if text = Clean(text); strings.ContainsAny(text, "\n\t") { // else it keeps its indent
		text = OneLine(text)
	}
	return text, ansi.StringWidth(text)
}
