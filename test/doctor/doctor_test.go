// Package doctor_test breaks a user's set-up in one way after another, and reads what `eki doctor` says.
package doctor_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/tools"
)

// expect runs the doctor, and requires a finding of that check and health for each phrase.
func expect(r *rig.Rig, wanted ...[3]string) {
	r.T.Helper()
	result := r.Eki("doctor", "--json")
	var findings []api.Finding
	r.Check(json.Unmarshal([]byte(result.Stdout), &findings))
	said, code := map[[2]string]string{}, 0
	for _, f := range findings {
		said[[2]string{f.Check, string(f.Health)}] += f.Detail + " FIX " + f.Fix + "\n"
		if (f.Fix == "") != (f.Health == api.Healthy) {
			r.T.Errorf("a fix belongs to every problem, and to nothing else: %+v", f)
		}
		if f.Health == api.Fault {
			code = 1
		}
	}
	if result.Code != code {
		r.T.Errorf("exited %d with %+v", result.Code, findings)
	}
	for _, want := range wanted {
		if !strings.Contains(said[[2]string(want[:2])], want[2]) {
			r.T.Errorf("no finding %q in:\n%s", want, r.Eki("doctor").Stdout)
		}
	}
}

func TestAWorkingSetUp(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.UseServer("small")
	r.Env = append(r.Env, "ANTHROPIC_API_KEY=sk-stray")
	expect(r,
		[3]string{"claude", "ok", "your subscription pays (your ANTHROPIC_API_KEY is not passed on)"},
		[3]string{"small", "ok", "free"},
		[3]string{"sandbox", "warning", "unconfined"},
		[3]string{"database", "ok", "sound"},
		[3]string{"folder", "ok", r.Dir},
	)
	if text := r.Must("doctor"); strings.Contains(text, "sk-stray") || !strings.Contains(text, "fix: remove sandbox = false") {
		t.Errorf("it printed:\n%s", text)
	}
	if turns := r.Model.Turns(); len(turns) > 0 {
		t.Errorf("it called a model %d times", len(turns))
	}
}

func TestNothingInstalledAndThenABrokenConfig(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	expect(r, [3]string{"providers", "fault", "FIX install Claude Code"})
	r.Config("workers = 2")
	expect(r, [3]string{"config", "fault", `: unknown key "workers" FIX correct or remove it`}, [3]string{"database", "ok", "sound"})
}

func TestEveryFaultIsNamedAtOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = append(r.Env, "ANTHROPIC_API_KEY=sk-stray")
	r.Must("pause")
	r.Sh("mkdir gone; cd gone; eki run -d -- true; rmdir ../gone")
	r.Link("claude", rig.Value(t)(tools.Path("claude")))
	r.Write(r.Bin+"/git", "#!/bin/sh\necho git version 2.30.1\n")
	r.Write(r.Bin+"/bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n")
	r.UseServer("paid", "cost = 'metered'")
	r.Config("[provider.codex]\ntype = 'codex'\n[mcp.docs]\ncommand = 'no-such-server'\n[route]\ncode = ['cluade']")
	r.Config("[provider.wrong]\ntype = 'openai'\nurl = '" + r.Model.URL + "/elsewhere'")
	expect(r,
		[3]string{"engine", "warning", "eki resume"},
		[3]string{"claude", "fault", "not logged in FIX run `claude` in a terminal and log in, or set key_command"},
		[3]string{"codex", "fault", "not on PATH FIX install it"},
		[3]string{"paid", "fault", "FIX set price_in"},
		[3]string{"wrong", "fault", "FIX check the provider's url"},
		[3]string{"git", "fault", "too old"},
		[3]string{"mcp docs", "fault", "no-such-server"},
		[3]string{"route", "warning", "cluade"},
		[3]string{"folder", "fault", "gone is gone"},
	)
	if runtime.GOOS == "linux" {
		expect(r, [3]string{"sandbox", "fault", "FIX install bubblewrap"})
	}
}

func TestADamagedDatabase(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must("run", "--", "true")
	r.Must("engine", "stop")
	r.Must("engine", "start")
	path := r.EkiHome.Database()
	db, err := sql.Open("sqlite", path)
	r.Check(err)
	var page, size int64
	r.Check(db.QueryRow(`SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'events'`).Scan(&page, &size))
	_, err = db.Exec(`PRAGMA busy_timeout = 60000; PRAGMA wal_checkpoint(TRUNCATE)`)
	r.Check(errors.Join(err, db.Close()))
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	r.Check(err)
	_, err = file.WriteAt(bytes.Repeat([]byte{0xff}, int(size)), (page-1)*size)
	r.Check(errors.Join(err, file.Close()))
	expect(r, [3]string{"database", "fault", "put a copy in its place"})

	r.Must("engine", "stop")
	r.Write(path, strings.Repeat("not a database", 100))
	expect(r, [3]string{"engine", "fault", "is damaged"})
}
