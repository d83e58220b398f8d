package sandbox

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"eki/backend/environ"
)

const mostRefused = 100

// proxy is a confined command's only way out: an HTTP proxy that knows a few hosts.
type proxy struct {
	hosts []string // names, or *.domain
	env   []string // may name the user's own proxy

	mu      sync.Mutex
	refused []string
}

func (p *proxy) serve(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			if err := p.relay(client); err != nil {
				fmt.Fprintf(client, "HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\neki: %v\n", err)
			}
		}()
	}
}

// lastRefused prefers a host that the output names: tools also call home, and do without.
func (p *proxy) lastRefused(output string) (last string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, host := range p.refused {
		if last = host; strings.Contains(output, host) {
			break
		}
	}
	return last
}

// relay carries one request. It returns an error only while the client has had no reply.
func (p *proxy) relay(client net.Conn) error {
	incoming := bufio.NewReader(client)
	req, err := http.ReadRequest(incoming)
	if err != nil {
		return err
	}
	host := strings.ToLower(req.URL.Hostname())
	if !slices.ContainsFunc(p.hosts, func(pattern string) bool { return covers(pattern, host) }) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.refused = append(p.refused[max(0, len(p.refused)-mostRefused):], host)
		return fmt.Errorf("%s is not in allow under [sandbox]", host)
	}
	tunnel := req.Method == http.MethodConnect
	req.Close = !tunnel
	server, err := p.forward(req, client)
	if err != nil {
		return err
	}
	defer server.Close()
	if tunnel {
		go func() {
			_, _ = io.Copy(server, incoming) // either side may hang up
			server.Close()
		}()
	}
	_, _ = io.Copy(client, server)
	return nil
}

func (p *proxy) forward(req *http.Request, client net.Conn) (net.Conn, error) {
	dialer := &net.Dialer{Timeout: 30 * time.Second}
	upstream := p.upstream(req)
	target := cmp.Or(upstream, req.URL)
	dial, port := dialer.Dial, "80"
	if target.Scheme == "https" {
		dial, port = (&tls.Dialer{NetDialer: dialer}).Dial, "443"
	}
	server, err := dial("tcp", net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), port)))
	switch {
	case err != nil:
		return nil, err
	case upstream != nil:
		if password, ok := upstream.User.Password(); ok {
			req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(upstream.User.Username()+":"+password)))
		}
		err = req.WriteProxy(server)
	case req.Method == http.MethodConnect:
		_, err = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	default:
		err = req.Write(server)
	}
	if err != nil {
		server.Close()
	}
	return server, err
}

// upstream is the user's own proxy for a request, or nil.
func (p *proxy) upstream(req *http.Request) *url.URL {
	get := func(name string) string {
		return cmp.Or(environ.Get(p.env, strings.ToLower(name)), environ.Get(p.env, name))
	}
	for direct := range strings.SplitSeq(get("NO_PROXY"), ",") {
		if direct = strings.TrimSpace(direct); direct == "*" || strings.HasSuffix("."+req.URL.Hostname(), "."+strings.TrimLeft(direct, "*.")) {
			return nil
		}
	}
	address := get("HTTPS_PROXY")
	if req.URL.Scheme == "http" {
		address = get("HTTP_PROXY")
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if upstream, err := url.Parse(address); err == nil && upstream.Host != "" {
		return upstream
	}
	return nil
}
