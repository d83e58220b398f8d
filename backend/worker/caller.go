package worker

import (
	"syscall"

	"eki/backend/proc"
)

// takeUmask has files made as the caller would make them, and not as whoever started the engine would.
func (a *runner) takeUmask() {
	if mask := a.request.Umask; mask != nil {
		syscall.Umask(*mask & 0o077) // eki's own files stay usable
	}
}

// input is the caller's standard input if they lent it and are still there, or else the worker's own, which is empty.
func (a *runner) input() uintptr {
	if sockets, err := a.home.Sockets(); err == nil && a.request.Input != "" {
		fd, err := proc.Borrow(sockets.Input(a.request.Input))
		if err == nil {
			return uintptr(fd)
		}
		a.note("its standard input went with the `eki run` that queued it, so it now gets none")
	}
	return uintptr(syscall.Stdin)
}
