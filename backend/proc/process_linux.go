package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(id))
})

// Places in /proc/PID/stat, counted from the field after the name.
const (
	statState, statParent, statGroup = 0, 1, 2
	statStarted, statMemory          = 19, 20
	statCode                         = 23
	statEnvStart, statEnvEnd         = 47, 48
)

// stat returns nil for a process that is gone or only waits to be collected.
func stat(pid int) []string {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The name, in brackets, may hold anything.
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	if len(fields) <= statEnvEnd || fields[statState] == "Z" {
		return nil
	}
	return fields
}

func inspect(pid int) (process, bool) {
	fields := stat(pid)
	if fields == nil {
		return process{}, false
	}
	p := process{pid: pid}
	p.parent, _ = strconv.Atoi(fields[statParent])
	p.group, _ = strconv.Atoi(fields[statGroup])
	p.started, _ = strconv.ParseInt(fields[statStarted], 10, 64)
	return p, true
}

func processes() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := inspect(pid); ok {
				all = append(all, p)
			}
		}
	}
	return all, err
}

// environment waits for a process that is changing its program, which shows none meanwhile.
func environment(pid int) []string {
	for range 1000 {
		env, err := readWhole("/proc/" + strconv.Itoa(pid) + "/environ")
		if err != nil || len(env) > 0 || hasNoEnvironment(pid) {
			return entries(env)
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

// readWhole makes one read, since a second may find the program changed and the rest gone.
func readWhole(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for size := 8 << 10; ; size *= 8 {
		data := make([]byte, size)
		if n, err := unix.Pread(int(file.Fd()), data, 0); n < size {
			return data[:max(n, 0)], err
		}
	}
}

func hasNoEnvironment(pid int) bool {
	fields := stat(pid)
	return fields == nil || fields[statMemory] == "0" || fields[statCode] != "0" && fields[statEnvStart] == fields[statEnvEnd]
}

func peer(fd int) (pid, uid int, err error) {
	cred, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(cred.Pid), int(cred.Uid), nil
}

// AdoptOrphans makes this process the parent of whatever its descendants leave behind,
// and reports whether the system can do that. The caller must then collect them.
func AdoptOrphans() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }
