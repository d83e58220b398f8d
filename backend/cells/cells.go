// Package cells measures and fits text as a terminal lays it out. It stands on displaywidth, which, unlike
// the libraries that offer all of this, builds no tables when eki starts.
package cells

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const (
	escape     = "\x1b"
	terminator = escape + `\` // closes a sequence that carries text
)

// An escape sequence is then one character, of no width.
var terminal = displaywidth.Options{ControlSequences: true}

// Width is how many cells a line takes.
func Width(line string) int { return terminal.String(Strip(line)) }

// Truncate cuts a line that is too wide, so that it fits with tail after it.
func Truncate(line string, width int, tail string) string {
	return terminal.TruncateString(sift(line, true), width, tail)
}

// Strip removes escape sequences.
func Strip(text string) string { return sift(text, false) }

// sift drops each ESC that opens no whole sequence, and the whole ones too unless they are to be kept.
// As on a terminal, a sequence goes no further than the next ESC. The library would search
// all the rest of the text for the end of each, which takes minutes for a megabyte of them.
func sift(text string, keepWhole bool) string {
	if !strings.Contains(text, escape) {
		return text
	}
	var sifted strings.Builder
	for {
		plain, rest, found := strings.Cut(text, escape)
		if sifted.WriteString(plain); !found {
			return sifted.String()
		}
		text = text[len(plain):]
		body, _, _ := strings.Cut(rest, escape)
		characters := terminal.StringGraphemes(text[:min(len(escape)+len(body)+len(terminator), len(text))])
		characters.Next()
		sequence := characters.Value()
		if text = text[len(sequence):]; keepWhole && sequence != escape {
			sifted.WriteString(sequence)
		}
	}
}

// Wrap breaks each line that is too wide: at its last space that fits, or else within a word.
func Wrap(text string, width int) string {
	var wrapped []byte
	used, space, usedToSpace := 0, -1, 0
	for characters := terminal.StringGraphemes(sift(text, true)); characters.Next(); {
		character, size := characters.Value(), characters.Width()
		if character == " " && used >= width {
			character = "\n"
		}
		if strings.HasSuffix(character, "\n") {
			wrapped, used, space = append(wrapped, character...), 0, -1
			continue
		}
		if used+size > width && space >= 0 {
			wrapped[space], used, space = '\n', used-usedToSpace, -1
		}
		if used+size > width && used > 0 {
			wrapped, used = append(wrapped, '\n'), 0
		}
		if used += size; character == " " {
			space, usedToSpace = len(wrapped), used
		}
		wrapped = append(wrapped, character...)
	}
	return string(wrapped)
}
