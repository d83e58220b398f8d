package tackle_test

import (
	"fmt"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

func TestABrokenBaseCostsNothingAndWaitsOnTheUser(t *testing.T) {
	r := start(t)
	r.Sh("echo .env >.gitignore; git add .gitignore; git commit -qm Ignore; echo KEY=1 >.env")
	r.Write(".eki.toml", "check = 'grep KEY .env'")
	r.Must("tackle", r.WritePlan("p", rig.Does("touch a"), "after: 1\n\n"+rig.Does("touch b")))
	waited := r.Eki("wait")
	tasks := r.ExpectTasks("queued blocked")
	for _, said := range []string{waited.Stderr, tasks[0].Reason} {
		contains(t, said, "held", "grep KEY .env", "without your .env", ".worktreeinclude", "`eki tackle` checks again", "--yes")
	}
	equal(t, waited.Code, 1)
	equal(t, tasks[0].WaitingOn, api.OnMe)
	equal(t, tasks[1].WaitingOn, api.OnMe)
	equal(t, len(r.Model.Turns()), 0)
	menu, err := r.Client().Overview(t.Context(), api.Glance{})
	r.Check(err)
	equal(t, menu.ForUser, 1)
	contains(t, r.Eki("retry", "1").Stderr, "eki tackle")

	r.Write(".worktreeinclude", ".env")
	r.Must("tackle")
	r.Must("wait")
	r.ExpectTasks("ready ready")

	r.Drain(r.WritePlan("q", rig.Does("touch c")))
	contains(t, r.Must("follow", (r.Task("q-01").Run-1).String()), "an earlier run found")
	r.Write(".env", "")
	r.Drain(r.WritePlan("s", rig.Does("touch d")))
	r.ExpectTasks("ready ready ready queued")
}

func TestACommittedFixFreesAHeldBatch(t *testing.T) {
	r := start(t)
	r.Write(".eki.toml", "check = 'test -f fixed'")
	r.Drain(r.WritePlan("p", rig.Does("touch a")))
	contains(t, r.ExpectTasks("queued")[0].Reason, "commit a fix")
	r.Sh("touch fixed; git add fixed; git commit -qm Fix")
	r.Must("tackle")
	r.Must("wait")
	equal(t, r.ExpectTasks("ready")[0].Base, r.Sh("git rev-parse main"))
}

func TestOwnChecksAndSingleAsksDoNotWaitForTheBase(t *testing.T) {
	r := start(t)
	r.Write(".eki.toml", "check = 'test -f a'")
	r.Drain(r.WritePlan("p", "check: test -f b\n\n"+rig.Does("touch b")))
	r.Must("ask", "--branch", rig.Does("touch a"))
	r.ExpectTasks("ready ready")
	equal(t, len(rig.JSON[[]api.Run](r, "runs")), 2)
}

func TestATerminalStaysForTheBaseCheck(t *testing.T) {
	r := start(t)
	r.Write(".eki.toml", "check = 'until test -f "+r.Root+"/go; do sleep 0.05; done; test -f a'")
	left := r.Terminal(r.Command("eki", "tackle", r.WritePlan("p", rig.Does("touch a"))))
	left.Await("Ctrl-C leaves")
	fmt.Fprint(left.Keys, "\x03")
	equal(t, left.Finish().Code, 0)
	equal(t, r.ExpectTasks("queued")[0].WaitingOn, api.OnAI)

	r.Write(r.Root+"/go", "")
	contains(t, r.Eki("wait", "p-01").Stderr, "held, because its base did not pass")
	stayed := r.Terminal(r.Command("eki", "tackle"))
	stayed.Await("the tasks are held")
	equal(t, stayed.Finish().Code, 1)
	r.Must("tackle", "--yes")
	r.Must("wait")
	r.ExpectTasks("ready")
}
