package check

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"eki/backend/machine"
)

// mirror makes to the same as from, and follows no link. It copies only what differs or has changed since a given time:
// size and date alone would miss an edit, as npm gives every file the same date.
func mirror(from, to string, since time.Time) error {
	want, err := os.Lstat(from)
	if err != nil {
		return err
	}
	have, err := os.Lstat(to)
	same := err == nil && have.Mode() == want.Mode()
	if same && !want.IsDir() {
		changed, err := changeTime(to)
		same = err == nil && changed.Before(since) && have.Size() == want.Size() && (have.ModTime().Equal(want.ModTime()) || !want.Mode().IsRegular())
	}
	if !same && have != nil {
		if err := machine.RemoveAll(to); err != nil {
			return err
		}
	}
	switch {
	case want.IsDir():
		return mirrorFolder(from, to, want.Mode(), since)
	case same:
		return nil
	}
	return machine.Copy(from, to)
}

func mirrorFolder(from, to string, mode fs.FileMode, since time.Time) error {
	if err := os.Mkdir(to, 0o700); errors.Is(err, fs.ErrExist) {
		_ = os.Chmod(to, mode|0o700) // what stays in the way is reported below
	} else if err != nil {
		return err
	}
	wanted, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	names := make(map[string]bool, len(wanted))
	for _, entry := range wanted {
		names[entry.Name()] = true
		if err := mirror(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()), since); err != nil {
			return err
		}
	}
	present, err := os.ReadDir(to)
	for _, entry := range present {
		if !names[entry.Name()] {
			err = errors.Join(err, machine.RemoveAll(filepath.Join(to, entry.Name())))
		}
	}
	return errors.Join(err, os.Chmod(to, mode))
}

// changeTime is when a file was last written or renamed. Unlike its date, no program can set it.
func changeTime(path string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
