package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"eki/agentkit"
	"eki/backend/environ"
	"eki/backend/machine"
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

// Jail confines one command of eki's own: a setup, a hook or a check. The command writes only in its folder, temp
// and the policy's writable folders, and reaches only its own loopback, the open ports and the allowed hosts.
type Jail struct {
	policy    *agentkit.Sandbox
	dir       string
	env       []string
	prefix    []string
	temp      string
	listeners []net.Listener
	deadPort  atomic.Int32 // an open port on which no server answered
	proxy     *proxy
}

// NewJail prepares a jail for a command in dir. The caller closes it.
func NewJail(policy *agentkit.Sandbox, dir string, env []string) (_ *Jail, err error) {
	j := &Jail{policy: policy, dir: dir, proxy: &proxy{hosts: Reachable(policy.Hosts, env), env: env}}
	if j.temp, err = os.MkdirTemp("/tmp", "eki-jail-"); err != nil { // short, because it holds a socket
		return nil, err
	}
	address, err := j.listen()
	if err != nil {
		j.Close()
		return nil, err
	}
	if runtime.GOOS == "darwin" {
		j.prefix = seatbelt(j.rules(env))
	} else {
		blanks, err := writeBlanks(j.temp, env)
		if err != nil {
			j.Close()
			return nil, err
		}
		j.prefix = bubblewrap(j.rules(env), blanks, dir, j.sockets())
	}
	if j.prefix[0], err = findProgram(env, j.prefix[0]); err != nil {
		j.Close()
		return nil, cannotStart(err)
	}
	url, direct := "http://"+address, "localhost,127.0.0.1,::1"
	j.env = environ.Set(environ.Unset(env, "ALL_PROXY", "all_proxy"), "PATH="+resolvedPath(env), "TMPDIR="+j.temp,
		"NO_PROXY="+direct, "no_proxy="+direct, "HTTP_PROXY="+url, "HTTPS_PROXY="+url, "http_proxy="+url, "https_proxy="+url)
	return j, nil
}

// listen starts the proxy, and returns its address as the command sees it.
func (j *Jail) listen() (address string, err error) {
	var listener net.Listener
	var port int
	if runtime.GOOS == "darwin" {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err == nil {
			port = listener.Addr().(*net.TCPAddr).Port
		}
	} else if port, err = j.openPorts(); err == nil {
		listener, err = j.listenAt(port)
	}
	if err != nil {
		return "", err
	}
	j.listeners = append(j.listeners, listener)
	go j.proxy.serve(listener)
	return "127.0.0.1:" + strconv.Itoa(port), nil
}

// Command is exec.CommandContext inside the jail.
func (j *Jail) Command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, j.prefix[0], slices.Concat(j.prefix[1:], argv)...)
	cmd.Dir, cmd.Env = j.dir, j.env
	return cmd
}

// Close ends the proxy and removes the command's temporary files.
func (j *Jail) Close() {
	for _, listener := range j.listeners {
		listener.Close()
	}
	_ = machine.RemoveAll(j.temp) // the system clears what is left
}

// resolvedPath follows the links in PATH, which version managers such as fnm keep in /run or /tmp.
func resolvedPath(env []string) string {
	folders := filepath.SplitList(environ.Get(env, "PATH"))
	for i, folder := range folders {
		folders[i] = append(resolve([]string{folder}), folder)[0]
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

func (j *Jail) rules(env []string) (rules []rule) {
	add := func(access access, paths ...string) {
		for _, path := range resolve(paths) {
			if path != "/" && path != "/tmp" {
				rules = append(rules, rule{path, access})
			}
		}
	}
	for _, cache := range j.policy.Writable {
		_ = os.MkdirAll(cache, 0o700) // the command could not make it, and does without if eki cannot
	}
	// These can lie below /tmp, which is the command's own. None may make a part of a writable folder read-only.
	open := resolve(append([]string{j.dir}, j.policy.Writable...))
	visible := slices.Concat([]string{environ.Get(env, "HOME")}, filepath.SplitList(environ.Get(env, "PATH")), j.policy.Opened)
	add(readable, slices.DeleteFunc(resolve(visible), func(path string) bool { return machine.Within(path, open...) })...)
	add(readable, slices.Concat(j.policy.Readable, j.policy.ReadOnly)...)
	add(writable, append(open, j.temp)...)
	add(readable, filepath.Join(j.dir, ".git"))
	add(hidden, j.policy.Hidden...)
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.path, b.path) })
	return rules
}

func cannotStart(cause error) error {
	return fmt.Errorf("the sandbox cannot start (%w); on Linux install bubblewrap and socat and allow user namespaces, "+
		"or set sandbox = false for the provider to run unconfined", cause)
}
