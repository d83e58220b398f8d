package claude

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"eki/agentkit/internal/program"
)

// portBridge runs in the sandbox before each command. It joins a port of the command's own loopback to the machine's,
// through Claude Code's proxy. In a subshell, so that a command's `wait` does not wait for it.
const portBridge = `(
	proxy=${HTTP_PROXY#*://} login=
	case $proxy in *@*) login=",proxyauth=${proxy%%@*}" ;; esac
	socat -t 60 TCP4-LISTEN:%[1]d,bind=127.0.0.1,fork,reuseaddr,backlog=128 "PROXY:127.0.0.1:127.0.0.1:%[1]d,proxyport=${proxy##*:}$login" &
	while kill -0 $! && ! grep -q ':%04[1]X ' /proc/net/tcp; do :; done
) >/dev/null 2>&1
`

// openPorts returns the entries that allowedDomains needs. On macOS, allowLocalBinding has opened every port.
func (l *launch) openPorts() (allowed []string, err error) {
	if runtime.GOOS != "linux" || len(l.req.Sandbox.Ports) == 0 {
		return nil, nil
	}
	var script strings.Builder
	for _, port := range l.req.Sandbox.Ports {
		allowed = append(allowed, fmt.Sprint("127.0.0.1:", port))
		fmt.Fprintf(&script, portBridge, port)
	}
	own, _ := os.ReadFile(program.Getenv(l.env, "CLAUDE_ENV_FILE")) // most users have none
	path := l.folder.Private("ports.sh")
	l.env = append(l.env, "CLAUDE_ENV_FILE="+path)
	return allowed, os.WriteFile(path, append([]byte(script.String()), own...), 0o600)
}
