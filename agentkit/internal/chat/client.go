// Package chat is what the adapters for model servers share: the HTTP calls,
// the meaning of a failure, and the reading of a streamed reply.
package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"eki/agentkit"
)

const (
	queryTimeout  = 15 * time.Second
	maxQueryBytes = 32 << 20
)

// Client calls one server.
type Client struct {
	URL    string // without a trailing slash
	Key    string
	Direct bool // ignore the environment's proxy
}

// Query reads a JSON document into reply, and posts body if there is one. Its errors are a *Failure.
func (c Client) Query(ctx context.Context, path string, body, reply any) (http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	resp, err := c.send(ctx, path, body)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxQueryBytes)).Decode(reply); err != nil {
		if ctx.Err() != nil {
			return nil, c.unreachable(ctx.Err())
		}
		return nil, c.NotAServer()
	}
	return resp.Header, nil
}

// NotAServer is the failure of an address where something else answers.
func (c Client) NotAServer() error {
	return Fail(agentkit.Failed, "%s does not answer as a model server; check the provider's url", c.URL)
}

// send returns a response only if its status is 200.
func (c Client) send(ctx context.Context, path string, body any) (*http.Response, error) {
	req, err := c.request(ctx, path, body)
	if err != nil {
		return nil, Fail(agentkit.Failed, "cannot call %s (%v); check the provider's url", c.URL, err)
	}
	// A redirect could carry a local request to another machine.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if c.Direct {
		client.Transport = &http.Transport{}
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, c.unreachable(err)
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		return nil, c.refused(resp)
	}
	return resp, nil
}

func (c Client) request(ctx context.Context, path string, body any) (*http.Request, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, errors.New("it must start with http:// or https://")
	}
	req.Close = true // a kept connection would wake an idle process
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.Key)
	}
	return req, nil
}
