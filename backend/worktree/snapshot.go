// Package worktree does the git side of an agent's work: worktrees, the push guard, commits and checks.
package worktree

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"eki/backend/git"
)

const (
	maxSavedFile  = 20 << 20
	maxSavedTotal = 256 << 20
)

// importFiles points ref at a commit on top of head that has the given paths as they are on disk.
func importFiles(ctx context.Context, repo git.Repo, ref, head string, paths []string) (commit string, skipped []string, err error) {
	var stdout, stderr strings.Builder
	cmd := repo.Command(ctx, "fast-import", "--quiet", "--force", "--done")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	skipped, err = stream(stdin, repo.Dir, ref, head, paths)
	if err := errors.Join(err, stdin.Close(), cmd.Wait()); err != nil {
		return "", nil, fmt.Errorf("git fast-import: %w: %s", err, &stderr)
	}
	return strings.TrimSpace(stdout.String()), skipped, nil
}

// stream writes one commit in git fast-import's language, and asks for its id.
func stream(to io.Writer, root, ref, head string, paths []string) (skipped []string, err error) {
	w := bufio.NewWriter(to)
	const message = "Uncommitted files, saved by eki"
	fmt.Fprintf(w, "commit %s\nmark :1\ncommitter eki <eki@localhost> %d +0000\ndata %d\n%s\n", ref, time.Now().Unix(), len(message), message)
	if head != "" {
		fmt.Fprintf(w, "from %s\n", head)
	}

	room := int64(maxSavedTotal)
	for _, path := range paths {
		mode, data, err := readEntry(filepath.Join(root, path), min(room, maxSavedFile))
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			fmt.Fprintf(w, "D %s\n", gitQuote(path))
		case err != nil, isRepository(path):
			skipped = append(skipped, path)
		case mode != "":
			room -= int64(len(data))
			fmt.Fprintf(w, "M %s inline %s\ndata %d\n%s\n", mode, gitQuote(path), len(data), data)
		}
	}
	fmt.Fprint(w, "\nget-mark :1\ndone\n")
	return skipped, w.Flush()
}

// readEntry gives a file's git mode and content. The mode is "" for what git cannot hold as a file.
func readEntry(path string, limit int64) (mode string, data []byte, err error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return "120000", []byte(target), err
	case !info.Mode().IsRegular():
		return "", nil, nil
	case info.Size() > limit:
		return "", nil, errors.New("too large")
	}
	mode = "100644"
	if info.Mode()&0o100 != 0 {
		mode = "100755"
	}
	data, err = os.ReadFile(path)
	return mode, data, err
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600)
}
