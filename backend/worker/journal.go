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
	file     *os.File
	Unbegun  bool          `json:"unbegun,omitempty"` // the worker has done nothing yet
	Leader   proc.Identity `json:"leader,omitempty"`  // the program that the attempt started
	Exit     *int          `json:"exit,omitempty"`    // a command's status
	Finished bool          `json:"whole,omitempty"`   // the command's output is stored, and its processes are gone
}

// OpenJournal notes in a thread's lock that its new worker has not begun.
func OpenJournal(lock *os.File) error { return (&journal{file: lock, Unbegun: true}).write() }

// NeverBegan reports whether a dead worker is known to have done nothing. The journal is not flushed,
// so one from before the machine last started may be out of date.
func NeverBegan(lock *os.File, worker proc.Identity) bool {
	return readJournal(lock).Unbegun && (worker == "" || worker.IsOfThisBoot())
}

// readJournal takes an empty or torn file for a worker that began and got no further.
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

func (j *journal) finished() {
	j.Finished = true
	// A file that has been deleted tells the engine nothing.
	j.Finished = j.write() == nil && proc.IsAt(j.file, j.file.Name())
}

// save is best effort: without the entry, a crash is only an ordinary interruption.
func (j *journal) save() { _ = j.write() }

// write leaves the rest of a longer entry, which readers ignore: truncating would make ext4 flush the file.
func (j *journal) write() error {
	text, err := json.Marshal(j)
	if err == nil {
		_, err = j.file.WriteAt(text, 0)
	}
	return err
}
