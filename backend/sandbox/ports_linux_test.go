package sandbox

import (
	"strings"
	"testing"
)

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
