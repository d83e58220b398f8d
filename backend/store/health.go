package store

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"eki/backend/config"
)

func code(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// Passing reports whether a write that failed is worth trying again: the database was locked, or the disk full.
func Passing(err error) bool {
	switch code(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return true
	}
	return false
}

// explain gives SQLite's errors their next step.
func explain(home config.Home, err error) error {
	cause, _ := errors.AsType[*sqlite.Error](err)
	switch code(err) {
	case sqlite3.SQLITE_BUSY:
		return fmt.Errorf("another program has locked %s; close it and try again (%w)", home.Database(), err)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("cannot write %s; free some disk space and try again (%w)", home.Database(), err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return damaged(home.Database(), cause)
	}
	return err
}

// explainRead is explain for a Reader, which does not know the folder.
func explainRead(err error) error {
	if code := code(err); code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB {
		return damaged("the database in eki's folder", err)
	}
	return err
}

// DiskFull reports whether the disk of eki's folder is so full that writes may fail. Some refuse them before the last block.
func DiskFull(home config.Home) bool {
	const margin = 16 << 20
	var disk unix.Statfs_t
	if unix.Statfs(string(home), &disk) != nil {
		return false
	}
	free := disk.Bavail
	if os.Geteuid() == 0 {
		free = disk.Bfree
	}
	return free*uint64(disk.Bsize) < margin && free < disk.Blocks/100
}

// Verify runs SQLite's integrity check.
func (s *Store) Verify(ctx context.Context) error {
	verdict, err := get[string](ctx, s.Reader, "PRAGMA integrity_check(1)")
	if err == nil && verdict != "ok" {
		return damaged(s.home.Database(), errors.New(verdict))
	}
	return explain(s.home, err)
}

// Examine checks the database's structure, and that it can be written.
func (s *Store) Examine(ctx context.Context) error {
	// A new connection, because an open one would answer from its cache.
	fresh, err := Open(s.home)
	if err != nil {
		return err
	}
	defer fresh.Close()
	if err := fresh.Verify(ctx); err != nil {
		return err
	}
	_, err = fresh.transact(ctx, "FULL", func(tx *Tx) error { return tx.exec(ctx, `UPDATE queue SET paused = paused`) })
	return err
}

// FoldersInUse returns the folders of the oldest unfinished runs.
func (r Reader) FoldersInUse(ctx context.Context, limit int) ([]string, error) {
	return list[string](ctx, r, `SELECT dir FROM (SELECT * FROM runs WHERE state = 'queued' UNION ALL SELECT * FROM runs WHERE state = 'running')
		WHERE type != 'task' AND dir != '' GROUP BY dir ORDER BY min(id) LIMIT ?`, limit)
}
