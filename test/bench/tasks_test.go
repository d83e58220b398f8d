//go:build bench

package bench

import (
	"fmt"
	"slices"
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
	slices.Sort(bare)
	slices.Sort(own)
	b.ReportMetric(bare[rounds/2].Seconds(), "git-s")
	b.ReportMetric(own[rounds/2].Seconds(), "eki-s")
	b.ReportMetric(float64(own[rounds/2])/float64(bare[rounds/2]), "eki/git")
}
