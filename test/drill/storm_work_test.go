package drill

import (
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/worker"
	"eki/test/rig"
)

// job is a command or an ask in the storm. It goes on until the storm releases it.
type job struct {
	name, id string
	kind     jobKind
	follower *rig.Process
	excused  bool // something was done to it that may interrupt it
}

type jobKind struct {
	name  string
	args  func(name string) []string
	right func(s *storm, j *job, run api.RunDetail) bool
}

const untilReleased = "until [ -e $0.go ]; do sleep 0.5; done"

var (
	plainCommand = jobKind{"plain commands",
		func(name string) []string {
			return []string{"run", "-d", "sh", "-c", "echo >>$0; seq 3; " + untilReleased + "; seq 4 5", name}
		},
		func(s *storm, j *job, run api.RunDetail) bool {
			if run.State == api.Done {
				return s.lines(j.name) == 1 && s.Must("follow", j.id) == "1\n2\n3\n4\n5"
			}
			return run.State == api.Interrupted && s.lines(j.name) <= 1
		}}
	// It fails if it finds an earlier attempt still alive.
	rerunCommand = jobKind{"commands with --rerun",
		func(name string) []string {
			const alone = `for old in $(cat $0 2>/dev/null); do ps -ww -o stat=,args= -p $old | grep -q "^[^Z].*$0" && exit 1; done; echo $$ >>$0; `
			return []string{"run", "-d", "--rerun", "sh", "-c", alone + untilReleased, name}
		},
		func(s *storm, j *job, run api.RunDetail) bool {
			return run.State == api.Done && s.lines(j.name) <= run.Interruptions+1
		}}
	// The real agent costs a second to start, so it gets one job in 25.
	jobKinds = append(slices.Repeat([]jobKind{plainCommand, rerunCommand, askOf("local"), askOf("local")}, 6), askOf("claude"))
)

func askOf(provider string) jobKind {
	return jobKind{"asks of " + provider,
		func(name string) []string {
			return []string{"ask", "-d", "--to", provider, fmt.Sprintf("hello model: say Half model: hold %s model: say %[1]s", name)}
		},
		func(_ *storm, j *job, run api.RunDetail) bool {
			return run.State == api.Done && run.Answer == "Half "+j.name
		}}
}

// topUp sends as many requests as are missing. What it returns waits for their ids.
func (s *storm) topUp() (acknowledge func()) {
	clients := map[*job]*rig.Process{}
	for range *workers - len(s.held) {
		j := &job{name: fmt.Sprint("work", len(s.work), "x"), kind: jobKinds[s.random.IntN(len(jobKinds))]}
		s.work, s.held = append(s.work, j), append(s.held, j)
		clients[j] = s.Start(j.kind.args(j.name)...)
	}
	follow := s.random.IntN(4) == 0
	return func() {
		for j, client := range clients {
			result := client.Finish()
			if j.id = strings.TrimSpace(result.Stdout); result.Code != 0 {
				s.T.Fatalf("a request was refused: %+v", result)
			}
			if follow {
				j.follower = s.Start("follow", j.id, "--json")
			}
		}
	}
}

// fillUp replaces the jobs that kills have ended, and waits until every job has a worker.
func (s *storm) fillUp() {
	s.Await("every job to have a worker", func() bool {
		s.topUp()()
		states := map[string]api.State{}
		for _, run := range s.runs(api.Queued, api.Running) {
			states[run.ID.String()] = run.State
		}
		for i, j := range slices.Backward(slices.Clone(s.held)) {
			if states[j.id] == "" {
				s.release(i)
			}
		}
		return len(s.held) == *workers && !slices.ContainsFunc(s.held, func(j *job) bool { return states[j.id] != api.Running })
	})
}

func (s *storm) release(i int) {
	if i < len(s.held) {
		s.Write(s.held[i].name+".go", "")
		s.Model.Gate(s.held[i].name).Open()
		s.held = slices.Delete(s.held, i, i+1)
	}
}

func (s *storm) excuse(id api.RunID) {
	for _, j := range s.work {
		j.excused = j.excused || j.id == id.String() || j.id == ""
	}
}

func (s *storm) excuseAll() {
	for _, run := range s.runs(api.Queued, api.Running) {
		s.excuse(run.ID)
	}
}

// checkWork takes the way out that a run names if it was cut off too often, and then wants every outcome right.
func (s *storm) checkWork() {
	s.Eki("wait")
	for _, j := range s.work {
		if j.follower != nil {
			s.checkFollower(j.id, j.follower)
			s.count("followers that missed nothing")
		}
		run := s.Show(j.id)
		if run.State == api.Failed && run.Interruptions >= worker.MaxStrikes && strings.Contains(run.Reason, "eki retry "+j.id) {
			s.Eki("wait", s.Must("retry", j.id))
			s.count("retries after three interruptions")
			run = s.Show(j.id)
		}
		if !j.kind.right(s, j, run) || run.Interruptions > 0 && !j.excused {
			s.T.Errorf("seed %d: wrong outcome:\n%s", *seed, s.Must("show", j.id))
		}
		s.count(fmt.Sprintf("%s that ended %s", j.kind.name, run.State))
	}
	runs := slices.DeleteFunc(rig.JSON[[]api.Run](s.Rig, "runs", "--all"), isTask)
	if len(runs) != len(s.work) {
		s.T.Errorf("%d runs were acknowledged, and %d exist", len(s.work), len(runs))
	}
}
