package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"github.com/pressly/goose/v3"

	"eki/backend/config"
	"eki/backend/proc"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Prepare creates the database or brings it up to date, and opens it. Only the engine may call it.
// If a migration has to wait for older workers to end, it calls waiting first.
func Prepare(ctx context.Context, home config.Home, waiting func(pids []string)) (*Store, error) {
	if err := ensureFile(ctx, home); err != nil {
		return nil, explain(home, err)
	}
	s, err := Open(home)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if err := s.migrate(ctx, waiting); err != nil {
		return nil, explain(home, err)
	}
	return Open(home)
}

// Format is the number of the last migration that this eki knows.
func Format() int {
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	number, _ := goose.NumericComponent(files[len(files)-1])
	return int(number)
}

// workerPIDs reads only what every format has, and lists only processes that are still the workers they were.
func (s *Store) workerPIDs(ctx context.Context) (pids []string) {
	runs, _ := list[Live](ctx, s.Reader, `SELECT worker, worker_pid FROM runs WHERE state = 'running'`)
	for _, run := range runs {
		if run.Worker.Signal(0) {
			pids = append(pids, strconv.Itoa(run.WorkerPID))
		}
	}
	return pids
}

func (s *Store) migrate(ctx context.Context, waiting func(pids []string)) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	steps, err := goose.NewProvider(goose.DialectSQLite3, s.db.DB, files)
	if err != nil {
		return err
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
		return err
	}
	current, latest, err := steps.GetVersions(ctx)
	if err != nil || current == latest {
		return err
	}
	if current > latest {
		return fmt.Errorf("%s was written by a newer eki (format %d; this one reads up to %d) and has been left as it is; install the newer eki again",
			s.home.Database(), current, latest)
	}
	lock, err := proc.TryLock(s.home.SchemaLock())
	if errors.Is(err, proc.ErrLocked) {
		waiting(s.workerPIDs(ctx))
		lock, err = proc.Lock(s.home.SchemaLock())
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	if current > 0 {
		if err := copyDatabase(ctx, s.db, fmt.Sprintf("%s.format-%d", s.home.Database(), current)); err != nil {
			return fmt.Errorf("copy the database before changing its format: %w", err)
		}
	}
	_, err = steps.Up(ctx)
	return err
}
