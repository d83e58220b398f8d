package drill

import (
	"slices"
	"strings"
	"testing"

	"eki/backend/proc"
	"eki/test/rig"
)

// pause is a command that, the first time it is run for the named step, leaves junk and waits to be killed.
func (d drill) pause(step string) string {
	return "if rm " + d.Root + "/" + step + " 2>/dev/null; then touch junk; echo >" + d.Root + "/paused; sleep 600; fi"
}

func TestTaskSurvivesAKillAtEachPoint(t *testing.T) {
	forEach(t, map[string][]string{
		"task-worktree": {"worker", "all"}, "in-setup": {"worker", "all"}, "task-setup": {"engine"},
		"task-commit": {"all"}, "in-hook": {"worker"}, "task-committed": {"worker"},
		"in-check": {"worker", "all"}, "task-check": {"engine", "worker"}, "task-repaired": {"all"}, "result": {"worker"},
	}, drillTask)
}

func drillTask(d drill, point, victim string) {
	d.UseClaude(rig.Unconfined)
	base := d.InitRepo()
	d.Write(".eki.toml", "setup = '"+d.pause("in-setup")+"; touch installed'\ncheck = '"+d.pause("in-check")+"; test -f installed && test -f file && echo fixed >README.md'\n")
	d.Write(".git/hooks/pre-commit", "#!/bin/sh\n"+d.pause("in-hook")+"\n")
	d.Arm(point)
	d.Write(d.Root+"/"+point, "")
	d.Must("ask", "--branch", "--detach", "p\n"+rig.Does("echo once >>file")) // no check of the base comes first
	release := func() {}
	if strings.HasPrefix(point, "in-") {
		d.AwaitFile(d.Root + "/paused")
	} else {
		_, release = d.Reached(point)
	}
	// What a git that is killed in the middle of its work leaves.
	if point == "task-worktree" || point == "task-commit" {
		d.Sh("touch .git/worktrees/p-01/index.lock .git/refs/heads/eki/p-01.lock")
	}
	victims := map[string][]proc.Identity{"engine": {d.Engine()}, "worker": {d.Worker("1")}, "all": slices.Concat(d.daemons(), d.started("1"))}
	d.Kill(victims[victim]...)
	release()

	d.Must("wait")
	task := d.ExpectTasks("ready")[0]
	if task.Attempts != 1 || task.Branch != "eki/p-01" || task.Verdict() != "passed" || len(task.Warnings) > 0 || len(d.Model.Turns()) != 2 {
		d.T.Errorf("after %d calls to the model: %+v", len(d.Model.Turns()), task)
	}
	if got := d.Sh("git rev-parse eki/p-01~2; git diff --name-only main eki/p-01; git show eki/p-01:file"); got != base+"\nREADME.md\nfile\nonce" {
		d.T.Errorf("the branch has:\n%s", got)
	}
	if junk := d.Sh("find .git -name '*.lock'; ls .git/worktrees $EKI_HOME/worktrees | grep -c p-01"); junk != "2" {
		d.T.Errorf("locks and worktrees: %s", junk)
	}
	d.checkAftermath()
}

func TestChecksAndMendingSurviveAKill(t *testing.T) {
	forEach(t, map[string][]string{"in-base": {"all"}, "task-check-failed": {"all"}, "in-mend": {"all"}}, func(d drill, point, _ string) {
		d.UseClaude(rig.Unconfined)
		d.InitRepo()
		d.Write(".eki.toml", "check = '"+d.pause("in-base")+"; test ! -f wrong'")
		d.Arm(point)
		d.Write(d.Root+"/"+point, "")
		d.Must("tackle", d.WritePlan("p", rig.Does("touch file wrong")+"\n"+rig.Does("rm wrong; "+d.pause("in-mend"), "rm -f junk")))
		release := func() {}
		if strings.HasPrefix(point, "in-") {
			d.AwaitFile(d.Root + "/paused")
		} else {
			_, release = d.Reached(point)
		}
		d.Kill(slices.Concat(d.daemons(), d.started(map[string]string{"in-base": "1", "task-check-failed": "2", "in-mend": "3"}[point]))...)
		release()

		d.Must("wait")
		if task := d.Task(d.ExpectTasks("ready")[0].ID); task.Attempts != 1 || len(task.Runs) != 2 || d.Model.Last().Session != d.Model.Turns()[0].Session {
			d.T.Errorf("after %d calls to the model: %+v", len(d.Model.Turns()), task)
		}
		d.checkAftermath()
	})
}
