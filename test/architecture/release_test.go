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
	for binary, want := range map[string]bool{r.Bin + "/eki": false, rig.Value(t)(rig.Binary()): true} {
		content, err := os.ReadFile(binary)
		r.Check(err)
		if bytes.Contains(content, []byte("turn-ended")) != want {
			t.Errorf("%s: wanted kill points to be %v", binary, want)
		}
	}
}

// Allocations stand in for time, since they do not vary with the machine's load.
func TestPackagesDoLittleAtStartUp(t *testing.T) {
	const budget = 3000
	r := release(t)
	r.Env = append(r.Env, "GODEBUG=inittrace=1")
	trace, total := r.Eki("--version").Stderr, 0
	for line := range strings.Lines(trace) {
		words := strings.Fields(line)
		count, err := strconv.Atoi(words[len(words)-2])
		r.Check(err)
		total += count
	}
	if total == 0 || total > budget {
		t.Errorf("start-up makes %d allocations, of %d allowed; move the work into a sync.OnceValue:\n%s", total, budget, trace)
	}
}
