// Package term writes for people. Whatever it is given stays text: the only escape
// sequences that it lets through are those of its own styles.
package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Style is a look that terminals can give text.
type Style string

// The values are SGR parameters.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Styled is text with a look, which a Stream drops where there should be no colour.
type Styled struct {
	Style Style
	Text  string
}

// Of gives text this style.
func (s Style) Of(text string) Styled { return Styled{s, text} }

// Stream is standard output or standard error.
type Stream struct {
	// Raw is for bytes that must arrive as they are, such as JSON or a command's output.
	Raw io.Writer
	// IsTerminal is false for a pipe or a file.
	IsTerminal bool
	// Width is the terminal's, in cells; 0 if it is unknown or there is none.
	Width  int
	colour bool
}

// Open looks at what a file is connected to.
func Open(file *os.File) *Stream {
	s := &Stream{Raw: file, IsTerminal: IsTerminal(file)}
	if s.IsTerminal {
		s.Width, _, _ = term.GetSize(int(file.Fd()))
		s.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return s
}

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Printf is fmt.Printf with every argument made safe to show. An argument may be Styled.
func (s *Stream) Printf(format string, args ...any) { fmt.Fprint(s.Raw, s.Sprintf(format, args...)) }

// Sprintf returns what Printf would print.
func (s *Stream) Sprintf(format string, args ...any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, int64, float64, bool:
			safe[i] = arg
		default:
			safe[i] = s.render(styled(arg))
		}
	}
	return fmt.Sprintf(format, safe...)
}

func styled(value any) Styled {
	switch text := value.(type) {
	case Styled:
		return text
	case string:
		return Plain.Of(text)
	}
	return Plain.Of(fmt.Sprint(value))
}

func (s *Stream) render(text Styled) string { return s.paint(text.Style, Clean(text.Text)) }

func (s *Stream) paint(style Style, text string) string {
	if !s.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

// Clean removes escape sequences and control characters, but for newlines and tabs.
func Clean(text string) string {
	unsafe := func(r rune) bool {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		return reorders || unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	// A line at a time, so that a sequence that is never closed cannot swallow the rest.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.FieldsFunc(ansi.Strip(line), unsafe), "")
	}
	return strings.Join(lines, "\n")
}

// OneLine is Clean with all white space made single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }
