package program

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

const placeholdersFile = "placeholders.json"

// Placeholders are the empty files and folders that a sandbox makes in order to mount over them.
type Placeholders struct {
	Paths  []string            `json:"paths"`  // a folder comes after what is in it
	Shared map[string][]string `json:"shared"` // by folder: other turns make these too, and the last to end removes them
}

// Expect records, for tidying, those of the paths that do not exist yet, and returns them.
func (f Folder) Expect(p Placeholders) ([]string, error) {
	p.Paths = slices.DeleteFunc(p.Paths, func(path string) bool {
		_, err := os.Lstat(path)
		return !errors.Is(err, fs.ErrNotExist)
	})
	return p.Paths, f.Save(placeholdersFile, p)
}

// share tells other turns that this one uses the shared placeholders: removing one would fail a command that is starting.
func (f Folder) share() (release func()) {
	var p Placeholders
	f.Load(placeholdersFile, &p)
	var held []*os.File
	for folder := range p.Shared {
		held = append(held, lock(folder, syscall.LOCK_SH))
	}
	return func() {
		for _, folder := range held {
			_ = folder.Close()
		}
	}
}

// lock gives nil rather than wait, since any program may lock a folder.
func lock(path string, how int) *os.File {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	if syscall.Flock(int(folder.Fd()), how|syscall.LOCK_NB) != nil {
		_ = folder.Close()
		return nil
	}
	return folder
}

func (f Folder) tidy() error {
	var p Placeholders
	f.Load(placeholdersFile, &p)
	var problems []error
	for _, path := range p.Paths {
		problems = append(problems, removePlaceholder(path))
	}
	for folder, names := range p.Shared {
		if alone := lock(folder, syscall.LOCK_EX); alone != nil {
			for _, name := range names {
				problems = append(problems, removePlaceholder(filepath.Join(folder, name)))
			}
			_ = alone.Close()
		}
	}
	// Only once: later, a file of the same name is somebody else's.
	return errors.Join(append(problems, os.RemoveAll(f.Path(placeholdersFile)), os.RemoveAll(f.Private()))...)
}

// removePlaceholder spares whatever has content. A placeholder file is also read-only, which git's own lock is not.
func removePlaceholder(path string) error {
	switch info, _ := os.Lstat(path); {
	case info == nil:
	case info.IsDir():
		_ = syscall.Rmdir(path)
	case info.Mode().IsRegular() && info.Size() == 0 && info.Mode()&0o222 == 0:
		return os.Remove(path)
	}
	return nil
}
