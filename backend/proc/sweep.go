package proc

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
)

const (
	termGrace = 2 * time.Second // git removes its lock files on SIGTERM
	killGrace = 10 * time.Second
)

// Family describes every process that one attempt started. A process belongs if it has
// the marker, is the leader, descends from a member or is in a group that a member leads.
type Family struct {
	Marker   string   // an entry in the environment
	Leader   Identity // may be empty
	Group    int      // a process group known to be the attempt's; may be 0
	Children bool     // this process's own children belong too
	Spare    string   // an entry that marks outsiders, whoever started them
}

// Sweep ends the family, and returns once none of it is left.
func (f Family) Sweep() error {
	began := time.Now()
	// Remembered, because a process may outlive the parent by which it was found.
	var asked []Identity
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		members, err := f.Members(asked...)
		if err != nil || len(members) == 0 {
			return err
		}
		if time.Since(began) > termGrace+killGrace {
			return fmt.Errorf("process %d will not end", members[0].PID())
		}
		for _, member := range members {
			if time.Since(began) > termGrace {
				member.Signal(syscall.SIGKILL)
			} else if !slices.Contains(asked, member) {
				asked = append(asked, member)
				member.Signal(syscall.SIGTERM)
			}
		}
		time.Sleep(pause)
	}
}

// Members lists the family's live processes, counting those that are known to belong.
func (f Family) Members(known ...Identity) ([]Identity, error) {
	known = append([]Identity{f.Leader}, known...)
	all, err := processes()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	self := os.Getpid()
	var members []process
	dependants := map[int][]process{}
	for _, p := range all {
		env := environment(p.pid)
		switch {
		case p.pid == self || slices.Contains(env, f.Spare):
		case slices.Contains(env, f.Marker), slices.Contains(known, p.identity()), f.Children && p.parent == self, f.Group != 0 && p.group == f.Group:
			members = append(members, p)
		default:
			dependants[p.parent] = append(dependants[p.parent], p)
			if p.group != p.parent {
				dependants[p.group] = append(dependants[p.group], p)
			}
		}
	}
	var found []Identity
	for i := 0; i < len(members); i++ {
		pid := members[i].pid
		found = append(found, members[i].identity())
		members = append(members, dependants[pid]...)
		delete(dependants, pid)
	}
	return found, nil
}
