package store

import (
	"io/fs"
	"os"
	"testing"

	"github.com/pressly/goose/v3"

	"eki/backend/api"
	"eki/backend/config"
)

func TestTheWaitsOfFormat4ReadAsTheyDid(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := config.Home(t.TempDir())
	must(os.WriteFile(home.Database(), nil, 0o600))
	old, err := Open(home)
	must(err)
	files, _ := fs.Sub(migrations, "migrations")
	steps, err := goose.NewProvider(goose.DialectSQLite3, old.db.DB, files)
	must(err)
	_, err = steps.UpTo(t.Context(), 4)
	must(err)
	waits := []struct {
		kind     api.WaitKind
		sentence string
	}{
		{"", ""},
		{api.WordedWait, "you: the branch changed from a to \"b\" while it waited; `eki retry 2` runs it on whichever is checked out then"},
		{api.FailuresHold, "held, because p-1, p-2, p-3 failed in the same way; `eki show p-3` says how, and `eki tackle` goes on"},
	}
	for i, wait := range waits {
		old.db.MustExec(`INSERT INTO runs VALUES (?1, 'task', 'queued', 'now', ?2, ?1, ?1, '', 0, ?1, '', '', '', 0, 0, '', '', '', ?3,
			'', 0, 0, 0, 0, '', 0, 0, 0, 0, NULL, 0, 0, 0, 1, NULL, NULL, '', NULL, NULL, NULL, NULL, NULL, 'kept')`, i+1, int64(held), wait.sentence)
	}
	old.db.MustExec(`INSERT INTO batches VALUES (1, '', 'now', 1, '', '', '', ?, 'cause', '["p-1","p-2","p-3"]', NULL, NULL, NULL)`, waits[2].sentence)
	old.db.MustExec(`INSERT INTO jobs (thread, task, batch) VALUES (3, 'p-4', 1)`)
	must(old.Close())

	s, err := Prepare(t.Context(), home, nil)
	must(err)
	defer s.Close()
	for i, want := range waits {
		run, err := s.Run(t.Context(), api.RunID(i+1))
		if err != nil || !run.Held() || run.Answer != "kept" || run.Wait.V.Kind != want.kind || run.Wait.V.Sentence(run.ID) != want.sentence {
			t.Errorf("run %d is %+v (%v), want %+v", i+1, run, err, want)
		}
	}
}
