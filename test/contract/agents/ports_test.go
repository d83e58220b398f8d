//go:build contract

package agents

import (
	"fmt"
	"net"
	"testing"
)

func TestAnOpenPortOpensNoOther(t *testing.T) {
	eachProgram(t, func(b *bench) {
		open, other := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Listen("tcp", "127.0.0.1:0"))
		reached, leaked := b.countCalls(open), b.countCalls(other)
		req := b.request(fmt.Sprintf("model: run curl -Ssm 20 http://%s/; curl -Ssm 20 http://%s/; curl -Ssm 20 --noproxy '' http://%[2]s/; wait", open.Addr(), other.Addr()))
		req.Sandbox.Ports = []int{open.Addr().(*net.TCPAddr).Port}
		b.finish(req)
		// Codex can allow a host, but not one port of it.
		if want := map[string]int32{"claude": 1}[b.name]; reached.Load() != want || leaked.Load() != 0 {
			b.Errorf("the open port had %d calls, and the other %d: %s", reached.Load(), leaked.Load(), b.results())
		}
	})
}
