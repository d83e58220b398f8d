package environ

import (
	"slices"
	"strings"
)

// Unset returns env without the named variables.
func Unset(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(names, name)
	})
}

// Set returns env with each NAME=value pair in place of any earlier value.
func Set(env []string, pairs ...string) []string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i], _, _ = strings.Cut(pair, "=")
	}
	return append(Unset(env, names...), pairs...)
}
