package proc

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// SZOMB in sys/proc.h.
const zombie = 5

var bootID = sync.OnceValue(func() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
})

func fromKernel(info *unix.KinfoProc) (process, bool) {
	return process{
		pid:     int(info.Proc.P_pid),
		parent:  int(info.Eproc.Ppid),
		group:   int(info.Eproc.Pgid),
		started: info.Proc.P_starttime.Nano(),
	}, info.Proc.P_stat != zombie
}

// inspect reports false for a process that is gone or only waits to be collected.
func inspect(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return fromKernel(info)
}

func processes() ([]process, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var all []process
	for i := range infos {
		if p, ok := fromKernel(&infos[i]); ok {
			all = append(all, p)
		}
	}
	return all, err
}

// environment also holds the arguments, which come first in the kernel's reply. That is
// harmless to callers, who look for one exact entry.
func environment(pid int) []string {
	args, _ := unix.SysctlRaw("kern.procargs2", pid)
	return entries(args)
}

func peer(fd int) (pid, uid int, err error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, err = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid, int(cred.Uid), err
}

// AdoptOrphans reports false: macOS gives every orphan to launchd.
func AdoptOrphans() bool { return false }
