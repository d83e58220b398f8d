package menu

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"eki/test/rig"
)

func TestOpeningAFileKeepsOnlyRecentPages(t *testing.T) {
	client := rig.New(t).Client()
	dir, diff := t.TempDir(), filepath.Join(t.TempDir(), "x.diff")
	old := filepath.Join(dir, "old.html")
	write(t, old, "")
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-2*keepOpened)); err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"first", "second"} {
		write(t, diff, "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+"+word+"\n")
		page, err := writePage(t.Context(), client, dir, diff)
		if html, _ := os.ReadFile(page); err != nil || !strings.Contains(string(html), word) {
			t.Fatalf("%s: %v", word, err)
		}
	}
	if pages, _ := filepath.Glob(dir + "/*"); len(pages) != 2 {
		t.Errorf("kept %q", pages)
	}
}

func TestAFileThatIsNoDiffGivesAnErrorAndNoPage(t *testing.T) {
	client := rig.New(t).Client()
	dir, files := t.TempDir(), t.TempDir()
	write(t, filepath.Join(files, "notes.diff"), "just words\n")
	for name, want := range map[string]string{"notes.diff": "no unified diff", "gone.diff": "no such file", ".": "is a directory"} {
		if _, err := writePage(t.Context(), client, dir, filepath.Join(files, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if pages, _ := filepath.Glob(dir + "/*"); len(pages) != 0 {
		t.Errorf("wrote %q", pages)
	}
}
