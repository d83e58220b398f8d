package store

import (
	"context"
	"database/sql/driver"
	"strings"

	"modernc.org/sqlite"
)

// preparer opens connections that compile each query once. database/sql's own statements cannot do that
// for a transaction without opening a second connection, which costs a worker more than it saves.
type preparer struct{ driver.Connector }

// sqliteConn is what database/sql uses of the driver's connection, besides running a query.
type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.SessionResetter
	driver.Validator
}

type statement interface {
	driver.StmtExecContext
	driver.StmtQueryContext
}

// preparedConn relies on two things: queries are constants, and each one's rows are closed before it runs again.
type preparedConn struct {
	sqliteConn
	statements map[string]statement // closed with the connection
}

func (p preparer) Connect(ctx context.Context) (driver.Conn, error) {
	_, _ = sqlite.Fdatasync(true) // as durable, and quicker; macOS has none
	conn, err := p.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &preparedConn{conn.(sqliteConn), map[string]statement{}}, nil
}

func (c *preparedConn) statement(query string) (statement, error) {
	// Some pragmas act when they are compiled.
	if strings.HasPrefix(query, "PRAGMA") {
		return nil, driver.ErrSkip
	}
	if c.statements[query] == nil {
		compiled, err := c.Prepare(query)
		if err != nil {
			return nil, err
		}
		c.statements[query] = compiled.(statement)
	}
	return c.statements[query], nil
}

func (c *preparedConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	compiled, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return compiled.ExecContext(ctx, args)
}

func (c *preparedConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	compiled, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return compiled.QueryContext(ctx, args)
}
