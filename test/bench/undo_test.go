//go:build bench

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"eki/backend/config"
	"eki/backend/snapshot"
	"eki/test/rig"
)

// BenchmarkSaveForUndo times what a worker does before an ask, in a checkout in which ten files have been edited since the last one.
func BenchmarkSaveForUndo(b *testing.B) {
	for _, files := range []int{2000, 20_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) { timeSaving(b, files) })
	}
}

func timeSaving(b *testing.B, files int) {
	r := rig.New(b)
	name := func(i int) string { return fmt.Sprintf("src/part%d/unit%d/file%d.go", i/500, i/25, i) }
	for i := range files {
		r.Check(os.MkdirAll(r.Path(name(i)+"/.."), 0o755))
		r.Check(os.WriteFile(r.Path(name(i)), fmt.Append(nil, i, strings.Repeat("// a line of source\n", 100)), 0o644))
	}
	r.Write("node_modules/left-pad/index.js", "")
	// One pack from the start, as a clone has. git trusts its index only for files that are a second older.
	r.Sh("git init -q; echo node_modules >.gitignore; git -c core.bigFileThreshold=1 add .; git -c gc.auto=0 commit -qm start; git gc -q; sleep 1; git status; sync")
	copies, asks := snapshot.Store{Home: r.EkiHome, Limits: config.Default().Undo, Env: r.Environ()}, 0
	var compared []time.Duration
	save := func() time.Duration {
		asks++
		for i := range 10 {
			r.Write(name(i*files/10), fmt.Sprint(asks))
		}
		began := time.Now()
		scope, err := copies.ScopeOf(r.Dir, r.Home, nil)
		r.Check(err)
		folder, err := copies.Begin(b.Context(), fmt.Sprint(asks), scope)
		r.Check(err)
		_, err = folder.Save(b.Context())
		folder.Close()
		elapsed := time.Since(began)
		r.Check(err)
		_, err = copies.Finish(b.Context(), fmt.Sprint(asks))
		r.Check(err)
		compared = append(compared, time.Since(began)-elapsed)
		return elapsed
	}
	status := func() time.Duration {
		git, began := r.Command("git", "status"), time.Now()
		r.Check(git.Run())
		return time.Since(began)
	}
	first := save()
	times := interleave(15, []func() time.Duration{status, save}, func(call func() time.Duration) time.Duration { return call() })
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(first), "first-ms")
	b.ReportMetric(milliseconds(times[1]), "again-ms")
	b.ReportMetric(milliseconds(median(compared)), "compare-ms")
	b.ReportMetric(milliseconds(times[0]), "git-status-ms")
	b.ReportMetric(float64(times[1])/float64(times[0]), "again/git-status")
}
