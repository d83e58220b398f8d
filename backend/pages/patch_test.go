package pages_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"eki/backend/api"
	"eki/backend/pages"
)

const smallPatch = `diff --git a/main.go b/main.go
index 1111111..2222222 100644
--- a/main.go
+++ b/main.go
@@ -1,3 +1,3 @@
 package main

-const greeting = "héllo"
+const greeting = "bonjour"
`

func patchPage(t *testing.T, patch string) string {
	t.Helper()
	var page strings.Builder
	if err := pages.Patch(&page, "change.diff", []byte(patch)); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestAPatchReadsTheSameHoweverItWasSaved(t *testing.T) {
	windows := strings.ReplaceAll(smallPatch, "\n", "\r\n")
	powershell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	want := patchPage(t, smallPatch)
	for name, saved := range map[string]string{
		"CRLF":            windows,
		"CRLF in part":    strings.Replace(smallPatch, "\n", "\r\n", 3),
		"BOM":             "\ufeff" + smallPatch,
		"UTF-16":          powershell,
		"no last newline": strings.TrimSuffix(smallPatch, "\n"),
		"colours":         "\x1b[1m" + strings.ReplaceAll(smallPatch, "\n", "\x1b[m\n"),
		"a note above":    "Try this:\n\n" + smallPatch,
		"plain":           "--- main.go.orig\t2026-01-02 10:00:00 +0000\n+++ main.go\n" + strings.SplitAfter(smallPatch, "+++ b/main.go\n")[1],
	} {
		if patchPage(t, saved) != want {
			t.Errorf("%s gives another page", name)
		}
	}
}

func TestABadPatchIsRefusedWithItsCause(t *testing.T) {
	mail := "From " + strings.Repeat("a", 40) + " Mon Sep 17 00:00:00 2001\n"
	for want, patch := range map[string]string{
		"holds no unified diff":          "1c1\n< a\n---\n> b\n",
		"over 32 MB":                     strings.Repeat("x", api.MaxDiff+1),
		"cut short (line 5: fragment":    strings.TrimSuffix(smallPatch, "+const greeting = \"bonjour\"\n"),
		"(line 19: invalid line operati": mail + smallPatch + mail + strings.Replace(smallPatch, "-const", "const", 1),
	} {
		var page strings.Builder
		err := pages.Patch(&page, "change.diff", []byte(patch))
		if err == nil || !strings.Contains(err.Error(), want) || page.Len() > 0 {
			t.Errorf("want %q and no page; got %v and %d bytes", want, err, page.Len())
		}
	}
}
