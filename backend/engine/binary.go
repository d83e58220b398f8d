package engine

import (
	"errors"
	"fmt"
	"os"

	"eki/backend/proc"
)

// Why an engine may no longer spawn workers.
var (
	ErrReplaced = errors.New("eki's binary has been replaced")
	ErrDeleted  = errors.New("eki's binary has been deleted; install it again")
)

// Binary is the file that this process was started from.
type Binary struct {
	Path  string
	Stamp string // differs between any two builds installed at Path

	file *os.File // still readable once Path has been replaced
}

// OwnBinary must be called at start-up, before the file can have changed.
func OwnBinary() (Binary, error) {
	path, err := proc.OwnPath()
	if err != nil {
		return Binary{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Binary{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return Binary{}, err
	}
	return Binary{path, stamp(info), file}, nil
}

func stamp(info os.FileInfo) string {
	return fmt.Sprintf("%d-%d", info.Size(), info.ModTime().UnixNano())
}

// Check returns ErrReplaced or ErrDeleted if a worker spawned now would not be of this version.
func (b Binary) Check() error {
	switch info, err := os.Stat(b.Path); {
	case err != nil:
		return ErrDeleted
	case stamp(info) != b.Stamp:
		return ErrReplaced
	}
	return nil
}
