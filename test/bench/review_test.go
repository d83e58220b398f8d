//go:build bench

package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"eki/test/forge"
	"eki/test/rig"
	"eki/test/stack"
)

// desk is a user with finished tasks and an open board.
type desk struct {
	*stack.Stack
	board string
	// shelved is how long the engine took, from its start, to write every page in reviews/.
	shelved time.Duration
}

func newDesk(b *testing.B, tasks ...stack.Task) desk {
	d := desk{Stack: stack.Make(b, tasks...)}
	d.Link("eki", rig.Value(b)(rig.Build()))
	forge.Start(b, d.Repo)
	began := time.Now()
	_, d.board = d.Web()
	d.Await("the pages", func() bool {
		return !slices.ContainsFunc(tasks, func(t stack.Task) bool {
			_, err := os.Stat(d.EkiHome.ReviewFile(t.Name + "-01"))
			return err != nil && !t.Merged
		})
	})
	d.shelved = time.Since(began)
	return d
}

// time runs a shell script or, given a path, fetches that page of the board.
func (d desk) time(step string) time.Duration {
	began := time.Now()
	if page, isPage := strings.CutPrefix(step, "/"); isPage {
		fetchPage(d.Rig, d.board+page)
	} else {
		d.Sh("exec >/dev/null; " + step)
	}
	return time.Since(began)
}

// compareDesks reports each step's time at every desk. Steps are pairs of a name and what to time.
func compareDesks(b *testing.B, labels string, desks []desk, steps ...string) {
	for step := range slices.Chunk(steps, 2) {
		b.Run(step[0], func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			times := interleave(7, desks, func(d desk) time.Duration { return d.time(step[1]) })
			for i, label := range strings.Fields(labels) {
				b.ReportMetric(milliseconds(times[i]), label+"-ms")
			}
		})
	}
}

func alike(n int, like stack.Task) (tasks []stack.Task) {
	for i := range n {
		tasks = append(tasks, like)
		tasks[i].Name = fmt.Sprint(like.Name, i)
	}
	return tasks
}

// BenchmarkReviewCommands has a stack of three: alone, after 1,000 merged tasks, and beside 100 that wait.
func BenchmarkReviewCommands(b *testing.B) {
	three := stack.Chain("a", "b", "c")
	desks := []desk{
		newDesk(b, three...),
		newDesk(b, append(alike(1000, stack.Task{Name: "old", Merged: true}), three...)...),
		newDesk(b, append(three, alike(100, stack.Task{Name: "other"})...)...),
	}
	compareDesks(b, "alone 1000-merged 100-ready", desks,
		"review", "eki review",
		"accept", "eki accept a-01",
		"discard-restore", "eki discard c-01; eki restore c-01",
		"fix-restack", "date +%N >>$EKI_HOME/worktrees/a-01/a; eki review b-01",
		"accept-promote", "date +%N >>$EKI_HOME/worktrees/a-01/a; eki accept a-01 --yes; eki promote --yes",
		"sync", "eki sync",
		"clean", "eki clean --all --dry-run",
		"board", "/",
		"task-page", "/task/b-01",
		"run-page", "/run/1")
}

// BenchmarkReviewAmongRivals has tasks that all conflict with each other, the worst case for predicting that.
func BenchmarkReviewAmongRivals(b *testing.B) {
	d := newDesk(b, alike(40, stack.Task{Name: "rival", Work: "pwd >poem"})...)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(d.shelved), "40-pages-ms")
	b.ReportMetric(milliseconds(d.time("eki review")), "review-ms")
}

// BenchmarkLongDiff has new files of 500 lines, taken from Go's own source.
func BenchmarkLongDiff(b *testing.B) {
	var desks []desk
	for _, lines := range []int{100, 10_000, 100_000} {
		work := `cat "$(go env GOROOT)"/src/net/http/*.go "$(go env GOROOT)"/src/runtime/*.go | head -%d | split -l 500; for f in x??; do mv $f $f.go; done`
		desks = append(desks, newDesk(b, stack.Task{Name: "a", Work: fmt.Sprintf(work, lines)}))
	}
	compareDesks(b, "100-lines 10k-lines 100k-lines", desks, "piped", "eki review", "page", "/task/a-01")
	b.Run("terminal", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		times := interleave(3, desks, func(d desk) time.Duration {
			began, terminal := time.Now(), d.Terminal(d.Command("eki", "review"))
			defer terminal.Finish()
			defer fmt.Fprint(terminal.Keys, "q")
			terminal.Await("quit")
			return time.Since(began)
		})
		b.ReportMetric(milliseconds(times[1]), "10k-lines-ms")
		b.ReportMetric(milliseconds(times[2]), "100k-lines-ms")
	})
}

// BenchmarkBoard has 1,000 open tasks in ten plans, each a card and a node of a graph.
func BenchmarkBoard(b *testing.B) {
	d := newDesk(b)
	for name := range strings.SplitSeq("abcdefghij", "") {
		d.Must("decompose", d.WritePlan(name, slices.Concat([]string{"First."}, slices.Repeat([]string{"after: 1\n\nNext."}, 99))...))
	}
	compareDesks(b, "1000-tasks", []desk{d}, "page", "/")
}
