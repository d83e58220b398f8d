// Package snapshot decides what an ask may change, keeps a copy of it, and undoes the changes.
//
// A folder is compared as plain files, its repository included. So git never runs on settings
// that an agent wrote, and neither ignore rules, filters nor index flags can hide a change.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"eki/backend/config"
	"eki/backend/proc"
)

// Store is the copies in eki's folder. Each ask has a record there, under a name that the caller chooses.
type Store struct {
	Home   config.Home
	Limits config.Undo
	Env    []string // for git; nil is this process's own
}

// Dir holds all the copies.
func (s Store) Dir() string { return s.Home.Path("copies") }

func (s Store) path(names ...string) string { return filepath.Join(s.Dir(), filepath.Join(names...)) }

// Snapshot is a folder that has been measured and is about to be saved.
type Snapshot struct {
	*folder
	name     string
	record   record
	found    listing
	previous listing
}

// Begin finds out what can be saved before an agent's turn, or refuses. The caller must Close the snapshot.
func (s Store) Begin(ctx context.Context, name string, scope Scope) (*Snapshot, error) {
	if _, err := s.Finish(ctx, name); err != nil && !errors.Is(err, ErrExpired) {
		return nil, err
	}
	f, err := s.open(scope)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{folder: f, name: name}
	previous := f.readLatest()
	if snapshot.record, err = s.load(name); err == nil || errors.Is(err, ErrExpired) {
		snapshot.found, err = f.survey(ctx)
	}
	if snapshot.previous = previous(); err != nil {
		f.Close()
		return nil, err
	}
	return snapshot, nil
}

// ReadOnly lists the paths that have no copy, which the agent therefore must not change.
func (s *Snapshot) ReadOnly() (paths []string) {
	for _, e := range s.found.unsaved() {
		if e.Unsaved.readOnly() {
			paths = append(paths, s.scope.abs(e.Path))
		}
	}
	return paths
}

// Save copies what has changed since the folder was last saved, and returns once that is on disk.
func (s *Snapshot) Save(ctx context.Context) (Summary, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Limits.SaveTime(), s.refusal("cannot be copied within %v", "save_seconds", s.Limits.SaveTime()))
	defer cancel()
	saved, err := s.save(ctx, s.found, s.previous)
	if err == nil {
		s.record.Scope, s.record.Before, s.record.Unsaved = s.scope, saved, s.found.unsaved()
		err = s.write(s.name, s.record)
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = fmt.Errorf("there is no room in %s for a copy of %s (%w); free some disk space, for instance with `eki clean`", s.Home, s.scope.Root, syscall.ENOSPC)
	}
	return s.record.summary(), err
}

// Finish adds what has changed since Save to the record. Repeating it changes nothing.
func (s Store) Finish(ctx context.Context, name string) (Summary, error) {
	r, err := s.load(name)
	if err != nil || !r.unfinished() {
		return r.summary(), err
	}
	f, r, err := s.openRecord(ctx, name)
	if err != nil {
		return Summary{}, err
	}
	defer f.Close()
	return r.summary(), nil
}

// openRecord locks a record's folder, and finishes the record if nobody has.
func (s Store) openRecord(ctx context.Context, name string) (*folder, record, error) {
	r, err := s.load(name)
	if err != nil {
		return nil, r, err
	}
	f, err := s.open(r.Scope)
	if err != nil {
		return nil, r, err
	}
	if r, err = s.load(name); err == nil && r.unfinished() {
		if err = f.finish(ctx, &r); err == nil {
			proc.KillPoint("compared")
			err = s.write(name, r)
		}
	}
	if err != nil {
		f.Close()
	}
	return f, r, err
}

func (f *folder) finish(ctx context.Context, r *record) error {
	before, err := f.readListing(r.Before.Listing)
	if err != nil {
		return err
	}
	after, err := f.look(ctx, before, before)
	if err != nil {
		return err
	}
	r.Before = saved{}
	r.Changes = f.extend(r.Changes, f.compare(ctx, f.withRefs(before), f.withRefs(after)))
	return nil
}

// look saves a folder that an agent has worked in. It refuses nothing: what finds no room is listed without a copy.
func (f *folder) look(ctx context.Context, known, previous listing) (listing, error) {
	for _, room := range []int64{f.Limits.SaveBytes(), 0} {
		found, err := f.walk(ctx, known, 0)
		if err != nil {
			return nil, err
		}
		found.leaveLargest(room, previous)
		if _, err = f.save(ctx, found, previous); !errors.Is(err, syscall.ENOSPC) {
			return found, err
		}
	}
	return nil, fmt.Errorf("there is no room in %s to record the files: %w", f.Home, syscall.ENOSPC)
}

// folder is a scope that nobody else is saving or undoing, in a store that nothing is being removed from.
type folder struct {
	Store
	scope Scope
	locks []*os.File
}

func (s Store) open(scope Scope) (*folder, error) {
	for _, dir := range []string{dataDir, recordsDir, latestDir, locksDir} {
		if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
			return nil, err
		}
	}
	for _, tree := range scope.trees() {
		path := scope.abs(tree)
		if target, err := filepath.EvalSymlinks(path); target != path && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s now leads elsewhere or cannot be opened; put the folder back", path)
		}
	}
	inUse, err := proc.ShareLock(s.path(storeLock))
	if err != nil {
		return nil, err
	}
	alone, err := proc.Lock(s.path(locksDir, scope.key()))
	if err != nil {
		inUse.Close()
		return nil, err
	}
	return &folder{Store: s, scope: scope, locks: []*os.File{alone, inUse}}, nil
}

// Close lets others at the folder. It may be called twice.
func (f *folder) Close() {
	for _, lock := range f.locks {
		lock.Close()
	}
}
