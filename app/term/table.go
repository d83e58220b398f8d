package term

import (
	"bufio"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A last column is never cut to less than this.
const minLastColumn = 24

// Table prints rows in columns, a line each. A cell may be Styled. On a terminal the last
// column is cut to fit.
func (s *Stream) Table(rows [][]any) {
	cells := make([][]Styled, len(rows))
	var widths []int
	for i, row := range rows {
		for j, value := range row {
			cell := styled(value)
			if cell.Text = Clean(cell.Text); strings.ContainsAny(cell.Text, "\n\t") { // else it keeps its indent
				cell.Text = OneLine(cell.Text)
			}
			cells[i] = append(cells[i], cell)
			if j == len(widths) {
				widths = append(widths, 0)
			}
			if j < len(row)-1 {
				widths[j] = max(widths[j], ansi.StringWidth(cell.Text))
			}
		}
	}
	out := bufio.NewWriterSize(s.Raw, 64<<10)
	defer out.Flush()
	for _, row := range cells {
		_, _ = out.WriteString(s.tableLine(row, widths) + "\n") // a reader that has left needs no more
	}
}

func (s *Stream) tableLine(row []Styled, widths []int) string {
	var line strings.Builder
	used := 0
	for j, cell := range row {
		padding := 0
		if j < len(row)-1 {
			padding = widths[j] + 2 - ansi.StringWidth(cell.Text)
		} else if s.Width > 0 {
			cell.Text = ansi.Truncate(cell.Text, max(s.Width-used, minLastColumn), "…")
		}
		line.WriteString(s.paint(cell.Style, cell.Text) + strings.Repeat(" ", padding))
		used += widths[j] + 2
	}
	return strings.TrimRight(line.String(), " ")
}
