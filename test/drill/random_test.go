package drill

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/test/rig"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the random drill")
	kills   = flag.Int("kills", 40, "how many kills the random drill makes")
	workers = flag.Int("workers", 6, "how many runs it keeps going at once")
)

// piece is one piece of work in the random drill. It returns the run's id, and the check of its outcome.
type piece func(d drill, name string) (id string, check func(api.RunDetail) bool)

func plainCommand(d drill, name string) (string, func(api.RunDetail) bool) {
	id := d.Must("run", "-d", "sh", "-c", "echo >>"+name+"; for i in 1 2 3 4 5; do echo $i; sleep 0.1; done")
	return id, func(run api.RunDetail) bool {
		if run.State == api.Done {
			return d.lines(name) == 1 && d.Must("follow", id) == "1\n2\n3\n4\n5"
		}
		return run.State == api.Interrupted && d.lines(name) <= 1
	}
}

// rerunCommand fails if it finds an earlier attempt still alive.
func rerunCommand(d drill, name string) (string, func(api.RunDetail) bool) {
	script := `for old in $(cat $0 2>/dev/null); do ps -o stat=,args= -p $old | grep -q "^[^Z].*$0" && exit 1; done; echo $$ >>$0; sleep 0.4; echo end`
	id := d.Must("run", "-d", "--rerun", "sh", "-c", script, name)
	return id, func(run api.RunDetail) bool { return doneOrStruckOut(run) && d.lines(name) <= run.Interruptions+1 }
}

func askOf(provider string) piece {
	return func(d drill, name string) (string, func(api.RunDetail) bool) {
		id := d.Must("ask", "-d", "--to", provider, "hello model: say "+name)
		return id, func(run api.RunDetail) bool {
			return doneOrStruckOut(run) && (run.State != api.Done || run.Answer == name)
		}
	}
}

func doneOrStruckOut(run api.RunDetail) bool {
	return run.State == api.Done || run.State == api.Failed && run.Interruptions >= store.MaxStrikes
}

// storm keeps work going while it kills at random.
type storm struct {
	drill
	random    *rand.Rand
	client    *api.Client
	checks    map[string]func(api.RunDetail) bool
	followers map[string]*rig.Process
}

func (s *storm) unfinished() []api.Run {
	runs, err := s.client.Runs(s.T.Context(), api.RunFilter{States: []api.State{api.Queued, api.Running}})
	s.Check(err)
	return runs
}

func (s *storm) topUp(pieces []piece) {
	for range *workers - len(s.unfinished()) {
		id, check := pieces[s.random.IntN(len(pieces))](s.drill, fmt.Sprint("work", len(s.checks), "x"))
		if s.checks[id] != nil {
			s.T.Fatalf("run %s was acknowledged twice", id)
		}
		s.checks[id] = check
		if s.random.IntN(4) == 0 {
			s.followers[id] = s.Start("follow", id, "--json")
		}
	}
}

// strike kills something, and reports whether there was anything to kill.
func (s *storm) strike() bool {
	running := slices.DeleteFunc(s.unfinished(), func(run api.Run) bool { return run.WorkerPID == 0 })
	var victims []proc.Identity
	switch choice := s.random.IntN(10); {
	case choice < 3:
		victims = []proc.Identity{s.Engine()}
	case choice == 3:
		// Workers first: a command whose worker sees it killed has simply failed.
		victims = s.members(proc.Family{Marker: s.Families()[1].Marker})
	case len(running) == 0:
	default:
		run := running[s.random.IntN(len(running))]
		victims = []proc.Identity{proc.Identify(run.WorkerPID)}
		if agent := s.started(run.ID.String()); choice > 7 && run.Type == api.AskRun && len(agent) > 0 {
			victims = agent[:1]
		}
	}
	victims = alive(victims)
	s.Kill(victims...)
	return len(victims) > 0
}

func TestRandomKills(t *testing.T) {
	s := &storm{
		drill: newDrill(t), random: rand.New(rand.NewPCG(*seed, 0)),
		checks: map[string]func(api.RunDetail) bool{}, followers: map[string]*rig.Process{},
	}
	s.client = s.Client()
	s.Config(fmt.Sprint("parallel = ", *workers))
	s.UseClaude(rig.Unconfined)
	s.UseServer("local")
	pieces := slices.Repeat([]piece{plainCommand, rerunCommand, askOf("local")}, 4)
	pieces = append(pieces, askOf("claude"))
	for made := 0; made < *kills; {
		s.topUp(pieces)
		// This picks the moment. Nothing that is checked depends on it.
		time.Sleep(time.Duration(s.random.IntN(120)) * time.Millisecond)
		if s.strike() {
			made++
		}
	}

	s.Eki("wait")
	ends := map[api.State]int{}
	for id, check := range s.checks {
		run := s.Show(id)
		ends[run.State]++
		if !check(run) {
			t.Errorf("seed %d: wrong outcome:\n%s", *seed, s.Must("show", id))
		}
	}
	if listed := strings.Count(s.Must("runs", "--all"), "\n"); listed != len(s.checks) {
		t.Errorf("%d runs were acknowledged, and %d exist", len(s.checks), listed)
	}
	for id, follower := range s.followers {
		s.checkFollower(id, follower)
	}
	s.checkAftermath()
	t.Logf("%d kills over %d runs: %v", *kills, len(s.checks), ends)
}
