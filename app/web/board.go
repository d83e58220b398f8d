// Package web serves the board on loopback. It runs in whichever client asked for it, and passes on the pages that the engine writes.
package web

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/config"
)

// Board is an open port. Its token is the first part of every path: a cookie would go to every other port on the host.
type Board struct {
	client *api.Client
	home   config.Home
	port   int
	token  string
	routes http.Handler
	server http.Server
}

// Start opens the board on any free port.
func Start(client *api.Client, home config.Home) (*Board, error) { return StartOn(client, home, 0) }

// StartOn opens the board on a port of 127.0.0.1.
func StartOn(client *api.Client, home config.Home, port int) (*Board, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, fmt.Errorf("cannot open the board: %w; choose another port", err)
	}
	b := &Board{client: client, home: home, port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text()}
	mux := http.NewServeMux()
	root := "GET /" + b.token + "/"
	for _, page := range []string{"{$}", "task/{id}", "run/{id}"} {
		mux.HandleFunc(root+page, b.servePage)
	}
	mux.HandleFunc(root+"changes", b.serveChanges)
	b.routes = mux
	b.server.Handler, b.server.ReadHeaderTimeout = http.HandlerFunc(b.admit), 10*time.Second
	go b.server.Serve(listener) //nolint:errcheck // it ends only when the board is closed
	return b, nil
}

// URL is the board's address, which is as secret as the token in it.
func (b *Board) URL() string { return fmt.Sprintf("http://127.0.0.1:%d/%s/", b.port, b.token) }

// Close closes the port.
func (b *Board) Close() error { return b.server.Close() }

func (b *Board) admit(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Cache-Control":                "no-store",
		"Content-Security-Policy":      "frame-ancestors 'none'",
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
		"Referrer-Policy":              "no-referrer",
		"X-Content-Type-Options":       "nosniff",
	} {
		w.Header().Set(name, value)
	}
	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	// A web page can point a name of its own at 127.0.0.1, and would then count as the same site.
	ownHost := r.Host == fmt.Sprint("127.0.0.1:", b.port) || r.Host == fmt.Sprint("localhost:", b.port)
	if !ownHost || subtle.ConstantTimeCompare([]byte(token), []byte(b.token)) != 1 {
		http.Error(w, "Open the whole address that `eki web` printed. It is new each time.", http.StatusForbidden)
		return
	}
	b.routes.ServeHTTP(w, r)
}

func (b *Board) servePage(w http.ResponseWriter, r *http.Request) {
	_, path, _ := strings.Cut(r.URL.EscapedPath()[1:], "/")
	page, err := b.client.Page(r.Context(), path, api.PageRequest{Env: os.Environ(), Have: strings.Trim(r.Header.Get("If-None-Match"), `"`)})
	if err != nil {
		status := http.StatusBadGateway
		if refusal, ok := errors.AsType[*api.Error](err); ok {
			status = refusal.Status
		}
		http.Error(w, err.Error(), status)
		return
	}
	w.Header().Set("ETag", `"`+page.Version+`"`)
	if page.HTML == "" {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, page.HTML)
}

// serveChanges passes on the engine's signals. If the engine goes away the stream ends, and the browser reconnects.
func (b *Board) serveChanges(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, "retry: 500\n\n")
	_ = b.client.Watch(r.Context(), func() {
		fmt.Fprint(w, "data: changed\n\n")
		_ = http.NewResponseController(w).Flush() // a browser that has left ends the request's context
	})
}
