package worktree

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"eki/backend/environ"
)

type access int

const (
	readable access = iota
	writable
	hidden
)

// rule says what a confined command may do at and below a path. A longer path overrides a shorter one.
type rule struct {
	path   string
	access access
}

// jail is what starts one command confined: it writes only in the worktree, temp and the build caches,
// cannot see eki's folder, and reaches only its own loopback and the allowed hosts.
type jail struct {
	prefix []string
	env    []string
	close  func()
}

func (s *Shell) jail(env, more []string) (jail, error) {
	temp, err := os.MkdirTemp("/tmp", "eki-jail-") // short, because it holds a socket
	if err != nil {
		return jail{}, err
	}
	network, address := "unix", filepath.Join(temp, "proxy")
	if runtime.GOOS == "darwin" {
		network, address = "tcp", "127.0.0.1:0"
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		os.Remove(temp)
		return jail{}, err
	}
	go proxy{hosts: Reachable(s.Sandbox.Hosts, env), env: env}.serve(listener)
	j := jail{close: func() { listener.Close(); _ = removeAll(temp) }}
	rules := s.rules(env, append(more, temp))
	if runtime.GOOS == "darwin" {
		j.prefix, address = seatbelt(rules), listener.Addr().String()
	} else {
		j.prefix, address = bubblewrap(rules, s.tree.Dir, address), "127.0.0.1:"+strconv.Itoa(bridgePort)
	}
	if j.prefix[0], err = findProgram(env, j.prefix[0]); err != nil {
		j.close()
		return jail{}, sandboxError(err)
	}
	url, direct := "http://"+address, "localhost,127.0.0.1,::1"
	j.env = setenv(unsetenv(env, "ALL_PROXY", "all_proxy"), "PATH="+resolvedPath(env), "TMPDIR="+temp, "NO_PROXY="+direct, "no_proxy="+direct,
		"HTTP_PROXY="+url, "HTTPS_PROXY="+url, "http_proxy="+url, "https_proxy="+url)
	return j, nil
}

// resolvedPath follows the links in PATH, which version managers such as fnm keep in /run or /tmp.
func resolvedPath(env []string) string {
	folders := filepath.SplitList(environ.Get(env, "PATH"))
	for i, folder := range folders {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && filepath.IsAbs(folder) {
			folders[i] = resolved
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}

// findProgram never looks in the worktree, where a relative entry of PATH would lead.
func findProgram(env []string, name string) (string, error) {
	if path, err := environ.LookPath(env, "", name); err == nil {
		return path, nil
	}
	return exec.LookPath(name)
}

func (s *Shell) rules(env, more []string) []rule {
	t := s.tree
	var rules []rule
	add := func(access access, paths ...string) {
		for _, path := range paths {
			if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(resolved) && resolved != "/" && resolved != "/tmp" {
				rules = append(rules, rule{resolved, access})
			}
		}
	}
	for _, cache := range s.Sandbox.Writable {
		_ = os.MkdirAll(cache, 0o700) // the command could not make it, and does without if eki cannot
	}
	// These can lie below /tmp, which is the command's own.
	add(readable, environ.Get(env, "HOME"), t.user.Root, t.user.CommonDir, t.GuardDir(), s.guard.hooks)
	add(readable, filepath.SplitList(environ.Get(env, "PATH"))...)
	add(writable, slices.Concat(s.Sandbox.Writable, more, []string{t.Dir})...)
	add(readable, filepath.Join(t.Dir, ".git"))
	add(hidden, s.Sandbox.Hidden...)
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.path, b.path) })
	// A folder of programs inside a writable one must not make that part read-only.
	return slices.DeleteFunc(rules, func(r rule) bool {
		return r.access == readable && strings.HasPrefix(r.path, t.Dir+"/") && filepath.Base(r.path) != ".git"
	})
}

const bridgePort = 31280

// bridge runs inside the sandbox. It joins the sandbox's own loopback to eki's proxy, and then becomes the command.
const bridge = `if command -v socat >/dev/null; then
	socat TCP4-LISTEN:%[1]d,bind=127.0.0.1,fork,reuseaddr "UNIX-CONNECT:$0" >/dev/null 2>&1 &
	while kill -0 $! && ! grep -q :%04[1]X /proc/net/tcp; do :; done 2>/dev/null
fi
exec "$@"`

func bubblewrap(rules []rule, dir, socket string) []string {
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
			args = append(args, "--ro-bind", os.DevNull, r.path)
		}
	}
	return slices.Concat(args, last, []string{"--chdir", dir, "--", "/bin/sh", "-c", fmt.Sprintf(bridge, bridgePort), socket})
}

// In a profile the last rule that matches wins.
const seatbeltBase = `(version 1)
(allow default)
(deny file-write* network* appleevent-send lsopen job-creation)
(allow file-write* (subpath "/dev") (subpath "/private/tmp") (subpath "/private/var/folders"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

func seatbelt(rules []rule) []string {
	args, profile := []string{"/usr/bin/sandbox-exec"}, seatbeltBase
	for i, r := range rules {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		profile += strings.ReplaceAll([]string{
			readable: "(allow file-read-data @)\n(deny file-write* @)\n",
			writable: "(allow file-read-data file-write* @)\n(allow network-bind (local unix-socket @))\n(allow network-outbound (remote unix-socket @))\n",
			hidden:   "(deny file-read-data file-write* @)\n",
		}[r.access], "@", fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	return append(args, "-p", profile)
}

func sandboxComplaint(output string) bool {
	return (strings.HasPrefix(output, "bwrap: ") || strings.HasPrefix(output, "sandbox-exec: ")) && !strings.Contains(output, "\n")
}

func sandboxError(cause error) error {
	return fmt.Errorf("the sandbox cannot start (%w); on Linux install bubblewrap and socat and allow user namespaces, "+
		"or set sandbox = false for the provider to run unconfined", cause)
}
