package pages

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// Save replaces the page's file in one step, so that Quick Look never shows half of it.
func (r Review) Save(path, version string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	if err = r.Write(file, Edition{Version: r.Task.ID + " " + version}); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(err, file.Cleanup())
}

// SavedVersion is the version that Save was given, or "" for a file that is missing or not this task's
// own, such as a copy that the user has made.
func SavedVersion(path, task string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 512))
	_, rest, _ := strings.Cut(string(head), `<html lang="en" data-version="`+task+" ")
	version, _, _ := strings.Cut(rest, `"`)
	return version
}
