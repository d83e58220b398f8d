package sandbox

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
)

// listenAt serves a port of the jail's own loopback, through the socket that the bridge joins to it.
func (j *Jail) listenAt(port int) (net.Listener, error) {
	if err := os.MkdirAll(j.sockets(), 0o700); err != nil {
		return nil, err
	}
	return net.Listen("unix", filepath.Join(j.sockets(), strconv.Itoa(port)))
}

func (j *Jail) sockets() string { return filepath.Join(j.temp, ".ports") }

// openPorts passes the policy's ports on to the machine's loopback. It returns a port that is left for the proxy.
func (j *Jail) openPorts() (free int, err error) {
	for _, port := range j.policy.Ports {
		listener, err := j.listenAt(port)
		if err != nil {
			return 0, err
		}
		j.listeners = append(j.listeners, listener)
		go func() {
			for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
				go j.forward(client.(*net.UnixConn), port)
			}
		}()
	}
	for free = 31280; slices.Contains(j.policy.Ports, free); {
		free++
	}
	return free, nil
}

func (j *Jail) forward(client *net.UnixConn, port int) {
	defer client.Close()
	server, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		server, err = net.Dial("tcp", net.JoinHostPort("::1", strconv.Itoa(port)))
	}
	if err != nil {
		j.deadPort.Store(int32(port))
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, client) // either side may hang up
		_ = server.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, server)
}

// portHint explains a connection to this machine that failed. On macOS every port is open.
func (j *Jail) portHint(output string) string {
	const local = `(?:localhost|127\.0\.0\.1|::1|0\.0\.0\.0)`
	if port := j.deadPort.Load(); port != 0 {
		return fmt.Sprintf("nothing on this machine listens on port %d, which is in ports under [sandbox]; start that server", port)
	}
	refused := regexp.MustCompile(`(?im)^.*(connection refused|econnrefused|failed to connect to|can't connect to).*$`).FindString(output)
	if refused == "" || runtime.GOOS == "darwin" {
		return ""
	}
	port := regexp.MustCompile(local + `(?:\]?:|\W+port[ =]|', )(\d+)`).FindStringSubmatch(refused)
	if port == nil {
		port = []string{"", "PORT"}
	}
	return fmt.Sprintf("the sandbox has a loopback of its own; ports = [%s] under [sandbox] lets it reach a server on this machine", port[1])
}
