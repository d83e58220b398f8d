package sandbox

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"eki/agentkit"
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
		jail, err := NewJail(&agentkit.Sandbox{Ports: []int{open, dead}}, t.TempDir(), []string{"PATH=" + os.Getenv("PATH")})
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

func TestARefusedConnectionNamesTheKey(t *testing.T) {
	for output, port := range map[string]string{
		"dial tcp [::1]:5432: connect: connection refused":                                      "5432",
		"Error: connect ECONNREFUSED 127.0.0.1:6379":                                            "6379",
		`connection to server at "localhost" (127.0.0.1), port 5433 failed: Connection refused`: "5433",
		"curl: (7) Failed to connect to localhost port 8080 after 0 ms":                         "8080",
		"ConnectionRefusedError: [Errno 111] Connection refused":                                "PORT",
	} {
		if got := new(Jail).portHint(output); !strings.Contains(got, "ports = ["+port+"] under [sandbox]") {
			t.Errorf("%s: got %q", output, got)
		}
	}
}
