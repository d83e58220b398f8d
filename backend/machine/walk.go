package machine

import (
	"io/fs"
	"iter"
	"path/filepath"
)

// Size is the length of all the files under root.
func Size(root string) (bytes int64) {
	for file := range FilesUnder(root) {
		bytes += file.Size()
	}
	return bytes
}

// FilesUnder passes over what cannot be read.
func FilesUnder(root string) iter.Seq[fs.FileInfo] {
	return func(yield func(fs.FileInfo) bool) {
		_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, unread error) error {
			if unread == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil && !yield(info) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}
