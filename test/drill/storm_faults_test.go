package drill

import (
	"maps"
	"os"
	"slices"

	"eki/backend/proc"
	"eki/test/rig"
)

// fault is something that goes wrong with the machine.
type fault struct {
	name  string
	cause func()
}

func (s *storm) prepareFaults() []fault {
	faults := []fault{
		{"reboots", s.rebootAll}, {"locked databases", s.lockDatabase}, {"clock jumps", s.jumpClock},
		{"deleted sockets", s.deleteSockets}, {"deleted folders of locks", s.deleteLocks}, {"deleted binaries", s.reinstall},
	}
	if *long {
		fill := s.SmallDisk("128m")
		faults = append(faults, fault{"full disks", func() { s.excuseAll(); s.endure(fill) }})
	}
	s.install()
	return faults
}

func (s *storm) cause(f fault) {
	s.disarm()
	s.calm.Lock()
	defer s.calm.Unlock()
	s.count("faults: " + f.name)
	f.cause()
}

// endure has some work end, and a worker die, while a fault lasts.
func (s *storm) endure(begin func() (end func())) {
	running := s.running()
	defer begin()()
	for i := range *workers / 3 {
		s.release(i)
		s.dawdle()
	}
	if len(running) > 0 {
		s.excuse(running[0].ID)
		s.Kill(s.workerOf(running[0])...)
	}
	s.dawdle()
}

func (s *storm) killClients() {
	s.mu.Lock()
	clients := slices.Collect(maps.Keys(s.clients))
	s.mu.Unlock()
	s.Kill(clients...)
	for _, j := range s.work {
		if j.follower != nil {
			if follower := proc.Identify(j.follower.Process.Pid); follower != "" {
				s.Kill(follower)
				j.follower.Finish()
				j.follower = nil
			}
		}
	}
}

func (s *storm) rebootAll() {
	s.excuseAll()
	s.killClients()
	s.reboot()
}

func (s *storm) lockDatabase() { s.endure(s.holdDatabase) }

func (s *storm) jumpClock() {
	s.moveStoredTimes(year * int64(2*s.random.IntN(2)-1))
	s.Kill(s.Engine())
}

func (s *storm) deleteSockets() {
	s.Must("engine", "start")
	s.Sh(`rm -f "$EKI_HOME"/*.sock`)
	s.Must("engine", "start")
}

// Without its lock a worker counts as dead to the next engine, which has to end it before it starts another.
func (s *storm) deleteLocks() {
	s.excuseAll()
	s.Await("the locks to go", func() bool { return os.RemoveAll(s.EkiHome.Path("locks")) == nil })
	s.Kill(s.Engine())
}

// A client whose binary has gone cannot start an engine, and says so.
func (s *storm) reinstall() {
	s.killClients()
	s.endure(func() func() {
		s.Check(os.Remove(s.Bin + "/eki"))
		return s.install
	})
}

// install gives the storm a binary of its own to delete.
func (s *storm) install() {
	s.Install(rig.Value(s.T)(rig.Binary()))
}
