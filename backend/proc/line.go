package proc

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// Line makes a connection to a child that is about to start, and the file to give it.
func Line() (ours *net.UnixConn, theirs *os.File, err error) {
	// macOS cannot make a socket and keep it from other children in one step.
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	theirs = os.NewFile(uintptr(ends[1]), "line")
	if ours, err = OpenLine(ends[0]); err != nil {
		theirs.Close()
	}
	return ours, theirs, err
}

// OpenLine takes over one end of a Line.
func OpenLine(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "line")
	defer file.Close()
	conn, err := net.FileConn(file)
	if line, ok := conn.(*net.UnixConn); ok {
		return line, nil
	}
	return nil, errors.Join(errors.New("no line was given"), err)
}
