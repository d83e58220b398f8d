// Package docs keeps the manual true: its links lead somewhere, and its guide works.
package docs

import (
	"os"
	"regexp"
	"testing"
)

var fenced = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
