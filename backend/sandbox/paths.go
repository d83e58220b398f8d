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

// resolveFolders follows every link but one that a path ends in.
func resolveFolders(paths []string) (resolved []string) {
	for _, path := range paths {
		for _, dir := range resolve([]string{filepath.Dir(filepath.Clean(path))}) {
			if len(resolve([]string{path})) > 0 {
				resolved = append(resolved, filepath.Join(dir, filepath.Base(path)))
			}
		}
	}
	return resolved
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// entries gives the paths in a folder, and nothing for a file.
func entries(folder string) (paths []string) {
	found, _ := os.ReadDir(folder)
	for _, entry := range found {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}
