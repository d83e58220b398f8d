package drill

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

func TestLockedDatabaseStopsNoWorkAndAcknowledgesNothing(t *testing.T) {
	d := newDrill(t)
	d.UseClaude(rig.Unconfined)
	command := d.Must("run", "-d", "sh", "-c", untilGo+"; echo >ended")
	ask := d.Must("ask", "-d", "fix main.go model: hold start model: run echo one model: run echo >worked model: say Fixed.")
	d.AwaitFile("starts")
	d.AwaitGate("start")
	release := d.holdDatabase()
	refused := d.Start("run", "-d", "true")
	d.Write("go", "")
	d.Model.Gate("start").Open()
	d.AwaitFile("ended")
	d.AwaitFile("worked")
	if result := refused.Finish(); result.Code == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, "has locked") {
		t.Errorf("a request under the lock gave %+v", result)
	}
	if state := d.Show(command).State; state != api.Running {
		t.Errorf("reading under the lock gave %s", state)
	}
	release()
	if output := d.Must("follow", command) + d.Must("follow", ask); output != "finishedFixed." || len(rig.JSON[[]api.Run](d.Rig, "runs")) != 2 {
		t.Errorf("got %q, and the runs\n%s", output, d.Must("runs"))
	}
	d.checkAftermath()
}

func TestDamagedDatabaseIsReportedAndKept(t *testing.T) {
	d := newDrill(t)
	d.Must("run", "true")
	d.checkAftermath()
	d.Must("engine", "stop")
	path := d.EkiHome.Database()
	sound := d.Read(path)
	refusedAndKept := func(damaged string) {
		t.Helper()
		d.Write(path, damaged)
		d.refused("is damaged", "run", "-d", "true")
		d.refused("eki.db-wal", "runs")
		if d.Must("engine", "stop"); d.Read(path) != damaged {
			t.Errorf("the damaged file of %d bytes was changed", len(damaged))
		}
	}
	for _, size := range []int{0, 1, 100, 5000, len(sound) / 2} {
		refusedAndKept(sound[:size])
	}
	refusedAndKept(strings.Repeat("junk", len(sound)/4))
	// A page that the engine does not need to start.
	row := bytes.Index([]byte(sound), []byte("a plain command")) &^ 4095
	refusedAndKept(sound[:row] + strings.Repeat("junk", 1024) + sound[row+4096:])

	d.Write(path, sound)
	if id := d.Must("run", "-d", "true"); id != "2" {
		t.Errorf("after a copy was put in its place, the next run is %s", id)
	}
}

func TestDatabaseMovedAwayUnderTheEngineGetsNoFurtherRun(t *testing.T) {
	d := newDrill(t)
	d.Must("run", "echo", "old")
	d.checkAftermath()
	d.Check(os.Rename(d.EkiHome.Database(), d.Path("moved.db")))
	id := d.Must("run", "-d", "echo", "new")
	d.Kill(d.Engine())
	if output := d.Must("follow", id); output != "new" || id != "2" {
		t.Errorf("run %s gave %q; run 1's folder is the old database's", id, output)
	}
	logs, _ := filepath.Glob(d.EkiHome.Database() + "-wal.*")
	if !strings.Contains(d.Read("moved.db")+d.Read(strings.Join(logs, "")), "echo old") {
		t.Error("the last commits of the old database are gone")
	}
	d.checkAftermath()
}
