package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"eki/test/rig"
)

var (
	link         = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

func prose(t *testing.T, page string) string { return fenced.ReplaceAllString(read(t, page), "") }

// anchors names a page's headings as GitHub does.
func anchors(t *testing.T, page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func pages(t *testing.T, folder string) []string {
	found, err := filepath.Glob(filepath.Join(rig.Checkout(), folder, "*.md"))
	if err != nil || len(found) == 0 {
		t.Fatalf("no pages in %q: %v", folder, err)
	}
	return found
}

func TestLinksResolve(t *testing.T) {
	for _, page := range slices.Concat(pages(t, "."), pages(t, "docs")) {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", filepath.Base(page), match[1], err)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s, but the headings there are %v", filepath.Base(page), match[1], anchors(t, target))
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, filepath.Join(rig.Checkout(), "README.md"))
	for _, page := range pages(t, "docs") {
		if name := "docs/" + filepath.Base(page); !strings.Contains(readme, "]("+name+")") {
			t.Errorf("README.md does not link to %s", name)
		}
	}
}
