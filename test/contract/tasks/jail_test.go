//go:build contract

package tasks_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"eki/agentkit"
	"eki/backend/sandbox"
)

// echoServer answers once its client has finished writing.
func echoServer(t *testing.T) (net.Listener, int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			said, _ := io.ReadAll(conn)
			fmt.Fprintf(conn, "heard %s", said)
			conn.Close()
		}
	}()
	return listener, listener.Addr().(*net.TCPAddr).Port
}

func TestOnlyTheOpenPortsAreReached(t *testing.T) {
	_, open := echoServer(t)
	_, closed := echoServer(t)
	gone, dead := echoServer(t)
	gone.Close()
	for port, want := range map[int]string{open: "heard hello", closed: fmt.Sprintf("ports = [%d]", closed), dead: fmt.Sprint("listens on port ", dead)} {
		jail, err := sandbox.NewJail(&agentkit.Sandbox{Ports: []int{open, dead}}, t.TempDir(), []string{"PATH=" + os.Getenv("PATH")})
		if err != nil {
			t.Fatal(err)
		}
		out, _ := jail.Command(t.Context(), "sh", "-c", fmt.Sprintf("echo hello | socat -t 60 - TCP:127.0.0.1:%d", port)).CombinedOutput()
		if got := string(out) + jail.Explain("socat", string(out)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		jail.Close()
	}
}
