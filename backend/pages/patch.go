package pages

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eki/backend/api"
	"eki/backend/pages/diffview"
	"eki/backend/pages/syntax"
)

// Patch writes the review page of a .diff or .patch file. It writes nothing if the file cannot be read as one.
func Patch(w io.Writer, name string, content []byte) error {
	if len(content) > api.MaxDiff {
		return fmt.Errorf("%s is over %d MB, too large for a page; open it in an editor", name, api.MaxDiff>>20)
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	diff, err := diffview.Parse(asWritten(string(content)))
	if err != nil {
		return fmt.Errorf("%s is damaged or cut short (%w); make it again with `git diff` or `diff -u`", name, err)
	}
	if len(diff.Files)+len(diff.Unshown) == 0 {
		return fmt.Errorf("%s holds no unified diff; make one with `git diff` or `diff -u`", name)
	}
	diff.Colour(syntax.For, colourNow)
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
