package engine

import (
	"errors"
	"fmt"
	"os"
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
}

// OwnBinary must be called at start-up, before the file can have changed.
func OwnBinary() (Binary, error) {
	path, err := os.Executable()
	if err != nil {
		return Binary{}, err
	}
	stamp, err := stampOf(path)
	return Binary{path, stamp}, err
}

func stampOf(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d-%d", info.Size(), info.ModTime().UnixNano()), nil
}

// Check returns ErrReplaced or ErrDeleted if a worker spawned now would not be of this version.
func (b Binary) Check() error {
	switch stamp, err := stampOf(b.Path); {
	case err != nil:
		return ErrDeleted
	case stamp != b.Stamp:
		return ErrReplaced
	}
	return nil
}
