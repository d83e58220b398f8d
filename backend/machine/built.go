package machine

import (
	"os"
	"path/filepath"
	"slices"
)

// Built is what a build keeps in a folder.
type Built int

// The zero value is a folder whose name says nothing.
const (
	Dependencies Built = iota + 1
	Cache              // which its tool checks against the source
	Output
)

// BuiltIn has the one list of the folders that builds make, which docs/undo.md states.
// It is not sure of a name that people also give to folders of their own.
func BuiltIn(folder string) (kind Built, sure bool) {
	switch filepath.Base(folder) {
	case "node_modules", ".venv", "venv", "Pods", ".dart_tool":
		return Dependencies, true
	case "vendor", "deps", ".bundle", ".yarn":
		return Dependencies, false
	case "target", ".build", "_build", ".gradle", ".turbo", ".mypy_cache", ".zig-cache", "DerivedData":
		return Cache, true
	case ".next", ".nuxt", ".svelte-kit", ".parcel-cache", "__pycache__", ".pytest_cache", ".ruff_cache", ".tox":
		return Output, true
	case "dist", "coverage":
		return Output, false
	case "build": // CMake, Gradle and Flutter own theirs
		return Output, holds(folder, "CMakeCache.txt", "../build.gradle", "../build.gradle.kts", "../pubspec.yaml")
	}
	return 0, false
}

// TaggedAsCache reports whether a tool has marked a folder as one that needs no backup.
func TaggedAsCache(folder string) bool { return holds(folder, "CACHEDIR.TAG") }

func holds(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	})
}
