package machine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// RemoveAll also removes folders that were made read-only, as Go's module cache is.
func RemoveAll(root string) error {
	if err := os.RemoveAll(root); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // what stays in the way is reported below
		}
		return nil
	})
	return os.RemoveAll(root)
}
