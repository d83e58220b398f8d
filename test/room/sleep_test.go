package room_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
)

func TestTheMachineIsKeptAwakeOnlyWhileThereIsWork(t *testing.T) {
	r := gated(t, roomy)
	// Like caffeinate, it lasts as long as the process that it is told to watch.
	r.Write(r.EkiHome.Path("drill", "caffeinate"), fmt.Sprintf(
		"#!/bin/sh\n[ \"$1 $2\" = '-s -w' ] && echo $$ >%s/awake.$3\nwhile kill -0 $3; do /bin/sleep 0.05; done\n", r.Dir))
	keeper := func(watched int) proc.Identity {
		pid, err := strconv.Atoi(r.AwaitFile(fmt.Sprint("awake.", watched)))
		r.Check(err)
		return proc.Identify(pid)
	}
	id := r.Must(append([]string{"run", "-d"}, blocked...)...)
	r.Worker(id)
	keepers := []proc.Identity{keeper(r.Status().EnginePID), keeper(r.Show(id).WorkerPID)}
	if !keepers[0].Signal(0) || !keepers[1].Signal(0) {
		t.Fatal("the machine may sleep while a run works")
	}
	r.Write("go", "")
	r.Must("wait", id)
	r.Await("leave to sleep", func() bool { return !keepers[0].Signal(0) && !keepers[1].Signal(0) })
}

// breakOff adds a server that drops its first five replies, as a connection does over a sleep.
func breakOff(r *rig.Rig) {
	var replies atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.Method == http.MethodGet:
			_, _ = io.WriteString(w, `{"data":[{"id":"m"}]}`)
		case replies.Add(1) <= 5:
			_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"half"}}]}`+"\n")
		default:
			_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"whole"},"finish_reason":"stop"}]}`+"\n")
		}
	}))
	r.T.Cleanup(server.Close)
	r.Config("[provider.small]\ntype = 'openai'\nurl = '" + server.URL + "'")
}

func TestSleepCostsNoStrike(t *testing.T) {
	r := gated(t, roomy)
	breakOff(r)
	if awake := r.Eki("ask", "--to", "small", "hello"); awake.Code == 0 || !strings.Contains(awake.Stderr, "3 times in a row") {
		t.Errorf("without sleep: %+v", awake)
	}
	r.Write(r.EkiHome.Path("drill", "slept"), "8h")
	if answer := r.Must("ask", "--to", "small", "hello"); answer != "whole" {
		t.Errorf("the answer is %q", answer)
	}
	if run := r.Show("2"); run.Interruptions != 0 || run.Attempt != 3 {
		t.Errorf("after two sleeps: %+v", run)
	}
}

// In sleep every process stands still, connections die, and only the wall clock goes on.
func TestATaskThatSleepCutsOffLosesNoAttemptAndNoTime(t *testing.T) {
	r := gated(t, roomy)
	r.UseClaude(rig.Unconfined)
	r.InitRepo()
	r.Must("tackle", r.WritePlan("p", "model: run echo >>once\n\nmodel: once hold lid\n\n"+rig.Finishes))
	r.AwaitGate("lid")
	id := r.Task("p-01").Run.String()
	worker, session := r.Worker(id), r.AwaitRun(id, func(run api.RunDetail) bool { return run.Session != "" }).Session
	worker.Signal(syscall.SIGSTOP)
	r.Write(r.EkiHome.Path("drill", "slept"), "8h")
	r.Must("engine", "stop")
	if r.Worker(id) != worker {
		t.Fatal("a worker that stood still was taken for dead")
	}
	agent, err := strconv.Atoi(r.Sh("pgrep -n -P " + strconv.Itoa(r.Show(id).WorkerPID)))
	r.Check(err)
	proc.Identify(agent).Signal(syscall.SIGKILL)
	worker.Signal(syscall.SIGCONT)

	r.Must("wait")
	task, run := r.ExpectTasks("ready")[0], r.Show(id)
	if task.Attempts != 1 || run.Attempt != 2 || run.Interruptions != 0 || run.Session != session || r.Sh("git show eki/p-01:once | wc -l") != "1" {
		t.Errorf("after eight hours' sleep, with 90 minutes allowed: %+v\n%+v", task, run)
	}
}
