package snapshot

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"eki/backend/proc"
)

// Usage is the disk that copies take, before and after those that go. A clone counts at its full size.
type Usage struct {
	Freed, Kept         int64
	FreedAsks, KeptAsks int
}

// Expire removes what is past the limits of age and total size, the oldest first.
// It does nothing while a folder is being saved or undone.
func (s Store) Expire() error {
	_, err := s.sweep(proc.TryLock, time.Now().Add(-s.Limits.KeepTime()), s.Limits.KeepBytes(), true)
	if errors.Is(err, proc.ErrLocked) {
		return nil
	}
	return err
}

// Clean measures the copies that were last used before a time, and removes them if asked to.
func (s Store) Clean(before time.Time, remove bool) (Usage, error) {
	return s.sweep(proc.Lock, before, math.MaxInt64, remove)
}

// holder is a record or a folder's last listing.
type holder struct {
	fs.FileInfo
	dir  string
	uses []int64
}

func (s Store) sweep(lock func(string) (*os.File, error), before time.Time, room int64, remove bool) (usage Usage, err error) {
	if _, err := os.Stat(s.path(dataDir)); errors.Is(err, fs.ErrNotExist) {
		return usage, nil
	}
	alone, err := lock(s.path(storeLock))
	if err != nil {
		return usage, err
	}
	defer alone.Close()
	unused := map[string]int64{}
	for _, file := range s.files(dataDir) {
		unused[file.Name()] = file.Size()
	}
	var doomed []string
	for _, h := range s.holders() {
		size := h.Size()
		for _, id := range h.uses {
			size += unused[strconv.FormatInt(id, 10)]
		}
		asks := 0
		if h.dir == recordsDir && !isTemporary(h) {
			asks = 1
		}
		// The newest ask can be undone whatever its size.
		fits := usage.Kept+size <= room || asks > 0 && usage.KeptAsks == 0
		if isTemporary(h) || (!fits || h.ModTime().Before(before)) && !s.inProgress(h) {
			doomed = append(doomed, s.path(h.dir, h.Name()))
			usage.Freed, usage.FreedAsks = usage.Freed+h.Size(), usage.FreedAsks+asks
			continue
		}
		usage.Kept, usage.KeptAsks = usage.Kept+size, usage.KeptAsks+asks
		for _, id := range h.uses {
			delete(unused, strconv.FormatInt(id, 10))
		}
	}
	for name, size := range unused {
		doomed, usage.Freed = append(doomed, s.path(dataDir, name)), usage.Freed+size
	}
	for _, file := range s.files(locksDir) {
		doomed = append(doomed, s.path(locksDir, file.Name()))
	}
	for i := 0; remove && i < len(doomed) && err == nil; i++ {
		err = os.RemoveAll(doomed[i])
	}
	return usage, err
}

// isTemporary tells what a writer that was killed left behind.
func isTemporary(file fs.FileInfo) bool { return strings.HasPrefix(file.Name(), ".") }

// inProgress reports whether an agent may be at work on the strength of a record.
func (s Store) inProgress(h holder) bool {
	if h.dir != recordsDir || time.Since(h.ModTime()) > max(s.Limits.KeepTime(), 7*24*time.Hour) {
		return false
	}
	r, _ := s.load(h.Name())
	return r.unfinished()
}

// holders lists the newest first.
func (s Store) holders() (holders []holder) {
	for _, dir := range []string{recordsDir, latestDir} {
		for _, file := range s.files(dir) {
			h := holder{FileInfo: file, dir: dir}
			_ = readFile(s.path(dir, file.Name()), &h.uses) // a damaged one is of no use
			holders = append(holders, h)
		}
	}
	slices.SortStableFunc(holders, func(a, b holder) int { return b.ModTime().Compare(a.ModTime()) })
	return holders
}

func (s Store) files(dir string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(s.path(dir))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}
