// Package store is all of eki's SQL: the schema, and the legal changes to what it holds.
package store

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"sync"

	"github.com/jmoiron/sqlx"
	"github.com/jmoiron/sqlx/reflectx"
	"modernc.org/sqlite"

	"eki/backend/api"
	"eki/backend/config"
)

const connections = 4

// Change says what a commit touched.
type Change struct {
	Run api.RunID `json:",omitzero"` // zero if it was no single run
	// Minor is set when only the run's followers care: nothing that a list or the scheduler reads changed.
	Minor bool
}

// Store is an open database.
type Store struct {
	Reader
	// OnChange, if set, is called after each commit.
	OnChange func(Change)
	// OnTaskRun is called, in the same transaction, when a task's run changes state. taskflow.New sets it.
	OnTaskRun func(context.Context, *Tx, Run) error

	home    config.Home
	db      *sqlx.DB
	writing sync.Mutex // queues this process's writers, which SQLite would put to sleep
}

// Reader holds the queries, which work both inside and outside a transaction.
type Reader struct {
	q sqlx.ExtContext
}

// Tx is a write transaction.
type Tx struct {
	Reader
	store   *Store
	home    config.Home
	changes []Change
	discard []string // secrets files to remove after the commit
	failed  error    // of the first statement that did
}

// Open opens a database that Prepare has made ready. It never creates one.
func Open(home config.Home) (*Store, error) {
	dsn := url.URL{Scheme: "file", Path: home.Database(), RawQuery: url.Values{
		"mode":                 {"rw"},
		"_txlock":              {"immediate"},
		"_time_integer_format": {"unix_milli"},
		"_inttotime":           {"true"},
		// A short log is soon written over, which flushes more quickly than one that grows.
		"_pragma": {"busy_timeout(10000)", "fullfsync(1)", "wal_autocheckpoint(256)", "journal_size_limit(8388608)"},
	}.Encode()}
	connector, err := sqlite.NewConnector(dsn.String())
	if err != nil {
		return nil, err
	}
	db := sqlx.NewDb(sql.OpenDB(preparer{connector}), "sqlite")
	// Columns are named as the wire fields are, so one set of tags serves both.
	db.Mapper = reflectx.NewMapper("json")
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &Store{Reader: Reader{db}, home: home, db: db}, nil
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// Shrink frees the cached pages, and every connection but one.
func (s *Store) Shrink(ctx context.Context) {
	s.db.SetMaxIdleConns(1)
	_, _ = s.db.ExecContext(ctx, "PRAGMA shrink_memory") // nothing depends on it
	s.db.SetMaxIdleConns(connections)
}

// Write commits what change does, durably: it survives a power cut.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.write(ctx, "FULL", change)
}

// WriteLightly is Write without the flush. The commit survives any crash, but a power cut
// may undo it until a later Write.
func (s *Store) WriteLightly(ctx context.Context, change func(*Tx) error) error {
	return s.write(ctx, "NORMAL", change)
}

func (s *Store) write(ctx context.Context, synchronous string, change func(*Tx) error) error {
	tx, err := s.transact(context.WithoutCancel(ctx), synchronous, change)
	if err != nil {
		return explain(s.home, err)
	}
	for _, name := range tx.discard {
		os.Remove(s.home.SecretsFile(name))
	}
	if s.OnChange == nil {
		return nil
	}
	if len(tx.changes) == 0 {
		s.OnChange(Change{})
	}
	for _, change := range tx.changes {
		s.OnChange(change)
	}
	return nil
}

func (s *Store) transact(ctx context.Context, synchronous string, change func(*Tx) error) (*Tx, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	conn, err := s.db.Connx(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "PRAGMA synchronous="+synchronous); err != nil {
		return nil, err
	}
	sqlTx, err := conn.BeginTxx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer sqlTx.Rollback() //nolint:errcheck // a no-op after the commit
	tx := &Tx{Reader: Reader{sqlTx}, store: s, home: s.home}
	if err := change(tx); err != nil {
		return nil, err
	}
	return tx, sqlTx.Commit()
}

// get and list ignore cancellation: watching a context costs a goroutine for each query, and none is long.
func get[Row any](ctx context.Context, r Reader, query string, args ...any) (Row, error) {
	var row Row
	err := sqlx.GetContext(context.WithoutCancel(ctx), r.q, &row, query, args...)
	return row, explainRead(err)
}

func list[Row any](ctx context.Context, r Reader, query string, args ...any) ([]Row, error) {
	rows := []Row{}
	err := sqlx.SelectContext(context.WithoutCancel(ctx), r.q, &rows, query, args...)
	return rows, explainRead(err)
}

// exec does nothing after a failure: on a full disk SQLite rolls the transaction back, and would commit the next statement alone.
func (tx *Tx) exec(ctx context.Context, query string, args ...any) error {
	if tx.failed == nil {
		_, tx.failed = tx.q.ExecContext(context.WithoutCancel(ctx), query, args...)
	}
	return tx.failed
}

func (tx *Tx) execNamed(ctx context.Context, query string, row any) error {
	query, args, err := tx.q.BindNamed(query, row)
	if err != nil {
		return err
	}
	return tx.exec(ctx, query, args...)
}
