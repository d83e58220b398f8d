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
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"eki/backend/environ"
	"eki/backend/git"
)

const (
	maxSavedFile  = 20 << 20
	maxSavedTotal = 256 << 20
	maxNamedFiles = 12
)

// Snapshot is a checkout's files as they were before an agent worked in it.
type Snapshot struct {
	Root    string   `json:"root"`
	Scope   string   `json:"scope"` // the folder that was saved
	Ref     string   `json:"ref"`
	Commit  string   `json:"commit"`
	Skipped []string `json:"skipped"` // too large to save, or nested repositories

	env []string
}

// Edits is what changed in a checkout since its Snapshot.
type Edits struct {
	Files   []string // "M path", "A path" or "D path"
	Restore string   // a shell command that brings back the changed and deleted files; "" if all are new
}

// SaveFiles keeps the uncommitted and untracked files of dir's checkout under refs/eki/asks/NAME/before,
// and touches neither index nor stash. A later call with the same stateDir returns the first snapshot.
// Outside a repository it returns nil.
func SaveFiles(ctx context.Context, dir, name, stateDir string, env []string) (*Snapshot, error) {
	record := filepath.Join(stateDir, "snapshot.json")
	s := &Snapshot{Scope: ".", Ref: "refs/eki/asks/" + name, env: env}
	if saved, err := os.ReadFile(record); err == nil {
		return s, json.Unmarshal(saved, s)
	}
	checkout, ok := git.Locate(dir)
	if !ok {
		return nil, nil
	}
	s.Root = checkout.Root
	if home, _ := filepath.EvalSymlinks(environ.Get(env, "HOME")); home == s.Root {
		// A repository of dotfiles would otherwise take in the whole home folder.
		s.Scope, _ = filepath.EvalSymlinks(dir)
	}
	var err error
	if s.Commit, s.Skipped, err = s.save(ctx, "before"); err != nil {
		return nil, fmt.Errorf("saving the uncommitted files in %s: %w", s.Root, err)
	}
	return s, writeJSON(record, s)
}

// Edits saves the files again, under refs/eki/asks/NAME/after, and compares.
func (s *Snapshot) Edits(ctx context.Context) (Edits, error) {
	after, skipped, err := s.save(ctx, "after")
	if err != nil || after == s.Commit {
		return Edits{}, err
	}
	records, err := s.repo().Records(ctx, "diff-tree", "-r", "-z", "--name-status", "--ignore-submodules", s.Commit, after)
	var edits Edits
	var old []string
	for pair := range slices.Chunk(records, 2) {
		if slices.Contains(s.Skipped, pair[1]) {
			continue
		}
		edits.Files = append(edits.Files, pair[0]+" "+pair[1])
		if pair[0] != "A" && !slices.Contains(skipped, pair[1]) {
			old = append(old, environ.ShellWords(pair[1]))
		}
	}
	edits.Restore = s.restoreCommand(after, old)
	return edits, err
}

func (s *Snapshot) restoreCommand(after string, quoted []string) string {
	program := "git -C " + environ.ShellWords(s.Root)
	restore := fmt.Sprintf("%s --literal-pathspecs restore --source=%.12s", program, s.Commit)
	switch {
	case len(quoted) == 0:
		return ""
	case len(quoted) <= maxNamedFiles || len(s.Skipped) > 0:
		return restore + " -- " + strings.Join(quoted, " ")
	}
	return fmt.Sprintf("%s diff-tree -r -z --name-only --diff-filter=a %.12s %.12s | %s --pathspec-from-file=- --pathspec-file-nul",
		program, s.Commit, after, restore)
}

func (s *Snapshot) repo() git.Repo { return git.Repo{Dir: s.Root, Env: s.env} }

// save costs one process for a clean checkout, whose HEAD is its own snapshot, and two otherwise.
func (s *Snapshot) save(ctx context.Context, moment string) (commit string, skipped []string, err error) {
	status, err := s.repo().Uncommitted(ctx, s.Scope)
	paths := slices.Concat(status.Tracked, status.Untracked)
	if err != nil || len(paths) == 0 && status.Head != "" {
		return status.Head, nil, err
	}
	return importFiles(ctx, s.repo(), s.Ref+"/"+moment, status.Head, paths)
}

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
