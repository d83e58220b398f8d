package tackle_test

import (
	"fmt"
	"strconv"
	"testing"

	"eki/backend/proc"
	"eki/test/rig"
)

// macOS hides the environment of its own programs, /bin/sh among them, as env -i does here.
func TestASetupWithNoMarkerEndsWithItsWorker(t *testing.T) {
	r := start(t)
	r.Write(".eki.toml", fmt.Sprintf(`setup = "test -e %[1]s || { echo $$ >%[1]s; exec env -i sleep 200; }"`, r.Root+"/pid"))
	r.Must("tackle", r.WritePlan("p", rig.Does("touch file")))
	pid, err := strconv.Atoi(r.AwaitFile(r.Root + "/pid"))
	r.Check(err)
	setup := proc.Identify(pid)
	r.Kill(r.Worker("1"))
	r.Must("wait")
	if setup.Signal(0) {
		r.Kill(setup)
		t.Error("the first set-up was still running in the worktree")
	}
}
