package drill

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
)

func TestCommandThatWasClaimedButNotStoredRunsOnce(t *testing.T) {
	d := newDrill(t)
	client, release := d.stopAt("reserved", "run", "sh", "-c", waitForGo+"; echo once")
	d.Kill(d.Engine())
	release()
	if result := client.Finish(); result != (rig.Result{Stdout: "once\n"}) || d.lines("../starts") != 1 {
		t.Errorf("after %d starts the client got %+v", d.lines("../starts"), result)
	}
	if runs := rig.JSON[[]api.Run](d.Rig, "runs"); len(runs) != 1 {
		t.Errorf("the runs are %+v", runs)
	}
	d.checkAftermath()
}

func TestLockDeletedBeforeItsWorkerBeginsInterruptsNothing(t *testing.T) {
	d := newDrill(t)
	client, release := d.stopAt("claimed", "run", "echo", "whole")
	d.Check(os.Remove(d.EkiHome.ThreadLock(1)))
	release()
	if result := client.Finish(); result != (rig.Result{Stdout: "whole\n"}) {
		t.Errorf("the client got %+v", result)
	}
	d.checkAftermath()
}

func TestKillingTheWorkerOnStandbyCostsTheNextRunNothing(t *testing.T) {
	d := newDrill(t)
	d.Must("engine", "start")
	d.Arm("standby")
	first := d.Must("run", "sh", "-c", "echo $PPID")
	_, release := d.Reached("standby") // which keeps it from being sent away
	var standby []proc.Identity
	for _, process := range d.daemons() {
		if process != d.Engine() {
			standby = append(standby, process)
		}
	}
	if len(standby) != 1 || fmt.Sprint(standby[0].PID()) == first {
		t.Fatalf("after worker %s there are %v", first, standby)
	}
	d.Kill(standby...)
	if d.Must("run", "true"); d.Show("2").Attempt != 1 {
		t.Errorf("it took %d attempts", d.Show("2").Attempt)
	}
	release()
	d.checkAftermath()
}

func TestRacingCommandsKeepToTheirSlotAndTheirOrder(t *testing.T) {
	d := newDrill(t)
	d.Config("parallel = 1")
	const job = `mkdir slot && echo "${EKI_RUN##*/} $PPID" >>order && rmdir slot`
	d.Sh(`for client in 1 2 3 4; do for n in 1 2 3 4 5 6 7 8 9 10; do eki run -d sh -c '` + job + `'; done & done; wait`)
	d.Must("wait")
	workers := map[string]bool{}
	for i, line := range strings.Split(strings.TrimSpace(d.Read("order")), "\n") {
		run, worker, _ := strings.Cut(line, " ")
		if workers[worker] = true; run != fmt.Sprint(i+1) {
			t.Fatalf("they ran as\n%s", d.Read("order"))
		}
	}
	if len(workers) != 40 {
		t.Errorf("40 runs had %d workers", len(workers))
	}
	d.checkAftermath()
}
