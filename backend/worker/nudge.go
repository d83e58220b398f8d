package worker

import (
	"encoding/json"

	"golang.org/x/sys/unix"

	"eki/backend/config"
	"eki/backend/store"
)

// nudger returns a function that tells the engine of a commit, so that nothing has to poll.
// A nudge may be lost: there may be no engine, and it hears of a worker's exit anyway.
func nudger(home config.Home) func(store.Change) {
	sockets, err := home.Sockets()
	if err != nil {
		return nil
	}
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	if err != nil {
		return nil
	}
	unix.CloseOnExec(fd)
	// A stopped engine must not stop the worker.
	_ = unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &unix.Timeval{Usec: 100_000})
	return func(change store.Change) {
		if message, err := json.Marshal(change); err == nil {
			_ = unix.Sendto(fd, message, 0, &unix.SockaddrUnix{Name: sockets.Nudge})
		}
	}
}
