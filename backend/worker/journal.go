package worker

import (
	"encoding/json"
	"io"
	"math"
	"os"

	"eki/backend/proc"
)

// journal is what a worker leaves in its lock file for whoever finds it dead. It is written
// the moment a fact exists, with no database to wait for.
type journal struct {
	file   *os.File
	Leader proc.Identity `json:"leader,omitempty"` // the program that the attempt started
	Exit   *int          `json:"exit,omitempty"`   // a command's status
}

// readJournal takes an empty or torn file for a worker that got no further.
func readJournal(lock *os.File) *journal {
	j := &journal{file: lock}
	_ = json.NewDecoder(io.NewSectionReader(lock, 0, math.MaxInt32)).Decode(j)
	return j
}

func (j *journal) started(pid int) {
	j.Leader = proc.Identify(pid)
	j.save()
}

func (j *journal) exited(status int) {
	j.Exit = &status
	j.save()
}

// save is best effort: without the journal, a crash is only an ordinary interruption.
func (j *journal) save() {
	if text, err := json.Marshal(j); err == nil {
		_, _ = j.file.WriteAt(text, 0)
	}
}
