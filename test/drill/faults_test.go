package drill

import (
	"bytes"
	"os"
	"strings"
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

func TestLockedDatabaseDelaysButLosesNothing(t *testing.T) {
	d := newDrill(t)
	id := d.Must("run", "-d", "sh", "-c", untilGo+"; echo >ended")
	d.AwaitFile("starts")
	release := d.holdDatabase()
	d.Write("go", "")
	d.AwaitFile("ended")
	d.refused("has locked", "run", "-d", "true")
	if state := d.Show(id).State; state != api.Running {
		t.Errorf("reading under the lock gave %s", state)
	}
	release()
	if output := d.Must("follow", id); output != "finished" || len(rig.JSON[[]api.Run](d.Rig, "runs")) != 1 {
		t.Errorf("got %q, and the runs\n%s", output, d.Must("runs"))
	}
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
	d.Sh(`cp "$(command -v eki)" old; ./old run -d sh -c '` + untilGo + `'`)
	d.AwaitFile("starts")
	d.Sh("rm old")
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

func TestDamagedDatabaseIsReportedAndKept(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":     func([]byte) []byte { return nil },
		"overwritten": func(db []byte) []byte { return bytes.Repeat([]byte("junk"), len(db)/4) },
		"cut short":   func(db []byte) []byte { return db[:5000] },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDrill(t)
			d.Must("run", "echo", "old")
			d.checkAftermath()
			d.Must("engine", "stop")
			damaged := string(damage([]byte(d.Read(d.EkiHome.Database()))))
			d.Write(d.EkiHome.Database(), damaged)
			d.refused("is damaged", "run", "-d", "true")
			if d.Read(d.EkiHome.Database()) != damaged {
				t.Error("the damaged file was changed")
			}
			d.Check(os.Rename(d.EkiHome.Database(), d.Path("damaged.db")))
			if id := d.Must("run", "-d", "true"); id != "2" {
				t.Errorf("the new database gave its first run the id %s, whose folder is an old run's", id)
			}
		})
	}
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
