package snapshot

import (
	"os"

	"golang.org/x/sys/unix"
)

// cloneOrCreate makes path a clone of from, on Btrfs or XFS, and otherwise an empty file.
func cloneOrCreate(from *os.File, path string) (to *os.File, cloned bool, err error) {
	to, err = newFile(path)
	return to, err == nil && unix.IoctlFileClone(int(to.Fd()), int(from.Fd())) == nil, err
}
