package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"eki/backend/machine"
)

func (t *Tree) usesLFS() bool { return exists(filepath.Join(t.user.CommonDir, "lfs")) }

// checkRoom refuses a worktree whose Git LFS files would take more than half of the free space.
func (t *Tree) checkRoom(ctx context.Context) error {
	if !t.usesLFS() {
		return nil
	}
	config, err := t.Shared().Config(ctx)
	if err != nil || config.Last("filter.lfs.smudge") == "" || strings.Contains(config.Last("filter.lfs.smudge"), "--skip") {
		return err
	}
	names, err := t.Shared().Records(ctx, "ls-files", "-z", ":(attr:filter=lfs)")
	var size int64
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(t.user.Root, name)); err == nil {
			size += info.Size()
		}
	}
	if free := machine.FreeDisk(filepath.Dir(t.Dir)); free != nil && size > *free/2 {
		return fmt.Errorf("its worktree would hold %s of Git LFS files, and only %s is free; `eki clean` frees space, and after "+
			"`git lfs install --local --skip-smudge` worktrees get only pointers", humanize.Bytes(uint64(size)), humanize.Bytes(uint64(*free)))
	}
	return err
}

// lfsScratch stands in for the repository's LFS store, which a sandbox keeps read-only although even `git status` writes there.
func (t *Tree) lfsScratch() string { return filepath.Join(t.GuardDir(), "guard", "lfs") }
