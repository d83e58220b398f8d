//go:build bench

// Package bench measures eki beside its peers, interleaved in one run. docs/performance.md has the figures.
package bench

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"eki/test/rig"
	"eki/test/tools"
)

// queue is one contender, with a private daemon and four slots.
type queue struct {
	*rig.Rig
	name                   string
	add, list, follow, all []string // command lines; add and follow take arguments, all waits for every job
	daemon                 *rig.Process
	fifo                   string
}

var peers = flag.Bool("peers", true, "measure pueue and task-spooler too")

// fullShell is how many variables a user's shell has, besides the nine that tests need.
const fullShell = 40

// inEachShell measures with a full environment and a bare one: eki and pueue both store each job's, so its size matters.
func inEachShell(b *testing.B, measure func(b *testing.B, variables int)) {
	b.Run("full", func(b *testing.B) { measure(b, fullShell) })
	b.Run("bare", func(b *testing.B) { measure(b, 0) })
}

func newQueue(b *testing.B, name string, variables int) *queue {
	q := &queue{Rig: rig.New(b), name: name}
	for i := range variables {
		q.Env = append(q.Env, fmt.Sprintf("SHELL_VARIABLE_%02d=/opt/homebrew/opt/package-%[1]d/share", i))
	}
	q.fifo = q.Path("fifo")
	q.Check(syscall.Mkfifo(q.fifo, 0o600))
	return q
}

func startEki(b *testing.B) *queue {
	return startBuild(b, "eki", rig.Value(b)(rig.Build()), fullShell)
}

func startBuild(b *testing.B, name, eki string, variables int) *queue {
	q := newQueue(b, name, variables)
	q.Link("eki", eki)
	q.add, q.list = strings.Fields("eki run -d --"), strings.Fields("eki runs --all")
	q.follow, q.all = strings.Fields("eki follow"), strings.Fields("eki wait")
	q.daemon = q.Start("engine")
	q.Await("the engine", func() bool { _, err := os.Stat(q.EkiHome.Path("eki.sock")); return err == nil })
	return q
}

func startPueue(b *testing.B, variables int) *queue {
	q := newQueue(b, "pueue", variables)
	client := rig.Value(b)(tools.Path("pueue"))
	q.Link("pueue", client)
	q.Link("pueued", filepath.Join(filepath.Dir(client), "pueued"))
	q.Env = append(q.Env, "PUEUE_CONFIG_PATH="+q.Path("pueue.yml"))
	q.Write("pueue.yml", fmt.Sprintf("shared:\n  pueue_directory: %s\n  runtime_directory: %[1]s\n", q.Dir))
	q.add, q.list = strings.Fields("pueue add -p --"), strings.Fields("pueue status")
	q.follow, q.all = strings.Fields("pueue follow"), strings.Fields("pueue wait -q")
	q.daemon = q.Launch(q.Command("pueued"))
	q.Await("pueued", func() bool { return q.Command("pueue", "parallel", "4").Run() == nil })
	return q
}

func startSpooler(b *testing.B, variables int) *queue {
	q := newQueue(b, "tsp", variables)
	q.Env = append(q.Env, "TS_SOCKET="+q.Path("socket"), "TS_SLOTS=4", "TS_MAXFINISHED=2000")
	q.add, q.list, q.follow, q.all = []string{"tsp"}, []string{"tsp"}, strings.Fields("tsp -c"), strings.Fields("tsp -w")
	q.run(q.list)
	return q
}

// contenders are this eki, the others, pueue and, where it is installed, task-spooler.
func contenders(b *testing.B, variables int) []*queue {
	all := append([]*queue{startBuild(b, "eki", rig.Value(b)(rig.Build()), variables)}, startOthers(b, variables)...)
	if !*peers {
		return all
	}
	all = append(all, startPueue(b, variables))
	if _, err := exec.LookPath("tsp"); err == nil {
		all = append(all, startSpooler(b, variables))
	}
	return all
}

func (q *queue) command(words []string, args ...string) *exec.Cmd {
	return q.Command(words[0], slices.Concat(words[1:], args)...)
}

// run takes a command line to its end, and returns how long that took.
func (q *queue) run(words []string, args ...string) time.Duration {
	cmd := q.command(words, args...)
	began := time.Now()
	q.Check(cmd.Run())
	return time.Since(began)
}

func processorTime(state *os.ProcessState) time.Duration {
	return state.UserTime() + state.SystemTime()
}

// marker is a job that does nothing but show, through started, that it has begun.
func (q *queue) marker() []string { return []string{"cp", "/dev/null", q.fifo} }

func (q *queue) started() <-chan time.Time {
	at := make(chan time.Time, 1)
	go func() {
		fifo, _ := os.Open(q.fifo)
		now := time.Now()
		_, _ = fifo.Read(make([]byte, 1))
		fifo.Close()
		at <- now
	}()
	return at
}

// fill gives the queue a history of finished jobs.
func (q *queue) fill(jobs int) {
	if q.name == "pueue" {
		// Four at a time would take it over a minute.
		q.Sh("pueue parallel 100")
		defer q.Sh("pueue parallel 4")
	}
	for range jobs {
		q.run(q.add, "true")
	}
	q.run(q.all)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// rounds is a third of the full number under -short.
func rounds(full int) int {
	if testing.Short() {
		return (full + 2) / 3
	}
	return full
}

// interleave measures each subject in turn, round after round, and returns their medians.
// The order is new in each round, so that none always follows the same neighbour.
func interleave[Subject any](full int, subjects []Subject, measure func(Subject) time.Duration) []time.Duration {
	times := make([][]time.Duration, len(subjects))
	for range rounds(full) {
		for _, i := range rand.Perm(len(subjects)) {
			times[i] = append(times[i], measure(subjects[i]))
		}
	}
	medians := make([]time.Duration, len(subjects))
	for i := range times {
		medians[i] = median(times[i])
	}
	return medians
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// report gives each contender's time, and how many times eki's that is.
func report(b *testing.B, queues []*queue, times []time.Duration) {
	b.ReportMetric(0, "ns/op")
	for i, q := range queues {
		b.ReportMetric(milliseconds(times[i]), q.name+"-ms")
		if i > 0 {
			b.ReportMetric(float64(times[i])/float64(times[0]), q.name+"/eki")
		}
	}
}

// memory reads a figure such as VmRSS from /proc, in MB.
func memory(b *testing.B, pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, found := bytes.Cut(status, []byte(field+":"))
	if !found {
		b.Fatalf("this figure needs Linux's /proc: %v", err)
	}
	kb, _ := strconv.ParseFloat(string(bytes.Fields(rest)[0]), 64)
	return kb / 1024
}

// scheduled is how long a process's threads have run, and how often they have been woken.
func scheduled(pid int) (ran time.Duration, wakeUps int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var running, waiting, slices int
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &running, &waiting, &slices)
		ran, wakeUps = ran+time.Duration(running), wakeUps+slices
	}
	return ran, wakeUps
}
