package worktree

import (
	"slices"
	"strings"
)

func unsetenv(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(names, name)
	})
}

func setenv(env []string, pairs ...string) []string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i], _, _ = strings.Cut(pair, "=")
	}
	return append(unsetenv(env, names...), pairs...)
}
