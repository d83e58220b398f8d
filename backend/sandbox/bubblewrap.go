package sandbox

import (
	"cmp"
	"os"
	"slices"
)

// bridge runs inside the sandbox. It joins each port of the sandbox's own loopback to the socket of that name
// in the folder $0, and then becomes the command.
const bridge = `if command -v socat >/dev/null; then
	for socket in "$0"/*; do
		port=${socket##*/}
		socat -t 60 "TCP6-LISTEN:$port,bind=[::1],fork,reuseaddr,backlog=128" "UNIX-CONNECT:$socket" >/dev/null 2>&1 &
		six=$!
		socat -t 60 "TCP4-LISTEN:$port,bind=127.0.0.1,fork,reuseaddr,backlog=128" "UNIX-CONNECT:$socket" >/dev/null 2>&1 &
		port=$(printf :%04X "$port")
		while kill -0 $! && ! grep -q "$port " /proc/net/tcp; do :; done 2>/dev/null
		while kill -0 $six && ! grep -q "$port " /proc/net/tcp6; do :; done 2>/dev/null
	done
fi
exec "$@"`

func bubblewrap(rules []rule, blanks map[string]string, dir, sockets string) []string {
	// A private /tmp and /run hide the sockets of the session bus, tmux, Docker and ssh-agent.
	args := []string{
		"bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--tmpfs", "/tmp", "--tmpfs", "/run", "--ro-bind-try", "/run/current-system", "/run/current-system",
	}
	var last []string
	for _, r := range rules {
		switch info, err := os.Stat(r.path); {
		case r.access == readable:
			args = append(args, "--ro-bind", r.path, r.path)
		case r.access == writable:
			args = append(args, "--bind", r.path, r.path)
		case err == nil && info.IsDir():
			args, last = append(args, "--tmpfs", r.path), append(last, "--remount-ro", r.path)
		default:
			args = append(args, "--ro-bind", cmp.Or(blanks[r.path], os.DevNull), r.path)
		}
	}
	return slices.Concat(args, last, []string{"--chdir", dir, "--", "/bin/sh", "-c", bridge, sockets})
}
