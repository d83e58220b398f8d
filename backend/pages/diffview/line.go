package diffview

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// longLine is the length in bytes past which a line gets no colours.
const longLine = 1000

type line struct {
	op       gitdiff.LineOp
	old, new int64 // 0 on the side that it is missing from
	text     string
	ending   string // said only when it is unusual
	colours  []span
	changes  []span
}

// span is a range of bytes in a line's text.
type span struct {
	start, end int
	class      string
}

func readLines(fragment *gitdiff.TextFragment, showCR bool) []line {
	lines := make([]line, len(fragment.Lines))
	oldNumber, newNumber := fragment.OldPosition, fragment.NewPosition
	for i, source := range fragment.Lines {
		l := &lines[i]
		text, hasCR := strings.CutSuffix(strings.TrimSuffix(source.Line, "\n"), "\r")
		l.op, l.text = source.Op, visible(text)
		if source.NoEOL() {
			l.ending = "no newline at the end"
		} else if hasCR && showCR {
			l.ending = "CRLF"
		}
		if source.Old() {
			l.old, oldNumber = oldNumber, oldNumber+1
		}
		if source.New() {
			l.new, newNumber = newNumber, newNumber+1
		}
	}
	return lines
}

func mixesLineEndings(fragments []*gitdiff.TextFragment) bool {
	var crlf, lf bool
	for _, fragment := range fragments {
		for _, l := range fragment.Lines {
			if strings.HasSuffix(l.Line, "\r\n") {
				crlf = true
			} else if !l.NoEOL() {
				lf = true
			}
		}
	}
	return crlf && lf
}

// visible spells out what a browser would hide or obey, such as the controls that make code read in another order.
func visible(text string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	return spell(text, isHidden)
}

// AsUTF8 spells out the bytes of another encoding. JSON would make them all one character, and so hide a change.
func AsUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return spell(text, func(rune) bool { return false })
}

func spell(text string, hidden func(rune) bool) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)):
			fmt.Fprintf(&out, `‹\x%02X›`, text[i])
		case hidden(r):
			fmt.Fprintf(&out, "‹%U›", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	// The joiners are a normal part of emoji and of several scripts.
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r)
}
