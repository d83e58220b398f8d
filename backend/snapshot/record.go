package snapshot

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/google/renameio/v2"
)

// Below Store.Dir. The files in recordsDir and latestDir are in gob, which keeps names that are not UTF-8.
// They begin with the data files that they use; a data file that none of them uses is removed.
const (
	dataDir    = "data"    // files' bytes and listings, never changed once written
	recordsDir = "asks"    // a record for each ask
	latestDir  = "folders" // each folder's last listing, so that only what has changed is copied
	locksDir   = "locks"
	storeLock  = "lock"
)

// ErrExpired means that there is no record of that name.
var ErrExpired = errors.New("its copies have expired or were cleaned")

// record is what eki knows of one ask, over all its attempts.
type record struct {
	Scope   Scope
	Before  saved    // while an agent may be at work
	Unsaved []*entry // what had no copy
	Changes []change // the agent's, oldest first
	Undone  []change // those that undoing it made
}

func (r record) unfinished() bool { return r.Before.Listing != 0 }

// Summary is a record as `eki show` gives it.
type Summary struct {
	Root     string
	NotSaved []string // each with its reason
	Changes  []string // "A path", "M path" or "D path"
	Finished bool     // Changes is complete
	Undone   bool     // some of it has been undone, and not redone
}

func (r record) summary() Summary {
	s := Summary{Root: r.Scope.Root, Changes: lines(r.Changes), Finished: !r.unfinished(), Undone: len(r.Undone) > 0}
	for _, e := range r.Unsaved {
		why := e.Unsaved.String()
		if e.Unsaved.readOnly() {
			why += ", so read-only"
		}
		s.NotSaved = append(s.NotSaved, fmt.Sprintf("%s (%s)", label(e.Path, e.isDir()), why))
	}
	return s
}

// Summary reads a record as it is.
func (s Store) Summary(name string) (Summary, error) {
	r, err := s.load(name)
	return r.summary(), err
}

func (s Store) dataFile(id int64) string { return s.path(dataDir, strconv.FormatInt(id, 10)) }

func (s Store) load(name string) (r record, err error) {
	if err = readFile(s.path(recordsDir, name), new([]int64), &r); errors.Is(err, fs.ErrNotExist) {
		err = ErrExpired
	}
	return r, err
}

func (s Store) write(name string, r record) error {
	var entries []*entry
	for _, c := range slices.Concat(r.Changes, r.Undone) {
		entries = append(entries, c.Before, c.After)
	}
	if err := writeFile(s.path(recordsDir, name), append(dataOf(slices.Values(entries)), r.Before.Uses...), r); err != nil {
		return err
	}
	return flushDir(s.path(recordsDir))
}

func writeFile(path string, uses []int64, value any) error {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := errors.Join(encoder.Encode(uses), encoder.Encode(value)); err != nil {
		return err
	}
	return renameio.WriteFile(path, data.Bytes(), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// readFile reads what writeFile wrote, or as much of it as there are values: the data files in use come first.
func readFile(path string, values ...any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := gob.NewDecoder(bufio.NewReader(file))
	for _, value := range values {
		if err := decoder.Decode(value); err != nil {
			return fmt.Errorf("%s is damaged: %w", path, err)
		}
	}
	return nil
}
