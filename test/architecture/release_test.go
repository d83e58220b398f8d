package architecture

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"testing"

	"eki/test/rig"
)

func release(t *testing.T) *rig.Rig {
	r := rig.New(t)
	r.Link("eki", rig.Value(t)(rig.Build()))
	return r
}

func TestReleaseBinaryHasNoKillPoints(t *testing.T) {
	r := release(t)
	r.Arm("claimed")
	r.Must("run", "true")
	for binary, want := range map[string]bool{rig.Value(t)(rig.Build()): false, rig.Value(t)(rig.Binary()): true} {
		content, err := os.ReadFile(binary + "-worker")
		r.Check(err)
		if bytes.Contains(content, []byte("turn-ended")) != want {
			t.Errorf("%s: wanted kill points to be %v", binary, want)
		}
	}
}

// Allocations stand in for time, since they do not vary with the machine's load.
func TestPackagesDoLittleAtStartUp(t *testing.T) {
	eki := rig.Value(t)(rig.Build())
	for program, budget := range map[string]int{eki: 1000, eki + "-worker": 3000} {
		r := rig.New(t)
		r.Env = append(r.Env, "GODEBUG=inittrace=1")
		r.Link("eki", program)
		trace, total := r.Eki("--version").Stderr, 0
		for line := range strings.Lines(trace) {
			words := strings.Fields(line)
			count, err := strconv.Atoi(words[len(words)-2])
			r.Check(err)
			total += count
		}
		if total == 0 || total > budget {
			t.Errorf("%s makes %d allocations at start-up, of %d allowed; move the work into a sync.OnceValue:\n%s", program, total, budget, trace)
		}
	}
}
