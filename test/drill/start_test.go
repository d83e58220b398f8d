package drill

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"eki/test/rig"
)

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
