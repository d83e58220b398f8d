package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// How often a request is sent again when the engine dies under it.
const maxResends = 20

// Error is the engine's refusal of a request, worded for the user.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
	cause   error  // stays on the engine's side
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// Errorf is fmt.Errorf for an error with an HTTP status.
func Errorf(status int, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{status, err.Error(), err}
}

// Refuse builds the error for a request that is wrong or comes at the wrong time.
func Refuse(format string, args ...any) error {
	return Errorf(http.StatusBadRequest, format, args...)
}

// NotFound builds the error for a run or task that does not exist.
func NotFound(format string, args ...any) error {
	return Errorf(http.StatusNotFound, format, args...)
}

// Client talks to one engine. A request that the engine dies under is sent again,
// so every route must be safe to repeat.
type Client struct {
	// Notify, if set, is told why a request is being kept waiting.
	Notify func(reason string)
	dial   func(context.Context) (net.Conn, error)
}

// NewClient returns a client that reaches its engine through dial.
func NewClient(dial func(context.Context) (net.Conn, error)) *Client { return &Client{dial: dial} }

// ErrUnreachable matches the error of a request that found no engine and could not start one.
var ErrUnreachable = errors.New("the engine is unreachable")

type unreachableError struct{ error }

func (unreachableError) Is(target error) bool { return target == ErrUnreachable }

// call sends in as JSON and decodes the reply.
func call[Out any](ctx context.Context, c *Client, method, path string, in any) (out Out, err error) {
	reply, err := c.fetch(ctx, method, path, in)
	if err == nil {
		err = json.Unmarshal(reply, &out)
	}
	return out, err
}

// fetch returns a whole reply as it came.
func (c *Client) fetch(ctx context.Context, method, path string, in any) (reply []byte, err error) {
	for range maxResends {
		var resp *http.Response
		if resp, err = c.open(ctx, method, path, in); err != nil {
			return nil, err
		}
		reply, err = io.ReadAll(resp.Body)
		resp.Body.Close()
		if err == nil {
			return reply, nil
		}
	}
	return nil, fmt.Errorf("read the engine's reply: %w", err)
}

// open returns a successful response, waiting out an engine that is restarting or upgrading.
func (c *Client) open(ctx context.Context, method, path string, in any) (*http.Response, error) {
	body, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	var told string
	for resends, pause := 0, time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		resp, err := c.send(ctx, method, path, body)
		var refusal *Error
		switch {
		case err == nil:
			return resp, nil
		case errors.As(err, &refusal):
			if refusal.Status != http.StatusServiceUnavailable {
				return nil, err
			}
			if c.Notify != nil && refusal.Message != told {
				told = refusal.Message
				c.Notify(told)
			}
		case errors.Is(err, ErrUnreachable):
			return nil, err
		case resends == maxResends:
			return nil, fmt.Errorf("the engine keeps dropping the request (%w); see engine.log in eki's folder", err)
		default:
			resends++
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (c *Client) send(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, "http://eki"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	resp, err := c.roundTrip(req)
	if err != nil || resp.StatusCode == http.StatusOK {
		return resp, err
	}
	defer resp.Body.Close()
	refusal := &Error{Status: resp.StatusCode}
	if json.NewDecoder(resp.Body).Decode(refusal) != nil {
		refusal.Message = "the engine does not know this request (" + resp.Status + "); `eki engine stop` makes way for this version"
	}
	return nil, refusal
}

// roundTrip gives each request its own connection. That is cheap on a Unix socket, and http.Transport's goroutines are not.
func (c *Client) roundTrip(req *http.Request) (*http.Response, error) {
	conn, err := c.dial(req.Context())
	if err != nil {
		return nil, unreachableError{err}
	}
	stop := context.AfterFunc(req.Context(), func() { conn.Close() })
	_ = req.Write(conn) // a refusal can come before the whole request is sent
	resp, err := http.ReadResponse(bufio.NewReader(conn), req)
	if err != nil {
		stop()
		conn.Close()
		return nil, cmp.Or(req.Context().Err(), err)
	}
	resp.Body = connBody{resp.Body, conn, stop}
	return resp, nil
}

type connBody struct {
	io.Reader
	conn net.Conn
	stop func() bool
}

func (b connBody) Close() error {
	b.stop()
	return b.conn.Close()
}
