package taskflow

import (
	"database/sql"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
	"eki/backend/task"
)

// testdata has `sqlite3 eki.db .dump` of a store that the first release made, and that release's `eki show TASK --json` of each task.
func TestAStoreOfFormat4OpensWhole(t *testing.T) {
	home := config.Home(t.TempDir())
	raw := must(sql.Open("sqlite", home.Database()))
	defer raw.Close()
	must(raw.Exec(string(must(os.ReadFile("testdata/format4.dump")))))
	counts := func() (rows string) {
		const count = `SELECT concat_ws(' ', (SELECT count(*) FROM runs), (SELECT count(*) FROM events), (SELECT count(*) FROM jobs),
			(SELECT count(*) FROM batches), (SELECT count(*) FROM corrections), (SELECT count(*) FROM tasks))`
		must(0, raw.QueryRow(count).Scan(&rows))
		return rows
	}
	before := counts()
	g := graph{New(home, must(store.Prepare(t.Context(), home, nil))), t}
	defer g.Store.Close()
	if after := counts(); after != before {
		t.Errorf("there were %s rows, and are %s", before, after)
	}

	states := map[api.TaskState]bool{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/format4.jsonl")))) {
		var want api.Task
		must(0, json.Unmarshal([]byte(line), &want))
		switch states[want.State] = true; want.ID {
		case "back-01": // sent back, and then accepted by nobody
			want.State = api.TaskReady
		case "r-02": // the scheduler says what it waits for
			want.Reason = ""
		}
		got := g.get(want.ID)
		got.Wait, got.ParentNeedsMe, got.UpdatedAt = api.Wait{}, false, got.UpdatedAt.UTC()
		if got, want := must(json.Marshal(got)), must(json.Marshal(want)); string(got) != string(want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if len(states) != 12 {
		t.Errorf("the store has only %v", states)
	}

	stored := func(id string) task.Task { return must(g.Store.Task(t.Context(), id)) }
	for id, want := range map[string]api.TaskState{
		"gone-01": api.TaskAccepted, "waived-01": api.TaskAccepted, "published-01": api.TaskPromoted, "clash-01": api.TaskConflict, "q-01": api.TaskQuestion,
	} {
		g.apply(id, task.Discard{})
		if g.apply(id, task.Restore{}); stored(id).State != want {
			t.Errorf("%s was restored as %s, want %s", id, stored(id).State, want)
		}
	}
	g.apply("q-01", task.Answer{Text: "SQLite"})
	g.apply("h-01", task.Retry{})
	g.work("h-01", "")
	failure := must(g.Store.Job(t.Context(), stored("p-03").Run)).Outcome.V.Reason.Text
	if stored("q-01").Work.Question != "Which store?" || stored("h-04").Held || stored("d-02").Reason.Kind != task.LeftPlan ||
		stored("landed-01").Review.Landed == "" || failure != "the check `echo broken; false` exited with status 1 (broken)" {
		t.Errorf("the store does not go on as it would have: %q\n%+v", failure, g.all())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
