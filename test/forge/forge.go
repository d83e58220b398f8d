// Package forge is a scripted GitHub on loopback: a bare repository, and the few API calls that gh makes for pull requests.
package forge

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"eki/test/gitrepo"
)

// The one host that gh reaches without TLS.
const (
	host    = "github.localhost"
	address = "http://" + host + "/ada/blog"
)

// PullRequest is one that the forge has been asked for.
type PullRequest struct {
	Number                  int
	Head, Base, Title, Body string
	State                   string // OPEN, CLOSED or MERGED
	Draft                   bool
	Decision                string
	Reviews, Comments       []Remark
	Threads                 []Thread
	Jobs                    []Job

	commit string // the head's when it was merged
}

// URL is its address.
func (pr PullRequest) URL() string { return address + "/pull/" + strconv.Itoa(pr.Number) }

// Forge hosts one repository.
type Forge struct {
	// Bare is the repository itself.
	Bare *gitrepo.Repo
	// Env points gh at the forge.
	Env []string

	mu      sync.Mutex
	pulls   []*PullRequest
	issues  map[int]Issue
	dropped bool // no request is answered
	drop    bool // the next pull request sets dropped
}

// Start makes the forge the origin of client, and pushes main to it.
func Start(t testing.TB, client *gitrepo.Repo) *Forge {
	t.Helper()
	f := &Forge{issues: map[int]Issue{}, Bare: client.In(t.TempDir())}
	f.Bare.Git("init", "-q", "--bare", "-b", "main")
	f.Bare.Git("config", "user.name", "Forge")
	f.Bare.Git("config", "user.email", "forge@example.com")
	client.Git("remote", "add", "origin", address+".git")
	client.Git("config", "url."+f.Bare.Dir+".insteadOf", address+".git")
	client.Git("push", "-qu", "origin", "main")

	routes := http.NewServeMux()
	routes.HandleFunc("POST /graphql", f.serveGraphQL)
	routes.HandleFunc("PATCH /repos/ada/blog/pulls/{number}", f.serveUpdate)
	routes.HandleFunc("GET /repos/ada/blog/actions/jobs/{job}/logs", f.serveLog)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.dropped {
			panic(http.ErrAbortHandler)
		}
		if !strings.HasSuffix(r.Header.Get("Authorization"), " dummy") {
			http.Error(w, "Bad credentials", http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	f.Env = []string{"GH_HOST=" + host, "GH_TOKEN=dummy", "GH_CONFIG_DIR=" + t.TempDir(), "HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL,
		"NO_PROXY=127.0.0.1"} // the scripted model is there
	return f
}

// DropAfterCreate has the next pull request made but not answered, and nothing after it until Reconnect.
func (f *Forge) DropAfterCreate() { f.locked(func() { f.drop = true }) }

// Reconnect ends an outage.
func (f *Forge) Reconnect() { f.locked(func() { f.drop, f.dropped = false, false }) }

// Change edits a pull request, as a person on the site would.
func (f *Forge) Change(number int, change func(*PullRequest)) {
	f.locked(func() { change(f.pulls[number-1]) })
}

// PullRequests lists them all, oldest first.
func (f *Forge) PullRequests() (all []PullRequest) {
	f.locked(func() {
		for _, pr := range f.pulls {
			all = append(all, *pr)
		}
	})
	return all
}

// Summary is a line for each pull request: its state, head and base.
func (f *Forge) Summary() string {
	var lines []string
	for _, pr := range f.PullRequests() {
		lines = append(lines, pr.State+" "+pr.Head+" -> "+pr.Base)
	}
	return strings.Join(lines, "\n")
}

// Branches lists the repository's.
func (f *Forge) Branches() []string {
	return strings.Fields(f.Bare.Git("for-each-ref", "--format=%(refname:short)", "refs/heads"))
}

// SquashMerge lands a pull request as one new commit, and leaves its branch.
func (f *Forge) SquashMerge(number int) {
	f.Change(number, func(pr *PullRequest) {
		pr.State, pr.commit = "MERGED", f.Bare.Git("rev-parse", pr.Head)
		tree := f.Bare.Git("merge-tree", "--write-tree", pr.Base, pr.Head)
		f.Bare.Git("update-ref", "refs/heads/"+pr.Base, f.Bare.Git("commit-tree", "-p", pr.Base, "-m", pr.Title+" (squashed)", tree))
	})
}

// DeleteBranch removes a branch and closes the open pull requests that need it.
func (f *Forge) DeleteBranch(name string) {
	f.locked(func() {
		f.Bare.Git("update-ref", "-d", "refs/heads/"+name)
		for _, pr := range f.pulls {
			if pr.State == "OPEN" && slices.Contains([]string{pr.Head, pr.Base}, name) {
				pr.State = "CLOSED"
			}
		}
	})
}

func (f *Forge) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}
