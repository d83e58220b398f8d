// Package upgrade installs one build of eki over another while runs are live.
package upgrade

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"eki/backend/api"
	"eki/backend/store"
	"eki/test/rig"
)

// next is a later eki, with one more migration.
var next = sync.OnceValues(func() (string, error) {
	return rig.Build("-tags=drill", "-overlay=test/upgrade/testdata/overlay.json", "-ldflags=-s -w -X eki/backend/api.Version=next")
})

// install replaces eki's programs where they are.
func install(r *rig.Rig, build func() (string, error), names ...string) {
	r.Install(rig.Value(r.T)(build()), names...)
}

// midStream installs the present build, and follows an ask whose answer has stopped halfway.
func midStream(t *testing.T) (*rig.Rig, *rig.Process) {
	t.Parallel()
	r := rig.New(t)
	r.UseServer("local")
	install(r, rig.Binary)
	// Only a terminal is sent the answer piece by piece.
	ask := r.Terminal(r.Command("eki", "ask", "--to", "local", "model: say before, model: hold middle model: say after"))
	ask.Await("before,")
	return r, ask
}

func finish(r *rig.Rig, ask *rig.Process) api.RunDetail {
	r.T.Helper()
	r.Model.Gate("middle").Open()
	result := ask.Finish()
	if result.Code != 0 || strings.Count(result.Stdout, "before,") != 1 || strings.Count(result.Stdout, "after") != 1 {
		r.T.Fatalf("the follower saw %+v", result)
	}
	run := r.Show("1")
	if run.State != api.Done || run.Interruptions != 0 || run.Attempt != 1 {
		r.T.Fatalf("the run did not go on undisturbed: %+v", run.Run)
	}
	return run
}

func TestEkiStaysUsableUntilAMigrationCanRun(t *testing.T) {
	r, ask := midStream(t)
	endless := r.Must("run", "-d", "--", "sleep", "600")
	r.Worker(endless)
	install(r, next)

	if status := r.Status(); status.Version == "next" || !status.Upgrading || status.Running != 2 {
		t.Fatalf("while old workers run: %+v", status)
	}
	if answer := r.Must("ask", "--to", "local", "model: say meanwhile"); !strings.Contains(answer, "meanwhile") {
		t.Fatalf("an ask meanwhile got %q", answer)
	}
	r.Must("cancel", endless)
	r.Must("pause")
	queued := r.Must("run", "-d", "--", "true")
	finish(r, ask)

	r.Await("the new engine", func() bool { return r.Status().Version == "next" })
	if title := r.Show("1").Title; !strings.HasPrefix(title, "migrated: ") {
		t.Errorf("the migration did not wait for the run: its title is %q", title)
	}
	if before := r.Read(fmt.Sprintf("%s.format-%d", r.EkiHome.Database(), store.Format())); !strings.Contains(before, "meanwhile") || strings.Contains(before, "migrated: ") {
		t.Error("no copy was taken just before the migration")
	}
	r.Must("resume")
	r.Must("wait", queued)
	if _, err := os.Stat(r.EkiHome.OlderWorker()); err == nil {
		t.Error("the older binary was left behind")
	}
}

func TestAMigrationWaitsEvenIfTheOlderEngineHasGone(t *testing.T) {
	r, ask := midStream(t)
	worker := r.Show("1").WorkerPID
	install(r, next)
	r.Kill(r.Engine())
	status := r.Start("status", "--json")
	status.Await(fmt.Sprintf("`kill %d`", worker))
	if run := finish(r, ask); !strings.HasPrefix(run.Title, "migrated: ") {
		t.Errorf("the migration did not wait for the run: its title is %q", run.Title)
	}
	if result := status.Finish(); !strings.Contains(result.Stdout, `"version":"next"`) {
		t.Errorf("the waiting command ended with %+v", result)
	}
}

func TestWithNoMigrationTheEngineIsReplacedAtOnce(t *testing.T) {
	r, ask := midStream(t)
	before := r.Status().EnginePID
	install(r, rig.Binary)
	if status := r.Status(); status.EnginePID == before || status.Upgrading || status.Running != 1 {
		t.Fatalf("engine %d was followed by %+v", before, status)
	}
	finish(r, ask)
}

func TestAQueueGoesOnByItselfWhenAPackageManagerMovesItsLink(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Config("parallel = 1")
	r.Sh(fmt.Sprintf("mkfifo go; cp -R '%s' old; ln -sf \"$PWD/old/eki\" '%s/eki'", filepath.Dir(rig.Value(t)(rig.Binary())), r.Bin))
	r.Worker(r.Must("run", "-d", "--", "cat", "go"))
	r.Must("run", "-d", "--", "sh", "-c", "echo yes >second")
	r.Link("eki", rig.Value(t)(next()))
	r.Sh("rm -r old; echo >go")
	r.AwaitFile("second")
	r.Await("the new engine", func() bool { return r.Status().Version == "next" })
}

func TestAHalfDoneInstallInterruptsNothing(t *testing.T) {
	for _, first := range rig.Programs {
		t.Run(first, func(t *testing.T) {
			r, ask := midStream(t)
			engine := r.Status().EnginePID
			install(r, next, first)
			if said := r.Must("run", "--", "echo", "meanwhile"); said != "meanwhile" || r.Status().EnginePID != engine {
				t.Errorf("a command meanwhile said %q, under %+v", said, r.Status())
			}
			if said := r.Eki("doctor").Stdout; !strings.Contains(said, "not fully installed") {
				t.Errorf("the doctor said:\n%s", said)
			}
			finish(r, ask)
			install(r, next)
			r.Await("the new engine", func() bool { return r.Status().Version == "next" })
		})
	}
}

func TestAMissingOrMismatchedProgramIsNamed(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, name := range []string{"eki-engine", "eki-worker"} {
		install(r, rig.Binary)
		install(r, next, name)
		mismatched := r.Eki("runs")
		r.Check(os.Remove(r.Bin + "/" + name))
		for want, result := range map[string]rig.Result{" is version next, but eki is version dev": mismatched, ": no such file": r.Eki("runs")} {
			if result.Code != 1 || !strings.Contains(result.Stderr, name+want) || !strings.Contains(result.Stderr, "install it again") {
				t.Errorf("wanted %s%s, got %+v", name, want, result)
			}
		}
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	install(r, next)
	r.Must("run", "--", "true")
	r.Must("engine", "stop")
	// Reading it may fold the write-ahead log into the file, so it is compared after a first refusal.
	install(r, rig.Binary)
	r.Eki("runs")
	before := r.Read(r.EkiHome.Database())
	if result := r.Eki("run", "--", "true"); result.Code == 0 || !strings.Contains(result.Stderr, "newer eki") {
		t.Errorf("the older eki said %+v", result)
	}
	if r.Read(r.EkiHome.Database()) != before {
		t.Error("the database has changed")
	}
	install(r, next)
	if runs := rig.JSON[[]api.Run](r, "runs"); len(runs) != 1 || runs[0].State != api.Done {
		t.Errorf("back on the newer eki: %+v", runs)
	}
}
