package rig

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
)

// Patience is how long a condition or a command may take on a heavily loaded machine.
var Patience = 2 * time.Minute

func eventually(holds func() bool) bool {
	deadline := time.Now().Add(Patience)
	for pause := 2 * time.Millisecond; !holds(); pause = min(pause*3/2, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// Await waits until a condition holds.
func (r *Rig) Await(what string, holds func() bool) {
	r.T.Helper()
	if !eventually(holds) {
		r.T.Fatalf("gave up waiting for %s; runs:\n%s", what, r.Eki("runs").Stdout)
	}
}

// AwaitRun waits until a run is as wanted, and returns it.
func (r *Rig) AwaitRun(id string, wanted func(api.RunDetail) bool) (run api.RunDetail) {
	r.T.Helper()
	if !eventually(func() bool { run = r.Show(id); return wanted(run) }) {
		r.T.Fatalf("run %s never became as wanted:\n%s", id, r.Eki("show", id).Stdout)
	}
	return run
}

// AwaitFile waits until a file has some text, and returns it trimmed.
func (r *Rig) AwaitFile(name string) string {
	r.T.Helper()
	r.Await(name, func() bool { return r.Read(name) != "" })
	return strings.TrimSpace(r.Read(name))
}

// AwaitGate waits until a reply of the scripted model is held at the named gate.
func (r *Rig) AwaitGate(name string) {
	r.T.Helper()
	select {
	case <-r.Model.Gate(name).Reached():
	case <-time.After(Patience):
		r.T.Fatalf("the model never got to %q; runs:\n%s", name, r.Eki("runs").Stdout)
	}
}

// Arm makes the next eki process to reach a kill point stop there.
func (r *Rig) Arm(point string) { r.Write(r.EkiHome.Path("drill", point), "") }

// Reached waits until a process has stopped at an armed point. It goes on when release is called.
func (r *Rig) Reached(point string) (pid int, release func()) {
	r.T.Helper()
	var marker string
	r.Await("the kill point "+point, func() bool {
		found, _ := filepath.Glob(r.EkiHome.Path("drill", point+".[0-9]*"))
		marker = strings.Join(found, "")
		return marker != ""
	})
	pid, err := strconv.Atoi(filepath.Ext(marker)[1:])
	r.Check(err)
	return pid, func() { os.Remove(marker) }
}

// Kill sends SIGKILL to processes that the rig started, all at once, and waits until they are gone.
func (r *Rig) Kill(victims ...proc.Identity) {
	r.T.Helper()
	for _, victim := range victims {
		victim.Signal(syscall.SIGKILL)
	}
	for _, victim := range victims {
		r.Await("a killed process to go", func() bool { return !victim.Signal(0) })
	}
}

// Engine is the rig's engine, which may be dead.
func (r *Rig) Engine() proc.Identity { return proc.Holder(r.EkiHome.EngineLock()) }

// Worker waits until a run has a live worker, and returns it.
func (r *Rig) Worker(id string) (worker proc.Identity) {
	r.T.Helper()
	r.AwaitRun(id, func(run api.RunDetail) bool {
		worker = proc.Identify(run.WorkerPID)
		return run.WorkerPID != 0 && worker != ""
	})
	return worker
}
