package term

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestCleanLeavesNoControlCharacter(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b", "\x1b[", "\x1b]", "\x1bP", "\a", "\u009b", "\x9b", "\r", "\n", "2J"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		clean := Clean(text)
		if strings.ContainsFunc(clean, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("got %q", clean)
		}
		if strings.Count(clean, "\n") != strings.Count(text, "\n") {
			t.Fatalf("a line was lost: %q", clean)
		}
	})
}

func TestTableAlignsWideTextAndCutsTheLastColumn(t *testing.T) {
	var out strings.Builder
	(&Stream{Raw: &out, Width: 32}).Table([][]any{{"日本語", Red.Of("a\nb")}, {1, strings.Repeat("x", 40)}})
	if want := "日本語  a b\n1       " + strings.Repeat("x", 23) + "…\n"; out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestARemarkInATableIsWrappedWhereOtherTextIsCut(t *testing.T) {
	var out strings.Builder
	const long = "one two three four five six seven"
	(&Stream{Raw: &out, Width: 28}).Table([][]any{{"id", long}, {"", long}})
	if want := "id  one two three four five…\n    one two three four five\n    six seven\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}
