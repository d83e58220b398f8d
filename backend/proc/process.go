package proc

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// Identity names one process for ever: its id alone may be given to another.
type Identity string

type process struct {
	pid, parent, group int
	started            int64 // in the system's own unit
}

func (p process) identity() Identity {
	return Identity(fmt.Sprintf("%d/%d/%s", p.pid, p.started, bootID()))
}

// Identify returns a live process's identity, or "" if it is gone.
func Identify(pid int) Identity {
	if p, ok := inspect(pid); ok {
		return p.identity()
	}
	return ""
}

// PID is the id that the process has or had; 0 for the empty identity.
func (id Identity) PID() int {
	number, _, _ := strings.Cut(string(id), "/")
	pid, _ := strconv.Atoi(number)
	return pid
}

// Signal signals the process if it is still the same one, and reports whether it was.
func (id Identity) Signal(signal syscall.Signal) bool {
	pid := id.PID()
	return pid > 0 && Identify(pid) == id && syscall.Kill(pid, signal) == nil
}

// IsOfThisBoot reports whether the process was started since the machine last was.
func (id Identity) IsOfThisBoot() bool { return strings.HasSuffix(string(id), "/"+bootID()) }

// entries splits the kernel's list of variables. It gives no empty one, which an empty marker would match.
func entries(list []byte) []string {
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

// Lineage calls visit with pid and then each of its ancestors, until visit returns false.
func Lineage(pid int, visit func(pid int, env []string) bool) {
	for pid > 1 && visit(pid, environment(pid)) {
		p, ok := inspect(pid)
		if !ok {
			return
		}
		pid = p.parent
	}
}

// Peer returns the process at the other end of a connection, if it runs as this user.
func Peer(conn *net.UnixConn) (pid int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var uid int
	if controlErr := raw.Control(func(fd uintptr) { pid, uid, err = peer(int(fd)) }); controlErr != nil {
		return 0, controlErr
	}
	if err == nil && uid != os.Getuid() {
		err = fmt.Errorf("user %d may not use this engine", uid)
	}
	return pid, err
}

// ExitStatus is the status that a shell would report.
func ExitStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
