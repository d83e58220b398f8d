package tackle_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

func keptRef(task api.Task) string { return regexp.MustCompile(`refs/eki/\S+`).FindString(task.Reason) }

func TestAFailedCheckIsRetriedFromScratchWithItsLog(t *testing.T) {
	r := start(t)
	r.Must("tackle", r.WritePlan("p", "check: echo missing-$((6*7)); test ! -f wrong\n\nmodel: once run touch wrong\n\n"+rig.Does("touch right")))
	r.Must("wait")
	task := r.ExpectTasks("ready")[0]
	equal(t, task.Attempts, 2)
	equal(t, r.Sh("git diff --name-only main eki/p-01"), "right")
	contains(t, lastPrompt(r), "The last attempt failed", "missing-42", "Bash: touch wrong")
	contains(t, r.Sh("git log --name-only --glob=refs/eki/tasks/p-01/kept"), "wrong")
}

func TestARejectedCommitFailsAndKeepsTheWork(t *testing.T) {
	r := start(t)
	r.Write(".git/hooks/pre-commit", "#!/bin/sh\necho no tabs please; exit 1\n")
	r.Drain(r.WritePlan("p", rig.Does("echo work >file"), rig.Does()))
	tasks := r.ExpectTasks("failed failed")
	contains(t, tasks[0].Reason, "pre-commit hook", "no tabs please", "eki retry p-01")
	equal(t, r.Sh("git show "+keptRef(tasks[0])+":file"), "work")
	contains(t, tasks[1].Reason, "no change")
	equal(t, fmt.Sprint(tasks[0].Attempts, tasks[1].Attempts), "2 1")
}

func TestASetupThatFailsCostsNothingAndHoldsTheBatch(t *testing.T) {
	r := start(t)
	r.Config("parallel = 1")
	r.Write(".eki.toml", "setup = 'echo no network; exit 3'")
	r.Drain(r.WritePlan("p", slices.Repeat([]string{rig.Does("touch file")}, 4)...), "--yes")
	tasks := r.ExpectTasks("failed failed failed queued")
	contains(t, tasks[0].Reason, "setup", "status 3", "no network")
	contains(t, tasks[3].Reason, "p-01, p-02, p-03 failed in the same way", "eki tackle")
	equal(t, tasks[3].WaitingOn, api.OnMe)
	equal(t, len(r.Model.Turns()), 0)

	r.Write(".eki.toml", "setup = 'true'")
	r.Must("retry", "p-02")
	r.Must("tackle")
	r.Eki("wait")
	r.ExpectTasks("failed ready failed ready")
}

// Each reply of the scripted model costs $0.003.
func TestATasksBudgetHoldsAcrossAResume(t *testing.T) {
	r := start(t)
	r.Config("[budget]\ntask = 0.011")
	r.Must("tackle", r.WritePlan("p", "model: run touch a\n\nmodel: run touch b\n\nmodel: hold third\n\n"+rig.Does("true", "true", "true", "true")))
	r.AwaitGate("third")
	r.Kill(r.Worker("1"))
	r.AwaitRun("1", func(run api.RunDetail) bool { return run.Attempt == 2 })
	r.Model.Gate("third").Open()
	r.Eki("wait")
	task := r.ExpectTasks("failed")[0]
	contains(t, task.Reason, "has spent its $0.011")
	equal(t, fmt.Sprintf("%d $%.3f", task.Attempts, task.USD), "1 $0.012")
	contains(t, r.Sh("git ls-tree "+keptRef(task)), "\tb")
}

func TestABatchStopsAtItsBudget(t *testing.T) {
	r := start(t)
	r.Config("parallel = 1")
	r.Config("[budget]\nbatch = 0.01")
	r.Drain(r.WritePlan("p", rig.Does("true", "touch a"), rig.Does("true", "touch b"))) // the reply that passes a budget is not acted on
	contains(t, r.ExpectTasks("ready queued")[1].Reason, "batch has spent its $0.01", "eki tackle")
	r.Must("tackle")
	r.Eki("wait")
	equal(t, r.ExpectTasks("ready ready")[1].Attempts, 1)
}

func TestTimeRunsOutAcrossAResume(t *testing.T) {
	r := start(t)
	r.Must("tackle", r.WritePlan("p", "model: run touch begun\n\nmodel: hold never"))
	r.AwaitGate("never")
	r.Config("[budget]\nminutes = 0.001") // less than the first worker has used
	r.Worker("1").Signal(syscall.SIGTERM)
	r.Eki("wait")
	task := r.ExpectTasks("failed")[0]
	contains(t, task.Reason, "ran out of its 60ms")
	equal(t, task.Attempts, 1)
	equal(t, r.Sh("ls "+r.EkiHome.AttemptDir(1, 2)+" | grep -vx before || true"), "") // no agent was started

	r.Must("retry", "p-01")
	r.Eki("wait")
	contains(t, r.ExpectTasks("failed")[0].Reason, "ran out of its 60ms")
}

func TestWhatElseChangedIsReported(t *testing.T) {
	r := start(t)
	r.Sh("git branch other; echo mine >README.md; git stash -q")
	r.Drain(r.WritePlan("p", rig.Does("git branch -D other; git stash drop; git config a.b c; touch file")))
	warnings := strings.Join(r.ExpectTasks("ready")[0].Warnings, "\n")
	contains(t, warnings, "stash entry was dropped", "stash store", ".git/config was changed")
	contains(t, r.Sh("git branch"), "other")
	contains(t, r.Must("tasks"), "2 warnings")
}

func TestATaskWhoseWorkerKeepsDyingCanGoOnFromItsWork(t *testing.T) {
	r := start(t)
	check := "check: test -f " + r.Root + "/well || { echo >>" + r.Root + "/checking; sleep 600; }\n\n"
	r.Must("tackle", r.WritePlan("p", check+rig.Does("touch first")))
	for n := 1; r.Task("p-01").State.Live(); n++ {
		r.Await("the check, or the end", func() bool { return len(r.Read(r.Root+"/checking")) == n || !r.Task("p-01").State.Live() })
		if r.Task("p-01").State.Live() {
			r.Kill(r.Worker("1"))
		}
	}
	contains(t, r.ExpectTasks("failed")[0].Reason, "times in a row", "`eki retry p-01` starts it again", "eki rework p-01")
	r.Write(r.Root+"/well", "")
	r.Must("rework", "p-01", "Go on.")
	r.Must("wait")
	equal(t, r.ExpectTasks("ready")[0].Attempts, 1)
}
