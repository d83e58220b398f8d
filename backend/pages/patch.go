package pages

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eki/backend/pages/diffview"
)

// MaxDiff is the size in bytes of the largest diff that a page shows.
const MaxDiff = 32 << 20

// Patch writes the review page of a .diff or .patch file. It writes nothing if the file cannot be read as one.
func Patch(w io.Writer, name string, file io.Reader) error {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxDiff+1))
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	if len(content) > MaxDiff {
		return fmt.Errorf("%s is over %d MB, too large for a page; open it in an editor", name, MaxDiff>>20)
	}
	diff, err := diffview.Parse(asWritten(string(content)))
	if err != nil {
		return fmt.Errorf("%s is damaged or cut short (%w); make it again with `git diff` or `diff -u`", name, err)
	}
	if len(diff.Files)+len(diff.Unshown) == 0 {
		return fmt.Errorf("%s holds no unified diff; make one with `git diff` or `diff -u`", name)
	}
	diff.Colour(colourNow)
	return render(w, "review.html", reviewPage{frame: reviewFrame(name, Edition{}), Diff: diff})
}

// asWritten undoes what happens to a patch on its way into a file: a terminal's colours, Windows line endings,
// a lost last newline. Carriage returns on only some lines are part of the change.
func asWritten(text string) string {
	if strings.HasPrefix(text, "\x1b[") {
		text = ansi.Strip(text)
	}
	if strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}
