package proc

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// ReleaseProgram unmaps the pages of this program's file, which come back from the page cache as they are needed.
func ReleaseProgram() {
	self, _ := os.Executable()
	mappings, _ := os.ReadFile("/proc/self/smaps")
	var start, end uintptr
	var access string
	for line := range strings.Lines(string(mappings)) {
		if strings.HasSuffix(line, " "+self+"\n") {
			_, _ = fmt.Sscanf(line, "%x-%x %s", &start, &end, &access)
		}
		// A mapping with no anonymous page has never been written to, as by a loader or a debugger.
		if written, ok := strings.CutPrefix(line, "Anonymous:"); ok {
			if strings.HasPrefix(access, "r-") && strings.TrimSpace(written) == "0 kB" {
				_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED) // only advice
			}
			access = ""
		}
	}
}
