package cells

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestWrapBreaksAtSpacesAndThenWithinWords(t *testing.T) {
	for text, want := range map[string]string{
		"one two three":      "one two\nthree",
		"a\n  indented text": "a\n \nindented\ntext",
		"abcdefghijk l":      "abcdefgh\nijk l",
		"日本語の文章です":           "日本語の\n文章です",
	} {
		if got := Wrap(text, 8); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWrapFitsEveryLineAndLosesOnlySpaces(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "word", " ", "\n", "日本", "é", "👩‍💻"})
	rapid.Check(t, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""), rapid.IntRange(2, 12).Draw(t, "width")
		wrapped := Wrap(text, width)
		for line := range strings.Lines(wrapped) {
			if Width(line) > width {
				t.Fatalf("%q is too wide", line)
			}
		}
		if strings.Join(strings.Fields(wrapped), "") != strings.Join(strings.Fields(text), "") {
			t.Fatalf("got %q", wrapped)
		}
	})
}

func TestStripKeepsOnlyTheText(t *testing.T) {
	if got := Strip("\x1b[1;31mred\x1b[m \x1b]8;;http://x\x1b\\link\x1b]8;;\a \x1b(Bé\r\n"); got != "red link é\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestSequencesThatAreNeverClosedTakeNoLongerThanText(t *testing.T) {
	for _, opener := range []string{"]", "P", "X", "^", "_"} {
		plain := strings.Repeat(opener, 1<<18)
		text := strings.Repeat("\x1b"+opener, len(plain))
		same := make(chan bool, 1)
		go func() {
			same <- Strip(text) == plain && Width(text) == len(plain) &&
				Truncate(text, 8, "…") == Truncate(plain, 8, "…") && Wrap(text, 8) == Wrap(plain, 8)
		}()
		select {
		case ok := <-same:
			if !ok {
				t.Errorf("ESC %s was not taken for the text %[1]s", opener)
			}
		case <-time.After(20 * time.Second):
			t.Fatalf("a line of ESC %s takes too long", opener)
		}
	}
}

func TestTruncateKeepsTheStyleAndItsEnd(t *testing.T) {
	if got := Truncate("\x1b[1m日本語の文章\x1b[m", 6, "…"); got != "\x1b[1m日本…\x1b[m" {
		t.Errorf("got %q", got)
	}
}
