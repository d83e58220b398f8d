// Package symbols knows the names of a repository's files, and those that its code declares.
package symbols

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"eki/backend/git"
)

const (
	// How long a request waits for a repository to be read.
	patience = time.Second
	// A repository that takes longer is read again in the background, and meanwhile its old names serve.
	quick = 100 * time.Millisecond
	// An edit that git has not been told of shows after this long.
	freshFor = time.Minute
	// Reading a large repository again takes at most one part in this many of the time.
	restFactor      = 100
	maxRepositories = 8
)

// Names is a set of file names, with and without their extensions, and of declared names. It is never changed.
type Names map[string]struct{}

// Cache holds the names of the repositories that were last asked about. The zero value is ready.
type Cache struct {
	mu           sync.Mutex // covers the map and what it points to
	repositories map[string]*repository
}

type repository struct {
	names   Names
	reading chan struct{} // closed when the reading under way ends; nil if there is none
	began   time.Time     // of the last reading
	took    time.Duration
	staged  time.Time // when git's index had last changed, as of then
	asked   time.Time
}

// Of returns a checkout's names, or nil while a large one is read for the first time.
func (c *Cache) Of(checkout git.Checkout, env []string) Names {
	var staged time.Time
	if index, err := os.Stat(filepath.Join(checkout.GitDir, "index")); err == nil {
		staged = index.ModTime()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.repository(checkout.Root)
	outdated := r.names == nil || !r.staged.Equal(staged) && r.took < quick
	if r.reading == nil && (outdated || time.Since(r.began) > max(freshFor, restFactor*r.took)) {
		r.reading, r.began = make(chan struct{}), time.Now()
		go c.read(r, git.Repo{Dir: checkout.Root, Env: env}, staged)
	}
	if reading := r.reading; outdated {
		left := patience - time.Since(r.began)
		c.mu.Unlock()
		select {
		case <-reading:
		case <-time.After(left):
		}
		c.mu.Lock()
	}
	return r.names
}

func (c *Cache) read(r *repository, repo git.Repo, staged time.Time) {
	names := readNames(repo)
	c.mu.Lock()
	defer c.mu.Unlock()
	close(r.reading)
	r.names, r.staged, r.took, r.reading = names, staged, time.Since(r.began), nil
}

// repository finds or adds an entry, in place of the one that has gone unasked for longest.
func (c *Cache) repository(root string) *repository {
	if c.repositories == nil {
		c.repositories = map[string]*repository{}
	}
	if c.repositories[root] == nil {
		if len(c.repositories) == maxRepositories {
			var oldest string
			for root, r := range c.repositories {
				if oldest == "" || r.asked.Before(c.repositories[oldest].asked) {
					oldest = root
				}
			}
			delete(c.repositories, oldest)
		}
		c.repositories[root] = &repository{}
	}
	c.repositories[root].asked = time.Now()
	return c.repositories[root]
}
