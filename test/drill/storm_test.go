package drill

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the storm")
	kills   = flag.Int("kills", 30, "how many kills the storm makes")
	workers = flag.Int("workers", 6, "how many runs it keeps going at once")
	long    = flag.Bool("long", false, "fill the disk too, which needs Linux, and be more patient")
)

// storm keeps work going while it kills at random, and now and then breaks the machine under it.
type storm struct {
	drill
	random *rand.Rand
	client *api.Client
	work   []*job
	held   []*job // not yet allowed to end
	busy   []int  // how many workers there were at each kill

	// calm is held to read by whatever a fault must not cut into: a user's own git, and the start of a client.
	calm      sync.RWMutex
	promoting sync.Mutex
	over      atomic.Bool

	mu      sync.Mutex
	clients map[proc.Identity]string // the users' commands that are under way
	tally   map[string]int
}

func TestStorm(t *testing.T) {
	s := &storm{drill: newDrill(t), random: rand.New(rand.NewPCG(*seed, 0)), clients: map[proc.Identity]string{}, tally: map[string]int{}}
	faults := s.prepareFaults()
	users := max(1, *workers/10)
	s.Config(fmt.Sprint("parallel = ", *workers+users))
	s.UseClaude(rig.Unconfined)
	s.UseServer("local")
	s.Model.SetScript(s.persevere)
	s.client = s.Client()

	var working sync.WaitGroup
	defer working.Wait()
	defer s.subside()
	for i := range users {
		working.Go(func() { t.Run(fmt.Sprint("user", i), s.tackleAndPromote) })
	}
	between := min(40, max(1, *kills/len(faults)))
	for len(s.busy) < *kills && !t.Failed() {
		if !s.round() || len(s.busy)%between != 0 {
			continue
		}
		s.cause(faults[len(s.busy)/between%len(faults)])
	}
	s.subside()
	working.Wait()
	s.checkWork()
	s.checkAftermath()

	if slices.Sort(s.busy); slices.Max(s.busy) < *workers {
		t.Errorf("at most %d workers ran at once", slices.Max(s.busy))
	}
	t.Logf("seed %d: %d kills, among a median of %d workers and at most %d", *seed, len(s.busy), s.busy[len(s.busy)/2], slices.Max(s.busy))
	for _, what := range slices.Sorted(maps.Keys(s.tally)) {
		t.Logf("%5d %s", s.tally[what], what)
	}
}

func (s *storm) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally[what]++
}

// subside lets all work run to its end.
func (s *storm) subside() {
	s.over.Store(true)
	s.disarm()
	for len(s.held) > 0 {
		s.release(0)
	}
}

// round reports whether it found something to kill. New requests are on their way while it does.
func (s *storm) round() bool {
	if len(s.busy)%5 == 0 {
		s.fillUp()
	}
	s.release(s.random.IntN(max(1, len(s.held))))
	acknowledge := s.topUp()
	defer acknowledge()
	s.Arm(briefMoments[s.random.IntN(len(briefMoments))])
	running := s.running()
	s.dawdle()
	what, victims := s.aim(running)
	if victims = alive(victims); len(victims) == 0 {
		return false
	}
	s.Kill(victims...)
	s.count("kills of " + what)
	s.busy = append(s.busy, len(running))
	return true
}

// dawdle picks the moment. Nothing that is checked depends on it.
func (s *storm) dawdle() { time.Sleep(time.Duration(s.random.IntN(200)) * time.Millisecond) }

func (s *storm) runs(states ...api.State) []api.Run {
	runs, err := s.client.Runs(s.T.Context(), api.RunFilter{States: states})
	s.Check(err)
	return runs
}

func (s *storm) running() []api.Run { return s.runs(api.Running) }

func (s *storm) aim(running []api.Run) (what string, victims []proc.Identity) {
	choice, pick := s.random.IntN(100), s.random.Uint64()
	if point, pid := s.stopped(); pid != 0 {
		return "a process at " + point, []proc.Identity{proc.Identify(pid)}
	}
	switch {
	case choice < 25:
		return "the engine", []proc.Identity{s.Engine()}
	case choice < 27:
		s.excuseAll()
		return "the engine and every worker and agent", s.daemons()
	case choice < 37:
		s.mu.Lock()
		defer s.mu.Unlock()
		for client, command := range s.clients {
			return "eki " + command, []proc.Identity{client}
		}
	case choice < 47:
		running = slices.DeleteFunc(slices.Clone(running), func(run api.Run) bool { return run.Provider != "claude" })
	case choice < 70 && slices.ContainsFunc(running, isTask):
		running = slices.DeleteFunc(slices.Clone(running), func(run api.Run) bool { return !isTask(run) })
	}
	if len(running) == 0 {
		return "", nil
	}
	run := running[pick%uint64(len(running))]
	s.excuse(run.ID)
	if run.Provider == "claude" && run.Type == api.AskRun && choice%2 == 0 {
		started := s.started(run.ID.String())
		return "an agent", started[:min(1, len(started))]
	}
	return fmt.Sprintf("a worker (%s)", run.Type), s.workerOf(run)
}

func isTask(run api.Run) bool { return run.Type == api.TaskRun }

// workerOf looks among eki's own processes, since the id alone may be another's by now.
func (s *storm) workerOf(run api.Run) []proc.Identity {
	worker := proc.Identify(run.WorkerPID)
	return slices.DeleteFunc(s.daemons(), func(p proc.Identity) bool { return p != worker })
}

// briefMoments are too short for a kill at a random time to meet, so the storm has a process wait there.
var briefMoments = []string{
	"task-worktree", "task-commit", "task-committed", "restack-planned", "restack-files", "restack-moved",
	"promote-planned", "promote-pushed", "promote-merging", "promote-merged",
}

func (s *storm) stopped() (point string, pid int) {
	markers, _ := filepath.Glob(s.EkiHome.Path("drill", "*.[0-9]*"))
	for _, marker := range markers {
		point, number, _ := strings.Cut(filepath.Base(marker), ".")
		if pid, _ = strconv.Atoi(number); slices.Contains(s.everything(), proc.Identify(pid)) {
			return point, pid
		}
		os.Remove(marker)
	}
	return "", 0
}

func (s *storm) disarm() {
	s.Await("the kill points to be taken away", func() bool { return os.RemoveAll(s.EkiHome.Path("drill")) == nil })
}
