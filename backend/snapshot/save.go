package snapshot

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"eki/backend/machine"
)

// A file of this size gets a data file to itself, which can be a clone. Smaller ones share one, and its one flush.
// There are no hard links: a file that is overwritten in place would take its copy with it.
const largeFile = 1 << 20

// saved is a listing on disk.
type saved struct {
	Listing int64   // the data file that holds it
	Uses    []int64 // the data files that it needs, its own included
}

// readLatest starts to read how the folder was when it was last saved. It is a cache, so a failure only costs time.
func (f *folder) readLatest() func() listing {
	read := sync.OnceValue(func() listing {
		var id int64
		if readFile(f.path(latestDir, f.scope.key()), new([]int64), &id) != nil {
			return nil
		}
		latest, _ := f.readListing(id)
		return latest
	})
	go read()
	return read
}

// saver writes the data files of one save.
type saver struct {
	*folder
	made   []int64
	pack   *os.File
	packID int64
	buffer *bufio.Writer
	packed int64
}

// save gives every file in found a copy, which is the one in previous if the file has not changed.
// If it fails, it leaves nothing behind.
func (f *folder) save(ctx context.Context, found, previous listing) (result saved, err error) {
	s := &saver{folder: f}
	defer func() {
		if s.pack.Close(); err != nil {
			for _, id := range s.made {
				os.Remove(f.dataFile(id))
			}
		}
	}()
	// A shared data file is not used for ever, or what was deleted from the folder would never leave it.
	tooOld := time.Now().Add(-f.Limits.KeepTime()).UnixNano()
	var changed []*entry
	for path, e := range found {
		switch old := previous[path]; {
		case !e.hasBytes() || e.Stamp.Size == 0:
		case e.sameFile(old) && !old.lost() && (old.Data > tooOld || e.Stamp.Size >= largeFile):
			e.Data, e.Offset = old.Data, old.Offset
		default:
			changed = append(changed, e)
		}
	}
	slices.SortFunc(changed, byPath)
	for _, e := range changed {
		if err := context.Cause(ctx); err != nil {
			return result, err
		}
		if err := s.copy(ctx, e); errors.Is(err, errGone) {
			delete(found, e.Path)
		} else if err != nil {
			return result, err
		}
	}
	return s.commit(found)
}

var errGone = errors.New("the file has gone")

func (s *saver) copy(ctx context.Context, e *entry) error {
	path := s.scope.abs(e.Path)
	// Without waiting, in case it has just become a pipe.
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return errGone
	} else if err != nil {
		return &fs.PathError{Op: "save", Path: path, Err: err}
	}
	from := os.NewFile(uintptr(fd), path)
	defer from.Close()
	var size int64
	if e.Stamp.Size >= largeFile {
		e.Data, size, err = s.copyLarge(ctx, from)
	} else {
		e.Offset = s.packed
		size, err = s.copySmall(from)
		e.Data = s.packID
	}
	if size != e.Stamp.Size { // it is being written
		e.Stamp.Size, e.Recent = size, true
	}
	return err
}

func (s *saver) copySmall(from io.Reader) (size int64, err error) {
	if s.pack == nil {
		if s.packID, s.pack, err = s.create(newFile); err != nil {
			return 0, err
		}
		s.buffer = bufio.NewWriterSize(struct{ io.Writer }{s.pack}, largeFile) // hiding ReadFrom, which would bypass the buffer
	}
	size, err = s.buffer.ReadFrom(from)
	s.packed += size
	return size, err
}

func (s *saver) copyLarge(ctx context.Context, from *os.File) (id, size int64, err error) {
	cloned := false
	id, to, err := s.create(func(path string) (*os.File, error) {
		if cloned = machine.Clone(from.Name(), path); cloned {
			return os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW, 0) // it has the original's mode
		}
		return newFile(path)
	})
	if err != nil {
		return 0, 0, err
	}
	defer to.Close()
	for !cloned && err == nil {
		if _, err = io.CopyN(to, from, 64<<20); err == nil {
			err = context.Cause(ctx)
		}
	}
	if err == nil || errors.Is(err, io.EOF) {
		size, err = to.Seek(0, io.SeekEnd)
	}
	return id, size, errors.Join(err, flush(to))
}

func newFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// create makes a data file, whose id is the time.
func (s *saver) create(open func(path string) (*os.File, error)) (int64, *os.File, error) {
	for id := time.Now().UnixNano(); ; id++ {
		if file, err := open(s.dataFile(id)); !errors.Is(err, fs.ErrExist) {
			s.made = append(s.made, id)
			return id, file, err
		}
	}
}

// flush hands a file to the drive. On a Mac, only the record's own flush then empties the drive's cache, which is slow.
func flush(file *os.File) error { return unix.Fsync(int(file.Fd())) }

func (s *saver) commit(found listing) (saved, error) {
	if s.pack != nil {
		if err := errors.Join(s.buffer.Flush(), flush(s.pack)); err != nil {
			return saved{}, err
		}
	}
	id, file, err := s.create(newFile)
	if err != nil {
		return saved{}, err
	}
	defer file.Close()
	_, err = file.Write(found.encode())
	if err := errors.Join(err, flush(file), flushDir(s.path(dataDir))); err != nil {
		return saved{}, err
	}
	result := saved{Listing: id, Uses: append(dataOf(maps.Values(found)), id)}
	return result, writeFile(s.path(latestDir, s.scope.key()), result.Uses, id)
}

func flushDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return flush(dir)
}

func dataOf(entries iter.Seq[*entry]) (ids []int64) {
	seen := map[int64]bool{0: true}
	for e := range entries {
		if e != nil && !seen[e.Data] {
			seen[e.Data], ids = true, append(ids, e.Data)
		}
	}
	return ids
}
