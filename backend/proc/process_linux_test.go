package proc

import (
	"os/exec"
	"slices"
	"testing"
)

// A dead worker's lock comes free just as its last child changes program, when Linux shows no environment for that.
func TestAProcessIsFoundWhileItChangesProgram(t *testing.T) {
	const script = `exec /bin/sh -c "$0" "$0"`
	family := Family{Marker: "FAMILY=" + t.TempDir()}
	restless := exec.Command("/bin/sh", "-c", script, script)
	restless.Env = []string{family.Marker}
	if err := restless.Start(); err != nil {
		t.Fatal(err)
	}
	defer restless.Wait()         //nolint:errcheck // it is killed
	defer restless.Process.Kill() //nolint:errcheck // it is ours, and alive
	for range 2000 {
		if !slices.Contains(environment(restless.Process.Pid), family.Marker) {
			t.Fatal("its marker was missed")
		}
	}
	if err := family.Sweep(); err != nil || Identify(restless.Process.Pid) != "" {
		t.Errorf("it outlived the sweep: %v", err)
	}
}
