// Package drill kills eki's processes at the worst moments, and checks that nothing is lost or doubled.
package drill

import (
	"encoding/json"
	"flag"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/test/rig"
)

func TestMain(m *testing.M) {
	// Many drills wait for a grace period or a lock, and leave their processor free.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.NumCPU())))
	if flag.Parse(); *long {
		rig.OwnMounts()
		rig.Patience *= 5
	}
	m.Run()
}

// drill is a rig that can find its victims and check the aftermath.
type drill struct{ *rig.Rig }

func newDrill(t *testing.T) drill {
	t.Parallel()
	r := rig.New(t)
	if *underLaunchd {
		useLaunchd(r)
	}
	return drill{r}
}

func (d drill) members(family proc.Family) []proc.Identity {
	members, err := family.Members()
	d.Check(err)
	return members
}

// started lists what a run's attempts have started: the agent or command, and its descendants.
func (d drill) started(id string) []proc.Identity {
	return d.members(proc.Family{Marker: environ.RunMarker + "=" + d.EkiHome.Path("runs", id)})
}

// daemons lists the engine, every worker and everything below them.
func (d drill) daemons() []proc.Identity { return d.members(d.Families()[1]) }

func alive(processes []proc.Identity) []proc.Identity {
	return slices.DeleteFunc(slices.Clone(processes), func(p proc.Identity) bool { return !p.Signal(0) })
}

func (d drill) lines(file string) int { return strings.Count(d.Read(file), "\n") }

type followed struct {
	Run  api.RunID
	Seq  int64
	Kind api.EventKind
	Text string
	Data []byte
}

// transcript reads `eki follow --json`, joining the pieces of one output event.
func (d drill) transcript(stream string) (events []followed) {
	for line := range strings.Lines(stream) {
		var event followed
		d.Check(json.Unmarshal([]byte(line), &event))
		switch last := len(events) - 1; {
		case event.Seq == 0:
		case last >= 0 && events[last].Seq == event.Seq && event.Data != nil:
			events[last].Data = append(events[last].Data, event.Data...)
		default:
			events = append(events, event)
		}
	}
	return events
}

// checkFollower compares what a follower saw through the kills with the run's events as stored.
func (d drill) checkFollower(id string, follower *rig.Process) {
	d.T.Helper()
	seen := d.transcript(follower.Finish().Stdout)
	stored := d.transcript(d.Eki("follow", id, "--json").Stdout)
	same := slices.EqualFunc(seen, stored, func(a, b followed) bool {
		return a.Run == b.Run && a.Seq == b.Seq && a.Text == b.Text && string(a.Data) == string(b.Data)
	})
	if !same || len(stored) == 0 {
		d.T.Errorf("run %s: the follower saw\n%v\nbut stored are\n%v", id, seen, stored)
	}
	for i := 1; i < len(stored); i++ {
		if stored[i].Run == stored[i-1].Run && stored[i].Seq != stored[i-1].Seq+1 {
			d.T.Errorf("run %s: event %d follows event %d", id, stored[i].Seq, stored[i-1].Seq)
		}
	}
}

// checkAftermath is for when every run has ended: only the engine is left, and no junk.
func (d drill) checkAftermath() {
	d.T.Helper()
	d.Must("engine", "start")
	d.Await("every process but the engine to end", func() bool {
		return !slices.ContainsFunc(d.everything(), func(p proc.Identity) bool { return p != d.Engine() })
	})
	for _, folder := range []string{"locks", "secrets", "guards"} {
		d.Await("nothing to be left in "+folder, func() bool {
			left, _ := os.ReadDir(d.EkiHome.Path(folder))
			return len(left) == 0
		})
	}
	db, err := store.Open(d.EkiHome)
	d.Check(err)
	defer db.Close()
	d.Check(db.Verify(d.T.Context()))
}
