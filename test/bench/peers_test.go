//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"eki/test/rig"
)

// pause lets the last job end. It spans pueue's 300 ms tick, so that measurements do not fall into step with that.
func pause() {
	time.Sleep(rand.N(300 * time.Millisecond))
	syscall.Sync() // or one contender's flush would pay for what another has written
	time.Sleep(20 * time.Millisecond)
}

// rest is long enough for an engine to give back its memory.
func rest() { time.Sleep(4 * time.Second) }

func BenchmarkEnqueueToStart(b *testing.B) { inEachShell(b, enqueueToStart) }

func enqueueToStart(b *testing.B, variables int) {
	queues := contenders(b, variables)
	toStart := func(q *queue) time.Duration {
		pause()
		started, add := q.started(), q.command(q.add, q.marker()...)
		began := time.Now()
		q.Check(add.Run())
		return (<-started).Sub(began)
	}
	b.Run("busy", func(b *testing.B) { report(b, queues, interleave(60, queues, toStart)) })
	b.Run("rested", func(b *testing.B) {
		turn := 0
		report(b, queues, interleave(30, queues, func(q *queue) time.Duration {
			if turn%len(queues) == 0 {
				rest()
			}
			turn++
			return toStart(q)
		}))
	})
}

// BenchmarkDrain times 200 jobs from the first enqueue to the last start, each round on fresh daemons.
func BenchmarkDrain(b *testing.B) { inEachShell(b, drainEach) }

func drainEach(b *testing.B, variables int) {
	var queues []*queue
	walls, cpus := map[string][]time.Duration{}, map[string][]time.Duration{}
	for range rounds(5) {
		queues = contenders(b, variables)
		for _, i := range rand.Perm(len(queues)) {
			wall, cpu := queues[i].drain(200)
			name := queues[i].name
			walls[name], cpus[name] = append(walls[name], wall), append(cpus[name], cpu)
		}
	}
	var times []time.Duration
	for _, q := range queues {
		times = append(times, median(walls[q.name]))
		if q.daemon != nil {
			b.ReportMetric(milliseconds(median(cpus[q.name])), q.name+"-cpu-ms")
		}
	}
	report(b, queues, times)
}

// drain's processor time is that of the clients, the daemon and all that the daemon started.
func (q *queue) drain(jobs int) (wall, cpu time.Duration) {
	var adds []*exec.Cmd
	for range jobs - 1 {
		adds = append(adds, q.command(q.add, "true"))
	}
	adds = append(adds, q.command(q.add, q.marker()...))
	pause()
	started, began := q.started(), time.Now()
	for _, add := range adds {
		q.Check(add.Run())
		cpu += processorTime(add.ProcessState)
	}
	wall = (<-started).Sub(began)
	q.run(q.all)
	if q.daemon != nil {
		for _, family := range q.Families()[1:] {
			q.Check(family.Sweep())
		}
		q.Check(q.daemon.Process.Signal(syscall.SIGTERM))
		q.daemon.Finish()
		cpu += processorTime(q.daemon.ProcessState)
	}
	return wall, cpu
}

func BenchmarkFirstEnqueues(b *testing.B) {
	inEachShell(b, func(b *testing.B, variables int) { enqueue(b, contenders(b, variables)) })
}

func enqueue(b *testing.B, queues []*queue) {
	report(b, queues, interleave(40, queues, func(q *queue) time.Duration {
		pause()
		return q.run(q.add, "true")
	}))
}

// BenchmarkHistory measures with 1,000 jobs finished.
func BenchmarkHistory(b *testing.B) { inEachShell(b, withHistory) }

func withHistory(b *testing.B, variables int) {
	queues := contenders(b, variables)
	for _, q := range queues {
		q.fill(1000)
	}
	b.Run("list", func(b *testing.B) {
		report(b, queues, interleave(30, queues, func(q *queue) time.Duration {
			return q.run(q.list)
		}))
	})
	b.Run("enqueue", func(b *testing.B) { enqueue(b, queues) })
	b.Run("idle", func(b *testing.B) { idle(b, slices.DeleteFunc(queues, func(q *queue) bool { return q.daemon == nil })) })
}

func idle(b *testing.B, queues []*queue) {
	const settle, span = 10 * time.Second, 30 * time.Second
	time.Sleep(settle)
	before := map[string]int{}
	for _, q := range queues {
		_, before[q.name] = scheduled(q.daemon.Process.Pid)
	}
	time.Sleep(span)
	b.ReportMetric(0, "ns/op")
	for _, q := range queues {
		_, wakeUps := scheduled(q.daemon.Process.Pid)
		b.ReportMetric(float64(wakeUps-before[q.name])/span.Seconds(), q.name+"-wakeups/s")
		b.ReportMetric(memory(b, q.daemon.Process.Pid, "VmRSS"), q.name+"-MB")
		b.ReportMetric(memory(b, q.daemon.Process.Pid, "RssAnon"), q.name+"-private-MB")
	}
}

// BenchmarkLineToFollower times a line from the job's reading it to the follower's printing it.
func BenchmarkLineToFollower(b *testing.B) {
	queues := contenders(b, fullShell)
	inputs, outputs := map[*queue]*os.File{}, map[*queue]*bufio.Reader{}
	for _, q := range queues {
		id := q.Sh(strings.Join(q.add, " ") + " cat fifo >id 2>/dev/null; cat id")
		input, err := os.OpenFile(q.fifo, os.O_WRONLY, 0)
		q.Check(err)
		follower := q.command(q.follow, id)
		output, err := follower.StdoutPipe()
		q.Check(err)
		q.Check(follower.Start())
		inputs[q], outputs[q] = input, bufio.NewReader(output)
	}
	report(b, queues, interleave(30, queues, func(q *queue) time.Duration {
		pause()
		began := time.Now()
		fmt.Fprintln(inputs[q], "a line")
		rig.Value(b)(outputs[q].ReadString('\n'))
		return time.Since(began)
	}))
}

func BenchmarkRelayOneGigabyte(b *testing.B) {
	q := startEki(b)
	const produce = "yes 'a line of output, of an ordinary length' | head -c 1000000000"
	direct := q.run([]string{"sh", "-c", produce + " | tee copy | cat"})
	relayed := q.run([]string{"sh", "-c", `eki run sh -c "$0"'; cp /proc/$PPID/status status' | cat`, produce})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(relayed)/float64(direct), "eki/tee")
	var peak float64
	_, rest, _ := strings.Cut(q.Read("status"), "VmHWM:")
	_, err := fmt.Sscan(rest, &peak)
	q.Check(err)
	b.ReportMetric(peak/1024, "worker-MB")
	b.ReportMetric(memory(b, q.daemon.Process.Pid, "VmHWM"), "engine-MB")
}
