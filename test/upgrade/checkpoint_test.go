package upgrade

import (
	"database/sql"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"eki/test/rig"
)

func TestAnAskStoredInFormat4StillSaysHowItsFilesComeBack(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseServer("local")
	r.Must("ask", "--to", "local", "hello")
	db, err := sql.Open("sqlite", r.EkiHome.Database())
	r.Check(err)
	defer db.Close()
	const saved = `{"ref":"refs/eki/asks/1","commit":"0123456789abcdef0123456789abcdef01234567",`
	for checkpoint, wanted := range map[string]string{
		`"changes":["M a"],"recovery":"git restore a"}`: "commit 0123456789ab\nchanged   M a\nundo      git restore a",
		`"changes":null}`: "ignored files and refs were not compared",
	} {
		_, err = db.Exec(`PRAGMA busy_timeout = 60000; UPDATE runs SET checkpoint = ?`, saved+checkpoint)
		if r.Check(err); !strings.Contains(r.Must("show", "1"), wanted) || r.Show("1").Checkpoint.Ref != "refs/eki/asks/1" {
			t.Errorf("got:\n%s", r.Must("show", "1"))
		}
	}
	if got := r.Eki("undo", "1", "--yes"); got.Code != 1 || !strings.Contains(got.Stderr, "`eki show 1` gives") {
		t.Errorf("got %+v", got)
	}
}
