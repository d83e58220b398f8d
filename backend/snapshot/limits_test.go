package snapshot

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"eki/backend/config"
)

func TestWhatABuildMakesAgainHasNoCopy(t *testing.T) {
	w := newWorld(t, repository+"printf 'node_modules/\ntarget\n__pycache__\nbuild\n' >.gitignore; mkdir -p build web/node_modules/x\n"+
		"touch build/CMakeCache.txt web/node_modules/x/a")
	got := w.ask("rm -r web/node_modules; mkdir -p target/debug new/__pycache__; touch target/debug/a new/a.py new/__pycache__/a")
	w.expect("not saved", got.NotSaved, "build/ (a build makes it again); web/node_modules/ (a build makes it again)")
	w.expect("changes", got.Changes, "A new/__pycache__/; A new/a.py; A target/; D web/node_modules/")
	for ended := must(os.Stat(w.path(recordsDir, "1"))).ModTime().Add(50 * time.Millisecond); ; {
		if w.sh("touch target/debug/mine"); must(os.Stat(w.dir + "/target/debug/mine")).ModTime().After(ended) {
			break
		}
	}
	w.expect("left", w.undo().Left, "target/: it has been edited since; web/node_modules/: it had no copy: a build makes it again")
	w.expect("files", strings.Fields(w.sh("ls")), "a; b; build; target; web")
}

func TestWhatDoesNotFitIsReadOnlyOrRefused(t *testing.T) {
	const many = "mkdir data; for i in $(seq 200); do seq 2000 >data/$i; done\n"
	for name, c := range map[string]struct {
		setUp             string
		limit             func(*config.Undo)
		readOnly, refusal string
	}{
		"a huge file":               {"echo a >a; seq 99999 >huge", func(u *config.Undo) { u.SaveGB = 0.0005 }, "TOP/work/huge", ""},
		"an ignored folder's files": {repository + many + "echo data >.gitignore", func(u *config.Undo) { u.SaveFiles = 150 }, "TOP/work/data", ""},
		"an ignored folder's size":  {repository + many + "echo data >.gitignore", func(u *config.Undo) { u.SaveGB = 0.0005 }, "TOP/work/data", ""},
		"too many files":            {many, func(u *config.Undo) { u.SaveFiles = 150 }, "", "more than 150 files"},
		"too large in all":          {repository + many, func(u *config.Undo) { u.SaveGB = 0.0005 }, "", "`eki ask --branch`"},
		"too slow":                  {many, func(u *config.Undo) { u.SaveSeconds = 1e-9 }, "", "raise save_seconds"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.setUp)
			c.limit(&w.Limits)
			files, err := w.begin("1")
			if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Fatalf("got %v", err)
			}
			if err == nil {
				files.Close()
				w.expect("read-only", files.ReadOnly(), c.readOnly)
				w.roundTrip("echo x >a", "M a")
			}
		})
	}
}

func TestTheFolderThatIsAskedFromIsSavedWhateverItIsCalled(t *testing.T) {
	w := newWorld(t, repository+"echo node_modules >.gitignore; mkdir -p node_modules/lib; echo patched >node_modules/lib/a")
	w.dir += "/node_modules/lib"
	w.roundTrip("echo x >a", "M node_modules/lib/a")
}

// Root can read them all the same. For anybody else, what is in a closed folder is seen only by a second undo.
func TestWhatTheAgentMadeUnreadableComesBack(t *testing.T) {
	w := newWorld(t, "mkdir d; echo a | tee a d/a >d/b")
	before := w.state()
	w.ask("rm d/b; chmod 0 a d")
	w.undo()
	w.expect("left", w.undo().Left, "")
	w.expectState("undone", before)
}

func TestAnUndoDestroysNothingThatItCannotSave(t *testing.T) {
	w := newWorld(t, "echo a >a")
	w.Limits.SaveGB = 0.0001
	w.ask("seq 99999 >a")
	if got := w.undo(); len(got.Steps) > 0 || len(got.Left) != 1 {
		t.Errorf("got %+v", got)
	}
	w.sh("rm a")
	w.expect("steps", w.undo().Steps, "A a")
}

func TestScope(t *testing.T) {
	w := newWorld(t, repository+"mkdir -p sub home/project .eki/scratch/1; echo secret >.eki/key")
	w.Home = config.Home(w.dir + "/.eki")
	for _, c := range []struct{ dir, home, root string }{
		{"/sub", "/home/none", ""}, {"/sub", "/", "/sub"}, {"/home/project", "/home", "/home/project"}, {"/.eki/scratch/1", "/none", "/.eki/scratch/1"},
	} {
		if got := must(w.ScopeOf(w.dir+c.dir, w.dir+c.home, nil)); got.Root != w.dir+c.root {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
	w.roundTrip("rm a", "D a")
	w.sh("! grep -r secret .eki/copies")
}

func TestOnlyWhatHasChangedIsCopiedAgain(t *testing.T) {
	w := newWorld(t, "seq 900000 >large; seq 99999 >small")
	ask := func() {
		w.save("1")
		must(w.Finish(t.Context(), "1"))
		must(w.Clean(time.Time{}, true))
	}
	for must(w.begin("probe")).recent() { // until a stamp can be trusted
		ask()
	}
	ask()
	data := w.sh("find ../eki/copies/data -size +100k")
	if ask(); w.sh("find ../eki/copies/data -size +100k") != data {
		t.Error("unchanged files were copied again")
	}
}

func (s *Snapshot) recent() bool {
	defer s.Close()
	return len(s.found.where(func(e *entry) bool { return e.Recent })) > 0
}

func TestCopiesExpire(t *testing.T) {
	w := newWorld(t, "")
	for i, name := range []string{"old", "second", "third", "newest", "running"} {
		w.sh("head -c 2000000 /dev/urandom >file")
		if w.save(name); name != "running" {
			w.sh("rm file")
			must(w.Finish(t.Context(), name))
		}
		when := time.Now().AddDate(0, 0, []int{-31, -3, -2, -1, -4}[i])
		_ = os.Chtimes(w.path(recordsDir, name), when, when)
	}
	w.sh("cd ../eki/copies; seq 9999 | tee data/123 >asks/.left1") // as a kill leaves them
	kept := func(want string) {
		t.Helper()
		w.expect("kept", strings.Fields(w.sh("ls -A ../eki/copies/asks")), want)
	}
	_ = w.Expire()
	kept("newest; running; second; third")
	w.Limits.KeepGB = 0.007
	_ = w.Expire()
	kept("newest; running; third")
	if preview := must(w.Clean(time.Now(), false)); preview.FreedAsks != 2 || preview != must(w.Clean(time.Now(), true)) {
		t.Errorf("the preview was %+v", preview)
	}
	kept("running")
	if _, err := w.Summary("newest"); !errors.Is(err, ErrExpired) {
		t.Errorf("got %v", err)
	}
	w.sh("rm file")
	w.expect("changes", must(w.Finish(t.Context(), "running")).Changes, "D file")
	must(w.Clean(time.Now(), true))
	w.expect("files", strings.Fields(w.sh("find ../eki/copies -type f")), "../eki/copies/lock")
}
