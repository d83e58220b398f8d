//go:build bench

package bench

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"eki/test/rig"
)

// stopwatch keeps the times of named steps.
type stopwatch struct {
	paused atomic.Bool
	mu     sync.Mutex
	times  map[string][]time.Duration
}

func (s *stopwatch) stop(name string, began time.Time) {
	elapsed := time.Since(began)
	if s.paused.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.times == nil {
		s.times = map[string][]time.Duration{}
	}
	s.times[name] = append(s.times[name], elapsed)
}

// routes reads the socket's patterns from the source, so that a new one cannot go untimed.
func (q *queue) routes() []string {
	return regexp.MustCompile(`(GET|PUT|POST) /[^"]*`).FindAllString(q.Sh("cat '"+rig.Checkout()+"'/backend/server/*.go"), -1)
}

// timeRoutes stands between the clients and the engine, and times each request to the start of its reply.
func (q *queue) timeRoutes(watch *stopwatch) {
	socket, moved := q.EkiHome.Path("eki.sock"), q.EkiHome.Path("real.sock")
	q.Check(os.Rename(socket, moved))
	transport := &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", moved) },
	}
	mux := http.NewServeMux()
	for _, route := range q.routes() {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			began := time.Now()
			(&httputil.ReverseProxy{
				Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
				Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "eki" },
				ModifyResponse: func(reply *http.Response) error {
					if reply.StatusCode == http.StatusOK {
						watch.stop("socket/"+route, began)
					}
					return nil
				},
			}).ServeHTTP(w, r)
		})
	}
	listener, err := net.Listen("unix", socket)
	q.Check(err)
	q.T.Cleanup(func() { listener.Close() })
	go http.Serve(listener, mux) //nolint:errcheck // it ends when the listener is closed
}
