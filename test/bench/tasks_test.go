//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"eki/backend/store"
	"eki/test/rig"
)

// BenchmarkTaskAgainstBareGit compares eki's own time for a task, from `eki ask --branch` to its end less the
// agent's turn, with the git commands that do the same, in a repository of 20,000 files.
func BenchmarkTaskAgainstBareGit(b *testing.B) {
	const rounds = 7
	r := rig.New(b)
	r.Link("eki", rig.Value(b)(rig.Build()))
	r.UseClaude()
	r.Sh(`for d in $(seq 200); do mkdir $d; (cd $d; seq ${d}000001 ${d}040000 | split -l 400); done`)
	r.Sh("git config --global gc.auto 0")
	r.InitRepo()
	r.Sh("git gc -q; eki status")
	db, err := store.Open(r.EkiHome)
	r.Check(err)
	defer db.Close()
	timed := func(work func()) time.Duration {
		r.Sh("sync")
		began := time.Now()
		work()
		return time.Since(began)
	}
	var bare, own []time.Duration
	for i := range rounds {
		bare = append(bare, timed(func() {
			r.Sh(fmt.Sprintf(`git worktree add -q -b bare%d ../bare%[1]d; cd ../bare%[1]d; echo x >new; git add -A; git commit -qm x; test -f new`, i))
		}))
		r.Write(".eki.toml", "check = 'test -f new'")
		whole := timed(func() { r.Must("ask", "--branch", fmt.Sprintf("Round %d\n%s", i, rig.Does("echo x >new"))) })
		job, err := db.Job(b.Context(), r.Task(fmt.Sprintf("round-%d-01", i)).Run)
		r.Check(err)
		own = append(own, whole-job.Worked)
	}
	b.ReportMetric(milliseconds(median(bare)), "git-ms")
	b.ReportMetric(milliseconds(median(own)), "eki-ms")
	b.ReportMetric(float64(median(own))/float64(median(bare)), "eki/git")
}

// BenchmarkDecompose times the whole command for a new plan of 1,000 tasks, on a running engine.
func BenchmarkDecompose(b *testing.B) {
	for name, body := range map[string]string{"short": "It works.\n", "2MiB": strings.Repeat("- [ ] One more thing that has to be true.\n", 47)} {
		var plan strings.Builder
		for i := 1; i <= 1000; i++ {
			fmt.Fprintf(&plan, "## Task %d: Write part %[1]d\n%scheck: go test ./...\n\n", i, body)
		}
		var times []time.Duration
		for range 5 {
			r := rig.New(b)
			r.InitRepo()
			r.Write("p.md", plan.String())
			r.Must("tasks")
			began := time.Now()
			r.Must("decompose", "p.md")
			times = append(times, time.Since(began))
		}
		b.ReportMetric(milliseconds(median(times)), name+"-ms")
	}
}
