// Package proc is what eki asks the system about processes: locks, identity and sweeps.
package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("locked by another process")

// TryLock takes path's lock or returns ErrLocked. The lock lasts until the file, and every
// copy of it that a child was given, is closed: it proves life where a process id cannot.
func TryLock(path string) (*os.File, error) { return lock(path, unix.LOCK_EX|unix.LOCK_NB) }

// Lock is TryLock that waits.
func Lock(path string) (*os.File, error) { return lock(path, unix.LOCK_EX) }

// ShareLock keeps others from taking path's lock, but not from sharing it.
func ShareLock(path string) (*os.File, error) { return lock(path, unix.LOCK_SH) }

func lock(path string, how int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.Mkdir(filepath.Dir(path), 0o700) == nil {
		return lock(path, how)
	}
	if err != nil {
		return nil, err
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(file.Fd()), how)
	}
	if err == nil && IsAt(file, path) {
		return file, nil
	}
	file.Close()
	if err == nil { // its last holder removed the file
		return lock(path, how)
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, ErrLocked
	}
	return nil, fmt.Errorf("lock %s: %w", path, err)
}

// IsAt reports whether an open file is still the one that path names.
func IsAt(file *os.File, path string) bool {
	open, openErr := file.Stat()
	named, namedErr := os.Stat(path)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}

// Holder is the process that last wrote its identity in a lock. It may be dead.
func Holder(path string) Identity {
	holder, _ := os.ReadFile(path)
	return Identity(holder)
}
