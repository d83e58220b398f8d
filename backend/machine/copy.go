package machine

import (
	"errors"
	"io"
	"os"
	"time"
)

// Copy copies a file with its mode and date, or a link, to a path that is free. It passes over sockets and pipes.
// Where the disk can clone, the copy takes no space.
func Copy(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() || Clone(from, to) {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Chmod(info.Mode().Perm()), copied.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}
