package machine

import (
	"slices"
	"strings"
)

// Within reports whether path is one of the folders or lies below one. All must be clean.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, ok := strings.CutPrefix(path, folder)
		return ok && (rest == "" || rest[0] == '/' || folder == "/")
	})
}
