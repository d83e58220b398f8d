package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/jmoiron/sqlx"

	"eki/backend/config"
)

// No database is shorter, yet SQLite takes a file of one byte or none for a new one.
const smallestPage = 512

// ensureFile makes the database if there is none. It appears in one step, so one that is empty has been damaged.
func ensureFile(ctx context.Context, home config.Home) error {
	path := home.Database()
	info, err := os.Stat(path)
	if err == nil && info.Size() < smallestPage {
		return damaged(path, errors.New("it has been cut short"))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The log of a database that was moved away holds its last commits, and SQLite would delete it.
	err = os.Rename(path+"-wal", fmt.Sprintf("%s-wal.%d", path, time.Now().Unix()))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	os.Remove(path + "-shm")
	empty, err := sqlx.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	defer empty.Close()
	return copyDatabase(ctx, empty, path)
}

func copyDatabase(ctx context.Context, db *sqlx.DB, path string) error {
	unfinished := path + ".part"
	os.Remove(unfinished)
	defer os.Remove(unfinished)
	if _, err := db.ExecContext(ctx, "VACUUM INTO ?", unfinished); err != nil {
		return err
	}
	file, err := os.Open(unfinished)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(unfinished, path)
}

// Intact returns a test of whether the database is still the file that it is now. SQLite would go on
// committing to one that has been deleted or replaced, where nobody will find it.
func Intact(home config.Home) func() bool {
	opened, _ := os.Stat(home.Database())
	return func() bool {
		now, err := os.Stat(home.Database())
		return err == nil && os.SameFile(opened, now) && now.Size() >= smallestPage
	}
}

// Recovery is what the user can do about a damaged database. A log that stayed would be applied to the copy.
const Recovery = "run `eki engine stop`, move away eki.db and any eki.db-wal, and put a copy in its place or start afresh"

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged (%w), and has been kept; %s", path, cause, Recovery)
}
