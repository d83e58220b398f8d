package proc

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
)

// Lend gives an open file to the first process that calls Borrow with the same path, until the offer is closed.
func Lend(path string, fd int) (offer io.Closer, err error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return nil, err
	}
	go func() {
		defer listener.Close()
		if conn, err := listener.AcceptUnix(); err == nil {
			_, _, _ = conn.WriteMsgUnix([]byte{0}, syscall.UnixRights(fd), nil) // the borrower reports a failure
			conn.Close()
		}
	}()
	return listener, nil
}

// Borrow takes the file that is offered at path.
func Borrow(path string) (fd int, err error) {
	defer os.Remove(path) // a lender that was killed could not
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path})
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	control := make([]byte, syscall.CmsgSpace(4))
	_, size, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if messages, _ := syscall.ParseSocketControlMessage(control[:max(size, 0)]); len(messages) == 1 {
		if fds, _ := syscall.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return fds[0], nil
		}
	}
	return 0, errors.Join(errors.New("no file was lent"), err)
}
