//go:build contract && linux

// Package disk fills a real file system under eki.
package disk

import (
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
)

func TestMain(m *testing.M) {
	rig.OwnMounts()
	m.Run()
}

func waitsForSpace(run api.RunDetail) bool { return strings.Contains(run.Waiting, "disk space") }

func TestAFullDiskHoldsACommandAndLosesNoOutput(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	fill := r.SmallDisk("16m")
	id := r.Must("run", "-d", "sh", "-c", "echo >started; until [ -e go ]; do sleep 0.02; done; seq 9000; echo >ended")
	r.AwaitFile("started")
	free := fill()
	r.Write("go", "")
	r.AwaitFile("ended")

	r.Kill(r.Engine())
	r.AwaitRun(id, waitsForSpace)
	if table := r.Must("runs"); !strings.Contains(table, "waiting: free disk space") {
		t.Errorf("the runs are\n%s", table)
	}
	// The log may have room for a few commits more.
	acknowledged := []string{"wait"}
	r.Await("a request to be refused", func() bool {
		result := r.Eki("run", "-d", "echo", "later")
		acknowledged = append(acknowledged, strings.Fields(result.Stdout)...)
		return result.Stdout == "" && strings.Contains(result.Stderr, "free some disk space")
	})
	free()
	if output := r.Must("follow", id); output != r.Sh("seq 9000") {
		t.Errorf("the command's output has %d bytes", len(output))
	}
	r.Must(append(acknowledged, id)...)
}

func TestAnEngineThatCannotStartOnAFullDiskSaysSo(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	free := r.SmallDisk("16m")()
	if result := r.Eki("run", "true"); result.Code == 0 || !strings.Contains(result.Stderr, "free some disk space") {
		t.Errorf("got %+v", result)
	}
	free()
	r.Must("run", "true")
}

func TestACheckThatFailsOnAFullDiskDoesNotCostTheAgentsWork(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	fill := r.SmallDisk("16m")
	r.UseClaude(rig.Unconfined)
	r.InitRepo()
	check := "check: echo >" + r.Root + "/checking; until [ -e " + r.Root + "/go ]; do sleep 0.02; done; seq 99999 >built\n\n"
	r.Must("tackle", r.WritePlan("p", check+rig.Does("echo work >file")))
	r.AwaitFile(r.Root + "/checking")
	free := fill()
	r.Write(r.Root+"/go", "")
	worker := r.Worker("1")
	r.Await("the check to end", func() bool {
		family, err := proc.Family{Leader: worker}.Members()
		return err == nil && len(family) <= 1
	})
	r.AwaitRun("1", waitsForSpace)
	free()

	r.Must("wait")
	if task := r.ExpectTasks("ready")[0]; task.Attempts != 1 || len(r.Model.Turns()) != 2 {
		t.Errorf("after %d calls to the model: %+v", len(r.Model.Turns()), task)
	}
}

func TestAnAskWhoseCopyFindsNoRoomIsNotBegun(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.SmallDisk("16m")
	r.UseClaude(rig.Unconfined)
	r.Sh("echo mine >a; head -c 20000000 /dev/urandom >large")
	got := r.Eki("ask", "fix main.go model: run rm a; head -c 20000000 /dev/urandom >made")
	if left := r.Sh(`find "$EKI_HOME/copies" -type f -size +0`); !strings.Contains(got.Stderr, "no room") || left != "" || len(r.Model.Turns()) > 0 {
		t.Fatalf("got %+v, and these were left: %s", got, left)
	}

	// What the agent makes finds no room either, and is listed all the same.
	r.Sh("rm large; eki retry 1; eki wait 1")
	if got := r.Eki("undo", "1", "--yes"); r.Read("a") != "mine\n" || !strings.Contains(got.Stdout, "made: no copy can be kept") {
		t.Errorf("got %+v", got)
	}
}
