//go:build contract && linux

package menu

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"eki/backend/api"
)

// BenchmarkMenu measures the menu with an empty queue and with a long one, while the engine reads its sensors.
func BenchmarkMenu(b *testing.B) {
	for _, queued := range []int{0, 1000} {
		b.Run(fmt.Sprintf("queued=%d", queued), func(b *testing.B) {
			d := newDesktop(b)
			d.UseServer("local")
			d.Config("[gate]")
			d.startMenu()
			d.Must("pause")
			d.enqueue(queued)
			delays := d.timeChanges(queued)
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "ms-to-show")
			b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "ms-to-show-p95")
			d.see("Resume") // the first reading has no submenus
			began := time.Now()
			d.layout()
			b.ReportMetric(time.Since(began).Seconds()*1000, "ms-to-open")

			const idle = 60 * time.Second
			before := d.sumOf("task/*/status", "voluntary_ctxt_switches:")
			time.Sleep(idle)
			b.ReportMetric((d.sumOf("task/*/status", "voluntary_ctxt_switches:")-before)/idle.Seconds(), "idle-wakeups/s")
			b.ReportMetric(d.sumOf("status", "VmRSS:")/1024, "idle-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// timeChanges times, from just before a run is submitted, the menu's signal that its title has changed,
// which follows those for its items.
func (d *desktop) timeChanges(queued int) []time.Duration {
	d.Check(d.bus.AddMatchSignal(dbus.WithMatchMember("NewTitle")))
	signals := make(chan *dbus.Signal, 100)
	d.bus.Signal(signals)
	client, sub := d.Client(), api.Submission{Caller: d.Caller(), Command: []string{"true"}}
	var delays []time.Duration
	for range 60 {
		time.Sleep(100 * time.Millisecond)
		began := time.Now()
		receipt, err := client.Submit(d.T.Context(), sub)
		d.Check(err)
		for d.property("Title") != fmt.Sprintf("%d queued (paused)", queued+1) {
			<-signals
		}
		delays = append(delays, time.Since(began))
		_, err = client.Cancel(d.T.Context(), receipt.ID)
		d.Check(err)
		for d.property("Title") == fmt.Sprintf("%d queued (paused)", queued+1) {
			<-signals
		}
	}
	slices.Sort(delays)
	return delays
}

// sumOf adds up one figure from the menu's files in /proc.
func (d *desktop) sumOf(pattern, name string) (sum float64) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", d.menu.Process.Pid, pattern))
	for _, file := range files {
		var figure float64
		_, rest, _ := strings.Cut(d.Read(file), "\n"+name)
		_, err := fmt.Sscan(rest, &figure)
		d.Check(err)
		sum += figure
	}
	return sum
}
