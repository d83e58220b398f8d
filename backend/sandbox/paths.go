package sandbox

import (
	"os"
	"path/filepath"
)

// resolve follows links, because sandboxes compare real paths and Codex will not start if told to hide a link.
// It drops what is missing, and devices: a history file is often a link to /dev/null.
func resolve(paths []string) (resolved []string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeDevice != 0 || !filepath.IsAbs(path) {
			continue
		}
		if target, err := filepath.EvalSymlinks(path); err == nil {
			resolved = append(resolved, target)
		}
	}
	return resolved
}

// entries gives the paths in a folder, and nothing for a file.
func entries(folder string) (paths []string) {
	found, _ := os.ReadDir(folder)
	for _, entry := range found {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}
