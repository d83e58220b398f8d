package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"eki/backend/api"
	"eki/backend/proc"
)

const stdinPatience = 3 * time.Second

// stdinIsRedirected is false for a terminal and for /dev/null.
func stdinIsRedirected() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}

// stdinHasInput waits for a slow pipe when a person is there to see that, or when there is no
// other request. A script's stdin is often open and never written to.
func (a *app) stdinHasInput(needed bool) bool {
	if !stdinIsRedirected() {
		return false
	}
	if needed || readable(stdinPatience) {
		return true
	}
	if a.err.IsTerminal || a.out.IsTerminal {
		a.note("waiting for standard input; add </dev/null if nothing is piped to eki")
		return true
	}
	a.note("nothing came on standard input in %s, so it is left out; -f - waits for it", stdinPatience)
	return false
}

func readable(patience time.Duration) bool {
	for deadline := time.Now().Add(patience); ; {
		ready, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, int(max(0, time.Until(deadline).Milliseconds())))
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}

// lendStdin lets a command read the caller's pipe or file itself. Nothing is copied, so one that reads none
// takes none from a loop around it. A command that may run without its caller gets none.
func (a *app) lendStdin(sub *api.Submission, detach bool) (done func(), err error) {
	if !stdinIsRedirected() {
		return func() {}, nil
	}
	if detach || sub.Rerun {
		return a.noteUnreadInput, nil
	}
	sockets, err := a.home.Sockets()
	if err != nil {
		return nil, err
	}
	sub.Input = rand.Text()
	offer, err := proc.Lend(sockets.Input(sub.Input), unix.Stdin)
	if err != nil {
		return nil, fmt.Errorf("cannot pass on standard input: %w; add </dev/null to run without it", err)
	}
	return func() { offer.Close() }, nil
}

func (a *app) noteUnreadInput() {
	fionread := map[string]uint{"linux": 0x541b, "darwin": 0x4004667f}[runtime.GOOS]
	if waiting, _ := unix.IoctlGetInt(unix.Stdin, fionread); waiting != 0 {
		a.note("with -d or --rerun a command gets no standard input; have it read a file, as in: sh -c 'sort <in.txt'")
	}
}
