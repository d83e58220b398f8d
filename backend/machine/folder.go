package machine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ErrKeptOut means that a folder exists, and this process may not read it.
var ErrKeptOut = errors.New("eki may not read")

// CheckFolder reads from a folder, because macOS's privacy rules let a service see one that it cannot use.
// It blocks while macOS asks the user. An ErrKeptOut ends in the way to be let in.
func CheckFolder(dir string) error {
	folder, err := os.Open(dir)
	if err == nil {
		_, err = folder.Readdirnames(1)
		folder.Close()
	}
	return explainRefusal(dir, err)
}

func explainRefusal(dir string, err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, syscall.EPERM): // ordinary permissions give EACCES
		return fmt.Errorf("%w %s; allow it under System Settings > Privacy & Security > Files & Folders (or Full Disk Access), "+
			"or move the project out of Documents, Desktop and Downloads", ErrKeptOut, dir)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w %s; let your user read that folder", ErrKeptOut, dir)
	}
	return err
}
