package drill

import (
	"fmt"
	"testing"

	"eki/backend/proc"
	"eki/test/rig"
)

func TestAnAskIsUndoneThroughAKillAtEachPoint(t *testing.T) {
	forEach(t, map[string][]string{"saved": {"worker"}, "compared": {"worker"}, "undoing": {"engine"}}, func(d drill, point, _ string) {
		d.UseClaude(rig.Unconfined)
		d.Sh("git init -q; seq 3 | tee a b >c; git add .; git commit -qm start; echo mine >c")
		const look = "ls -A; cat ?; git status --short; git log --format=%s"
		before := d.Sh(look)
		kill := func() {
			pid, _ := d.Reached(point)
			d.Kill(proc.Identify(pid))
		}
		d.Arm(point)
		ask := d.Start("ask", "fix main.go model: run git rm -q a b; touch new; git commit -qam work")
		if point != "undoing" {
			kill()
		}
		if got := ask.Finish(); got.Code != 0 {
			d.T.Fatalf("got %+v", got)
		}
		if changes := fmt.Sprint(d.Show("1").Checkpoint.Changes[3:]); changes != "[D a D b A new]" {
			d.T.Errorf("changed %s", changes)
		}
		after := d.Sh(look)
		undo := d.Start("undo", "1", "--yes")
		if point == "undoing" {
			kill()
		}
		if got := undo.Finish(); got.Code != 0 || d.Sh(look) != before {
			d.T.Errorf("%+v left:\n%s", got, d.Sh(look))
		}
		if d.Must("undo", "1", "--redo", "--yes"); d.Sh(look) != after {
			d.T.Errorf("the redo left:\n%s", d.Sh(look))
		}
	})
}
