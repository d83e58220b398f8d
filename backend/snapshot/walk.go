package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// walker lists folders on every core. It follows no link.
type walker struct {
	scope  Scope
	known  listing // what it has is saved or passed over as it was then
	hidden map[string]bool
	limit  int // of entries, past which it stops; 0 is none
	began  time.Time

	slots   chan []byte // a buffer for each folder that may be read at once
	pending sync.WaitGroup

	mu       sync.Mutex
	batches  [][]entry
	count    int
	doubtful []*entry // folders that are named like a build's
}

// walk lists the scope. Past limit the listing is incomplete.
func (f *folder) walk(ctx context.Context, known listing, limit int) (listing, error) {
	w := &walker{scope: f.scope, known: known, hidden: map[string]bool{}, limit: limit, began: time.Now()}
	w.slots = make(chan []byte, min(runtime.GOMAXPROCS(0), 8))
	for range cap(w.slots) {
		w.slots <- make([]byte, 32<<10)
	}
	for _, path := range f.scope.Hidden {
		w.hidden[f.scope.name(path)] = true
	}
	for _, tree := range f.scope.trees() {
		w.add(ctx, []entry{w.describe(unix.AT_FDCWD, f.scope.abs(tree), tree)})
	}
	for w.pending.Wait(); len(w.doubtful) > 0; w.pending.Wait() {
		doubtful := w.doubtful
		w.doubtful = nil
		for _, dir := range f.markRebuilt(ctx, doubtful) {
			w.pending.Go(func() { w.read(ctx, dir) })
		}
	}
	found := make(listing, w.count)
	for _, batch := range w.batches {
		for i := range batch {
			if e := &batch[i]; e.Path != "" {
				found[e.Path] = e
			}
		}
	}
	return found, context.Cause(ctx)
}

func (w *walker) add(ctx context.Context, batch []entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batches, w.count = append(w.batches, batch), w.count+len(batch)
	for i := range batch {
		e := &batch[i]
		if !e.isDir() || e.lost() {
			continue
		}
		switch old := w.known[e.Path]; {
		case old.isDir() && old.lost():
			e.Unsaved = old.Unsaved
		case !old.isDir() && !w.scope.isTree(e.Path) && w.scope.namedLikeBuild(e.Path):
			w.doubtful = append(w.doubtful, e)
		default:
			w.pending.Go(func() { w.read(ctx, e) })
		}
	}
}

func (w *walker) stopped(ctx context.Context) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return ctx.Err() != nil || w.limit > 0 && w.count > w.limit
}

func (w *walker) read(ctx context.Context, dir *entry) {
	buffer := <-w.slots
	defer func() { w.slots <- buffer }()
	fd, err := unix.Open(w.scope.abs(dir.Path), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		dir.Unsaved = unreadable
		return
	}
	defer unix.Close(fd)
	prefix := dir.Path + "/"
	if dir.Path == "." {
		prefix = ""
	}
	for !w.stopped(ctx) {
		n, err := unix.ReadDirent(fd, buffer)
		if err != nil {
			dir.Unsaved = unreadable
		}
		if n <= 0 {
			return
		}
		_, _, names := unix.ParseDirent(buffer[:n], -1, nil)
		batch := make([]entry, 0, len(names))
		for _, name := range names {
			if name != temporaryName {
				batch = append(batch, w.describe(fd, name, prefix+name))
			}
		}
		w.add(ctx, batch)
	}
}

// describe gives an entry with no Path for a file that has gone.
func (w *walker) describe(dir int, name, path string) entry {
	var stat unix.Stat_t
	if err := unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW); errors.Is(err, fs.ErrNotExist) {
		return entry{}
	} else if err != nil {
		return entry{Path: path, Mode: fs.ModeIrregular, Unsaved: unreadable}
	}
	e := entry{Path: path, Mode: modeOf(&stat)}
	var err error
	switch e.Mode.Type() {
	case fs.ModeDir:
	case fs.ModeSymlink:
		e.Mode = fs.ModeSymlink // its permissions mean nothing
		e.Text, err = os.Readlink(w.scope.abs(path))
	case 0:
		e.Stamp, e.Recent = stampOf(&stat), stat.Ctim.Nano() > w.began.Add(-tick(&stat)).UnixNano()
		if stat.Mode&unix.S_IRUSR == 0 || stat.Uid != userID() {
			err = unix.Faccessat(dir, name, unix.R_OK, 0)
		}
	default:
		e.Unsaved = special
	}
	if err != nil {
		e.Unsaved = unreadable
	}
	if old := w.known[path]; old.isFile() && old.Unsaved == tooLarge && old.Stamp.Inode == e.Stamp.Inode {
		e.Unsaved = tooLarge
	}
	if w.hidden[path] {
		e.Unsaved = hidden
	}
	return e
}

var userID = sync.OnceValue(func() uint32 { return uint32(os.Geteuid()) })

// tick is the longest that a file system's clock stands still. One that keeps only seconds may count them in twos.
func tick(stat *unix.Stat_t) time.Duration {
	if stat.Ctim.Nsec == 0 {
		return 3 * time.Second
	}
	return 30 * time.Millisecond
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino}
}

func modeOf(stat *unix.Stat_t) fs.FileMode {
	mode := fs.FileMode(stat.Mode).Perm()
	for i, flag := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if stat.Mode&(unix.S_ISVTX<<i) != 0 {
			mode |= flag
		}
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return mode
	case unix.S_IFDIR:
		return mode | fs.ModeDir
	case unix.S_IFLNK:
		return mode | fs.ModeSymlink
	}
	return mode | fs.ModeIrregular
}
