// Package config knows where eki keeps its state and what the user has set.
package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"eki/backend/api"
)

// Home is the absolute path of eki's folder.
type Home string

// FindHome returns $EKI_HOME, or ~/.eki, creating it for its owner alone.
func FindHome() (Home, error) {
	dir := os.Getenv("EKI_HOME")
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set HOME or EKI_HOME", err)
		}
		dir = filepath.Join(user, ".eki")
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = privateDir(dir)
	}
	if err == nil {
		// One spelling, because sandboxes and process markers compare paths.
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use eki's folder: %w; set EKI_HOME to a folder of your own", err)
	}
	return Home(dir), nil
}

func privateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	if info.Mode().Perm() != 0o700 {
		return os.Chmod(dir, 0o700)
	}
	return nil
}

// Path joins names below the folder.
func (h Home) Path(names ...string) string {
	return filepath.Join(string(h), filepath.Join(names...))
}

// ConfigFile is where the settings are.
func (h Home) ConfigFile() string { return h.Path("config.toml") }

// Database is where all state is.
func (h Home) Database() string { return h.Path("eki.db") }

// EngineLock is held by the one live engine, and contains its process id.
func (h Home) EngineLock() string { return h.Path("engine.lock") }

// EngineLog takes what a detached engine and its workers print.
func (h Home) EngineLog() string { return h.Path("engine.log") }

// RunDir holds a run's raw output.
func (h Home) RunDir(id api.RunID) string { return h.Path("runs", id.String()) }

// AttemptDir is one attempt's scratch folder.
func (h Home) AttemptDir(id api.RunID, attempt int) string {
	return filepath.Join(h.RunDir(id), strconv.Itoa(attempt))
}

// OutputFile holds a command's stdout or stderr.
func (h Home) OutputFile(id api.RunID, stream api.EventKind) string {
	return filepath.Join(h.RunDir(id), string(stream))
}

// SecretsFile holds the secret variables that a run was given, until it ends.
func (h Home) SecretsFile(name string) string { return h.Path("secrets", name) }

// ThreadLock is held by whoever works on a thread: its worker, or an attached terminal.
func (h Home) ThreadLock(thread api.RunID) string { return h.Path("locks", thread.String()) }

// SchemaLock is shared by every worker, so that no migration runs under one.
func (h Home) SchemaLock() string { return h.Path("schema.lock") }

// Sockets are the engine's addresses.
type Sockets struct {
	API   string
	Nudge string // workers send a datagram here after each commit
}

// Input is where a caller lends its standard input to a worker. It is no longer than the other addresses.
func (s Sockets) Input(name string) string {
	return filepath.Join(filepath.Dir(s.API), fmt.Sprintf("in-%.7s", filepath.Base(name)))
}

// The shortest limit on a socket's path among supported systems.
const maxSocketPath = 103

// Sockets returns paths short enough to bind. The sockets always lie in the folder itself;
// a folder with a long name is reached through a link.
func (h Home) Sockets() (Sockets, error) {
	dir := h
	if len(h.Path("nudge.sock")) > maxSocketPath {
		link, err := h.shortLink()
		if err != nil {
			return Sockets{}, fmt.Errorf("EKI_HOME is too long for a socket, and linking to it failed: %w; choose a shorter one", err)
		}
		dir = Home(link)
	}
	return Sockets{API: dir.Path("eki.sock"), Nudge: dir.Path("nudge.sock")}, nil
}

func (h Home) shortLink() (string, error) {
	links := fmt.Sprintf("/tmp/eki-%d", os.Getuid())
	if err := privateDir(links); err != nil {
		return "", err
	}
	link := fmt.Sprintf("%s/%.10x", links, sha256.Sum256([]byte(h)))
	if err := os.Symlink(string(h), link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	if target, err := os.Readlink(link); err != nil || target != string(h) {
		return "", fmt.Errorf("%s does not lead to it", link)
	}
	return link, nil
}

// OlderWorker is the copy that an engine starts its workers from while an upgrade waits.
func (h Home) OlderWorker() string { return h.Path("older-eki") }
