package check

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/worktree"
)

const warmthFile = "warmth.json"

// checkout is one of a repository's checkouts for checks, held by one check at a time.
type checkout struct {
	Check
	dir  string // holds the checkout and all that is known of it
	lock *os.File
	tree *worktree.Tree
	warm warmth

	missing []string // a line on each submodule that is empty
}

// Folder holds a repository's checkouts: as many as it has had checks running at once.
func Folder(home config.Home, repo string) string {
	return home.Path("checks", fmt.Sprintf("%.40s-%.4x", filepath.Base(repo), sha256.Sum256([]byte(repo))))
}

// takeCheckout holds the first one that is free.
func (c Check) takeCheckout() (in *checkout, err error) {
	repo := c.Task.Shared().Dir
	in = &checkout{Check: c}
	for n := 1; in.lock == nil; n++ {
		in.dir = filepath.Join(Folder(c.Home, repo), strconv.Itoa(n))
		if err := os.MkdirAll(filepath.Dir(in.dir), 0o700); err != nil {
			return nil, err
		}
		if in.lock, err = proc.TryLock(in.dir + ".lock"); err != nil && !errors.Is(err, proc.ErrLocked) {
			return nil, err
		}
	}
	// Named as the user's own, since some tools take a project's name from its folder.
	if in.tree, err = c.Task.Detached(filepath.Join(in.dir, "tree", filepath.Base(repo))); err == nil {
		err = in.begin()
	}
	if err != nil {
		in.lock.Close()
	}
	return in, err
}

func (in *checkout) begin() error {
	if load(in.file(warmthFile), &in.warm) && in.warm.Busy { // its last check was killed, and may have left a command running
		if err := in.family().Sweep(); err != nil {
			return err
		}
	}
	in.warm.Busy = true
	return in.saveWarmth()
}

func (in *checkout) file(name string) string { return filepath.Join(in.dir, name) }

func (in *checkout) saveWarmth() error { return save(in.file(warmthFile), in.warm) }

func (in *checkout) family() proc.Family {
	return proc.Family{Marker: environ.CheckoutMarker + "=" + in.dir, Spare: environ.DaemonMarker + "=" + string(in.Home)}
}
