package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"slices"
)

const bridgePort = 31280

// bridge runs inside the sandbox. It joins the sandbox's own loopback to eki's proxy, and then becomes the command.
const bridge = `if command -v socat >/dev/null; then
	socat TCP4-LISTEN:%[1]d,bind=127.0.0.1,fork,reuseaddr "UNIX-CONNECT:$0" >/dev/null 2>&1 &
	while kill -0 $! && ! grep -q :%04[1]X /proc/net/tcp; do :; done 2>/dev/null
fi
exec "$@"`

func bubblewrap(rules []rule, blanks map[string]string, dir, socket string) []string {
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
	return slices.Concat(args, last, []string{"--chdir", dir, "--", "/bin/sh", "-c", fmt.Sprintf(bridge, bridgePort), socket})
}
