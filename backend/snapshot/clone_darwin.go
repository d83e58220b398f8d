package snapshot

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// cloneOrCreate makes path a clone of from, within one APFS volume, and otherwise an empty file.
func cloneOrCreate(from *os.File, path string) (to *os.File, cloned bool, err error) {
	if unix.Fclonefileat(int(from.Fd()), unix.AT_FDCWD, path, unix.CLONE_NOOWNERCOPY) != nil {
		to, err = newFile(path)
		return to, false, err
	}
	// A clone takes the original's mode and flags, and a locked file could never expire.
	if err = errors.Join(unix.Chflags(path, 0), os.Chmod(path, 0o600)); err == nil {
		to, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	return to, true, err
}
