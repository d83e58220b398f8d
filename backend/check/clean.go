package check

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/machine"
	"eki/backend/proc"
)

// Clean lists the Folders that are not in use, and removes those that the user has agreed to. The next check makes a new one.
func Clean(home config.Home, inUse, agreed []string) (found []api.Litter) {
	folders, _ := os.ReadDir(home.Path("checks")) // missing until the first check
	for _, folder := range folders {
		path := home.Path("checks", folder.Name())
		if slices.Contains(inUse, path) {
			continue
		}
		litter := api.Litter{Path: path, What: "checkouts for the checks of " + folder.Name(), Bytes: machine.Size(path)}
		if slices.Contains(agreed, path) {
			if err := free(path); err != nil {
				litter.Kept = err.Error()
			}
			litter.Removed = litter.Kept == ""
		}
		if litter.Bytes > 0 {
			found = append(found, litter)
		}
	}
	return found
}

// free leaves the empty lock files, which a check may be about to take.
func free(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); entry.IsDir() {
			err = errors.Join(err, freeCheckout(path))
		} else if filepath.Ext(path) != ".lock" {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func freeCheckout(dir string) error {
	lock, err := proc.TryLock(dir + ".lock")
	if err != nil {
		return fmt.Errorf("a check is using it: %w", err)
	}
	defer lock.Close()
	// Its record goes first, so that a part of the copy is never taken for the whole.
	if err := os.RemoveAll(filepath.Join(dir, warmthFile)); err != nil {
		return err
	}
	return machine.RemoveAll(dir)
}
