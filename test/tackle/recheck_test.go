package tackle_test

import (
	"fmt"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

func TestACheckThatPassesTheSecondTimeIsFlaky(t *testing.T) {
	r := start(t)
	r.Drain(r.WritePlan("p", "check: test -f "+r.Root+"/ran || { touch "+r.Root+"/ran; echo '--- FAIL: TestRace (0s)'; exit 1; }\n\n"+rig.Does("touch file")))
	task := r.ExpectTasks("ready")[0]
	contains(t, strings.Join(task.Warnings, "\n"), "flaky", "failed: TestRace")
	contains(t, r.Must("tasks"), "check passed (flaky)")
	equal(t, len(r.Model.Turns()), 2)
}

func TestAFailureGoesBackToTheSameSession(t *testing.T) {
	r := start(t)
	r.Drain(r.WritePlan("p", "check: test -f second || { echo missing-$((6*7)); exit 1; }\n\n"+rig.Does("touch first")+"\n"+rig.Does("touch second")))
	equal(t, r.ExpectTasks("ready")[0].Attempts, 1)
	equal(t, r.Sh("git diff --name-only main eki/p-01 | xargs"), "first second")
	equal(t, r.Model.Last().Session, r.Model.Turns()[0].Session)
	contains(t, lastPrompt(r), "<log>\nmissing-42")
}

func TestEachAttemptGetsOneTurnToMendItsWork(t *testing.T) {
	r := start(t)
	r.Drain(r.WritePlan("p", "check: false\n\n"+rig.Does("touch file")))
	r.ExpectTasks("failed")
	task := r.Task("p-01")
	equal(t, fmt.Sprint(task.Attempts, task.Runs), "2 [1 2 3 4]")
}

func TestMendingStaysWithinTheTasksBudget(t *testing.T) {
	r := start(t)
	r.Config("[budget]\ntask = 0.007") // the first turn costs $0.006
	r.Drain(r.WritePlan("p", "check: false\n\n"+rig.Does("touch file")+"\n"+rig.Does("true", "true", "true")))
	task := r.ExpectTasks("failed")[0]
	contains(t, task.Reason, "has spent its $0.007")
	equal(t, fmt.Sprintf("%d $%.3f", task.Attempts, task.USD), "1 $0.009")
}

func TestOnlyAFailureLikeTheBasesGetsNoSecondAttempt(t *testing.T) {
	r := start(t)
	const check = "cat said; test ! -f broken"
	r.Sh("touch broken; echo 'no database' >said; git add .; git commit -qm Break")
	r.Write(".eki.toml", "check = '"+check+"'")
	r.Drain(r.WritePlan("p", rig.Does("touch file"), rig.Does("echo 'no table' >>said")+"\n"+rig.Does("rm broken"),
		"check: "+check+"\n\n"+rig.Does("touch file")+"\n"+rig.Does("rm broken")), "--yes")
	contains(t, r.ExpectTasks("failed ready ready")[0].Reason, "no database", "just as its base does", "eki check p-01")
	equal(t, len(r.Task("p-01").Runs), 1)
}

func TestACheckRunsAgainWithNoAgent(t *testing.T) {
	r := start(t)
	r.Write(".eki.toml", "check = 'test -f "+r.Root+"/up'")
	r.Drain(r.WritePlan("p", rig.Does("touch file"), "after: 1\n\n"+rig.Does("touch child")), "--yes")
	turns := len(r.Model.Turns())
	contains(t, r.Eki("check", "p-02").Stderr, "p-02 is blocked")
	equal(t, r.Eki("check", "p-01").Code, 1)
	equal(t, len(r.Model.Turns()), turns)

	r.Must("retry", "p-01") // still a new attempt, and not the check once more
	r.Eki("wait")
	equal(t, r.ExpectTasks("failed blocked")[0].Attempts, 2)

	r.Write(r.Root+"/up", "")
	r.Write(r.EkiHome.Worktree("p-01")+"/file", "by hand")
	contains(t, r.Must("check", "p-01"), "ready", "check passed")
	r.Must("wait")
	equal(t, r.ExpectTasks("ready ready")[0].Attempts, 2)
	equal(t, r.Sh("git show eki/p-02:file"), "by hand")

	r.Write(".eki.toml", "check = 'false'")
	equal(t, r.Eki("check", "p-02").Code, 1)
	equal(t, r.Task("p-02").State, api.TaskFailed)
}

func TestACorrectedCheckRunsAtTheNextReview(t *testing.T) {
	r := start(t)
	r.Drain(r.WritePlan("p", "check: test -f fiel\n\n"+rig.Does("touch file")))
	r.ExpectTasks("failed")
	turns, brief := len(r.Model.Turns()), r.EkiHome.TaskFile("p-01")
	r.Write(brief, strings.ReplaceAll(r.Read(brief), "fiel\n", "file\n"))
	contains(t, r.Must("review", "p-01"), "passed", "test -f file")
	r.ExpectTasks("ready")
	equal(t, len(r.Model.Turns()), turns)
}
