// Package cells measures and fits text as a terminal lays it out. It stands on displaywidth, which, unlike
// the libraries that offer all of this, builds no tables when eki starts.
package cells

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// An escape sequence is then one character, of no width.
var terminal = displaywidth.Options{ControlSequences: true}

// Width is how many cells a line takes.
func Width(line string) int { return terminal.String(line) }

// Truncate cuts a line that is too wide, so that it fits with tail after it.
func Truncate(line string, width int, tail string) string {
	return terminal.TruncateString(line, width, tail)
}

// Strip removes escape sequences.
func Strip(text string) string {
	var plain strings.Builder
	for characters := terminal.StringGraphemes(text); characters.Next(); {
		if character := characters.Value(); character[0] != '\x1b' {
			plain.WriteString(character)
		}
	}
	return plain.String()
}

// Wrap breaks each line that is too wide: at its last space that fits, or else within a word.
func Wrap(text string, width int) string {
	var wrapped []byte
	used, space, usedToSpace := 0, -1, 0
	for characters := terminal.StringGraphemes(text); characters.Next(); {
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
