//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"eki/backend/api"
	"eki/test/rig"
)

// user has a day's work in a store: runs, a chat, and three tasks to review.
type user struct {
	*queue
	stopwatch
	board string
	last  string // the id that a command last printed
}

// newUser first gives the store a history of so many runs, with 100 events each, and merged tasks.
func newUser(b *testing.B, runs, tasks int) *user {
	u := &user{queue: startEki(b)}
	u.UseClaude(rig.Unconfined)
	u.UseServer("local")
	u.InitRepo()
	u.Drain(u.WritePlan("old", rig.Does("touch old")), "--now")
	u.Must("accept", "old-01")
	u.Must("promote", "--merge", "--yes")
	u.Must("ask", "--to", "local", "model: say Hello.")
	u.Must("run", "true")
	u.addHistory(runs, tasks)

	u.Drain(u.WritePlan("new", rig.Does("touch a"), rig.Does("touch b"), "after: 1\n\n"+rig.Does("touch c")), "--now")
	for range 40 {
		u.Must("ask", "--to", "local", "model: say Hello.")
		u.Must("run", "-d", "seq", "100")
	}
	u.Must("wait")
	_, u.board = u.Web()
	u.Env = append(u.Env, "EDITOR=true")
	u.timeRoutes(&u.stopwatch)
	return u
}

// addHistory copies runs 1 to 3, which are a task's, an ask and a command, and the task.
func (u *user) addHistory(runs, tasks int) {
	u.alterStore(func(s seeder) {
		s.copyRuns(1, tasks)
		s.copyRuns(2, runs/2)
		s.copyRuns(3, runs/2-tasks)
		s.copy("plans", "id = 'old'", tasks/5, "id", "'old' || n", "path", "path || n")
		s.copy("tasks", "id = 'old-01'", tasks, "id", "'old-' || n || '-01'", "plan", "'old' || ((n + 4) / 5)", "position", "n", "run", "3 + n")
		s.copy("jobs", "thread = 1", tasks, "thread", "3 + n", "task", "'old-' || n || '-01'")
		s.copy("events", "run = 2 AND seq = 1", runs*100, "run", "4 + (n - 1) / 100", "seq", "1 + (n - 1) % 100", "kind", "'text'")
	})
}

type seeder struct{ *sqlx.DB }

// alterStore changes the database under the engine, which holds no state of its own.
func (q *queue) alterStore(change func(seeder)) {
	db := sqlx.MustOpen("sqlite", q.EkiHome.Database()+"?_pragma=busy_timeout(60000)&_pragma=synchronous(OFF)")
	defer db.Close()
	change(seeder{db})
	db.MustExec("PRAGMA wal_checkpoint(TRUNCATE)")
}

// copy inserts a row count times. Pairs of a column and its new value follow, in which n counts from 1.
func (s seeder) copy(table, row string, count int, changes ...string) {
	values := map[string]string{}
	for i := 0; i < len(changes); i += 2 {
		values[changes[i]] = changes[i+1]
	}
	var columns []string
	if err := s.Select(&columns, "SELECT name FROM pragma_table_info(?)", table); err != nil {
		panic(err)
	}
	for i, name := range columns {
		columns[i] = cmp.Or(values[name], `"`+name+`"`)
	}
	s.MustExec(fmt.Sprintf(`WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT %d),
		original AS MATERIALIZED (SELECT * FROM %s WHERE %s) INSERT INTO %[2]s SELECT %[4]s FROM original, counter`,
		count, table, row, strings.Join(columns, ", ")))
}

func (s seeder) copyRuns(original, count int) {
	var last int
	if err := s.Get(&last, "SELECT max(id) FROM runs"); err != nil {
		panic(err)
	}
	id := strconv.Itoa(last) + " + n"
	s.copy("runs", fmt.Sprint("id = ", original), count, "id", id, "thread", id, "token", "'copy' || ("+id+")")
	s.copy("requests", fmt.Sprint("run = ", original), count, "run", id)
}

// BenchmarkYear times every command, route and page with 100,000 runs, 10 million events and 1,000 tasks stored,
// and with just enough to fill the same lists.
func BenchmarkYear(b *testing.B) {
	small, year := newUser(b, 60, 25), newUser(b, 100_000, 1000)
	for round := range 11 {
		for _, u := range []*user{small, year} {
			for step := range strings.Lines(day) {
				u.do(round, strings.TrimSpace(step))
			}
		}
	}
	small.checkAllWereTimed()
	for _, name := range slices.Sorted(maps.Keys(small.times)) {
		b.Run(name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(median(small.times[name])), "small-ms")
			b.ReportMetric(float64(median(year.times[name]))/float64(median(small.times[name])), "year/small")
		})
	}
}

// BenchmarkGated compares what one run that waits for room costs the engine with what 10,000 do.
func BenchmarkGated(b *testing.B) {
	queues := []*queue{startEki(b), startEki(b)}
	for i, q := range queues {
		q.Config("[gate]\nfree_disk_gb = 1000000")
		q.Must("run", "-b", "-d", "true")
		q.alterStore(func(s seeder) { s.copyRuns(1, i*9_999) })
	}
	spent := func(name string, rounds int, do func(*queue)) {
		times := interleave(rounds, queues, func(q *queue) time.Duration {
			before, _ := scheduled(q.daemon.Process.Pid)
			do(q)
			after, _ := scheduled(q.daemon.Process.Pid)
			return after - before
		})
		b.ReportMetric(milliseconds(times[0]), name+"-one-cpu-ms")
		b.ReportMetric(float64(times[1])/float64(times[0]), name+"-many/one")
	}
	b.ReportMetric(0, "ns/op")
	spent("job", 41, func(q *queue) { q.Must("run", "true") })
	spent("status", 41, func(q *queue) { q.Must("status") })
	spent("menu", 41, func(q *queue) {
		_, err := q.Client().Overview(b.Context(), api.Glance{Env: q.Environ()})
		q.Check(err)
	})
	time.Sleep(5 * time.Second)
	spent("20s", 1, func(*queue) { time.Sleep(20 * time.Second) })
	if status := queues[1].Status(); status.Queued != 10_000 {
		b.Errorf("%d runs are queued", status.Queued)
	}
}
