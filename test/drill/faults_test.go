package drill

import (
	"strings"
	"syscall"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

const untilGo = "echo >>starts; until [ -e go ]; do sleep 0.02; done; echo finished"

func (d drill) refused(want string, args ...string) {
	d.T.Helper()
	if result := d.Eki(args...); result.Code == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
		d.T.Errorf("wanted %v refused with %q, got %+v", args, want, result)
	}
}

func TestRebootWithItsProcessIDsReused(t *testing.T) {
	d := newDrill(t)
	id := d.Must("run", "-d", "--rerun", "sh", "-c", untilGo)
	d.AwaitFile("starts")
	d.reboot()
	d.Must("engine", "stop")
	d.Write("go", "")
	d.Must("wait", id)
	d.checkAftermath()
}

func TestDeletedSocketIsBoundAgain(t *testing.T) {
	d := newDrill(t)
	before := d.Status().EnginePID
	d.Sh(`rm "$EKI_HOME"/*.sock`)
	if output, after := d.Must("run", "echo", "hi"), d.Status().EnginePID; output != "hi" || after != before {
		t.Errorf("got %q from engine %d, after engine %d", output, after, before)
	}
}

func TestDeletedBinaryMakesWayForTheCallers(t *testing.T) {
	d := newDrill(t)
	d.Sh(`cp -R "$(dirname "$(realpath "$(command -v eki)")")" old; old/eki run -d sh -c '` + untilGo + `'`)
	d.AwaitFile("starts")
	d.Sh("rm -r old")
	d.Must("run", "touch", "go")
	if output := d.Must("follow", "1"); output != "finished" {
		t.Errorf("the old binary's run gave %q", output)
	}
	d.checkAftermath()
}

func TestDeletedFoldersFailOnlyTheirOwnRuns(t *testing.T) {
	d := newDrill(t)
	d.Must("run", "echo", "kept for a while")
	d.Sh(`eki pause; mkdir gone; cd gone; eki run -d true; cd ..; rmdir gone; eki resume; rm -r "$EKI_HOME/runs"`)
	d.refused("restore it, then `eki retry 2`", "wait", "2")
	d.Sh("mkdir gone; eki wait $(eki retry 2)")
	if result := d.Eki("follow", "1"); !strings.Contains(result.Stderr, "no longer on disk") {
		t.Errorf("following a run whose output was deleted gave %+v", result)
	}

	old := d.Engine()
	d.Sh(`rm -r "$EKI_HOME"`)
	if id := d.Must("run", "-d", "true"); id != "1" || d.Engine() == old {
		t.Errorf("a new folder gave run %s", id)
	}
}

func TestAWorkerWithoutItsLockMayEndWhileItIsTakenForDead(t *testing.T) {
	d := newDrill(t)
	id := d.Must("run", "-d", "sh", "-c", untilGo)
	d.AwaitFile("starts")
	d.Sh(`rm -r "$EKI_HOME/locks"`)
	d.Kill(d.Engine())
	d.Arm("salvage")
	d.Must("engine", "start")
	_, release := d.Reached("salvage")
	d.Write("go", "")
	d.Must("wait", id)
	release()
	d.checkAftermath()
}

func TestClockJumpStrandsNoRun(t *testing.T) {
	for name, jump := range map[string]int64{"forwards": -year, "backwards": year} {
		t.Run(name, func(t *testing.T) {
			d := newDrill(t)
			d.UseServer("local")
			command := d.Must("run", "-d", "sh", "-c", untilGo)
			d.AwaitFile("starts")
			ask := d.Must("ask", "-d", "hello model: once error 429 model: say back")
			d.AwaitRun(ask, func(run api.RunDetail) bool { return run.Attempt == 1 && run.Waiting != "" })
			d.Must("engine", "stop")
			d.moveStoredTimes(jump)
			d.Write("go", "")
			d.Must("wait", command, ask)
			if run := d.Show(command); run.Interruptions != 0 {
				t.Errorf("the jump cost %d interruptions", run.Interruptions)
			}
		})
	}
}

func TestEnginesStartedAtOnceLeaveOne(t *testing.T) {
	d := newDrill(t)
	var clients []*rig.Process
	for range 12 {
		clients = append(clients, d.Start("run", "echo", "hi"))
	}
	for _, client := range clients {
		if result := client.Finish(); result != (rig.Result{Stdout: "hi\n"}) {
			t.Errorf("got %+v", result)
		}
	}
	d.refused("already running", "engine")
	d.checkAftermath()
}

func TestARetryThatIsSentAgainRunsOnce(t *testing.T) {
	d := newDrill(t)
	d.Eki("run", "sh", "-c", "echo >>starts; [ -e go ]")
	d.Write("go", "")
	d.Arm("retried")
	client := d.Start("retry", "1")
	d.Reached("retried")
	d.Check(client.Process.Signal(syscall.SIGSTOP))
	d.Must("wait", "1")
	d.Kill(d.Engine())
	d.Check(client.Process.Signal(syscall.SIGCONT))
	d.Must("wait", strings.TrimSpace(client.Finish().Stdout))
	if starts := d.lines("starts"); starts != 2 {
		t.Errorf("the command ran %d times", starts)
	}
}

func TestARunThatCannotBeClearedUpEndsAndNamesTheWayOut(t *testing.T) {
	d := newDrill(t)
	id := d.Must("run", "-d", "--rerun", "sh", "-c", untilGo)
	d.AwaitFile("starts")
	worker := d.Worker(id)
	d.sql(`UPDATE requests SET body = 'not JSON'`)
	d.Kill(worker)
	d.refused("clearing up failed", "wait", id)
	d.sql(`UPDATE requests SET body = '{"command":["true"]}'`)
	if shown := d.Must("show", id); !strings.Contains(shown, "`eki retry 1`") {
		t.Errorf("eki show says:\n%s", shown)
	}
	d.Must("wait", d.Must("retry", id))
	d.checkAftermath()
}

func TestWhatARunLeavesRunningEndsWithItsSuccess(t *testing.T) {
	d := newDrill(t)
	d.UseClaude(rig.Unconfined)
	const daemon = `perl -e 'fork && exit; require POSIX; POSIX::setsid(); open PID, ">>pids"; print PID "$$\n"; close PID; exec "sleep", 600' >/dev/null 2>&1`
	d.Must("run", "sh", "-c", daemon+"; until [ -s pids ]; do sleep 0.02; done")
	// Neither the caller's key nor the marker of the Claude Code session that they ask from may reach the agent.
	d.Must("engine", "stop")
	d.Env = append(d.Env, "ANTHROPIC_API_KEY=sk-stray", "CLAUDECODE=1", "CLAUDE_CODE_SSE_PORT=stray")
	d.Must("ask", "fix main.go model: run env >env; "+daemon+"; until [ $(wc -l <pids) = 2 ]; do sleep 0.02; done model: say Done.")
	for pid := range strings.FieldsSeq(d.Read("pids")) {
		if state := d.Sh("ps -o stat= -p " + pid + " | grep -v Z || true"); state != "" {
			t.Errorf("process %s is left", pid)
		}
	}
	if env := d.Read("env"); d.lines("pids") != 2 || !strings.Contains(env, "HOME=") || strings.Contains(env, "stray") {
		t.Errorf("%d processes were started, and the agent's commands get:\n%s", d.lines("pids"), env)
	}
	d.checkAftermath()
}
