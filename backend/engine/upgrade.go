package engine

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"eki/backend/store"
)

// How long a newly installed eki has to say which format of database it needs.
const formatPatience = 10 * time.Second

// upgrade is an engine's plan once its binary has been replaced. A new eki that has to migrate the database can do
// nothing until every older worker has ended, which may take hours. So this engine stays, starts its workers from a
// copy of its own binary, and makes way at the first moment when none is running.
type upgrade struct {
	mu      sync.Mutex
	staying bool
}

// Outdated returns ErrReplaced or ErrDeleted if this engine should make way for another now.
// One that is staying decides that on its tick, where no worker can start meanwhile.
func (e *Engine) Outdated(ctx context.Context) error {
	e.upgrade.mu.Lock()
	defer e.upgrade.mu.Unlock()
	if e.upgrade.staying {
		return nil
	}
	err := e.Binary.Check()
	if !errors.Is(err, ErrReplaced) {
		return err
	}
	if running, _ := e.Store.Running(ctx); len(running) == 0 || !e.successorMigrates() {
		return err
	}
	if copyErr := e.Binary.copyTo(e.Home.OlderBinary()); copyErr != nil {
		slog.Error("keep this eki until its workers end", "error", copyErr)
		return err
	}
	e.upgrade.staying = true
	e.Wake()
	return nil
}

func (e *Engine) isStaying() bool {
	e.upgrade.mu.Lock()
	defer e.upgrade.mu.Unlock()
	return e.upgrade.staying
}

func (e *Engine) successorMigrates() bool {
	ctx, cancel := context.WithTimeout(context.Background(), formatPatience)
	defer cancel()
	output, _ := exec.CommandContext(ctx, e.Binary.Path, "engine", "--format").Output()
	format, err := strconv.Atoi(strings.TrimSpace(string(output)))
	return err == nil && format > store.Format()
}

// workerBinary is a file that holds this engine's own version.
func (e *Engine) workerBinary() string {
	if e.isStaying() {
		return e.Home.OlderBinary()
	}
	return e.Binary.Path
}

// copyTo keeps the binary's stamp, by which a worker knows that it is of its engine's version.
func (b Binary) copyTo(path string) error {
	info, err := b.file.Stat()
	if err != nil {
		return err
	}
	if stamp(info) != b.Stamp {
		return errors.New("its file was overwritten in place")
	}
	duplicate, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o700))
	if err != nil {
		return err
	}
	if _, err = io.Copy(duplicate, io.NewSectionReader(b.file, 0, info.Size())); err == nil {
		err = errors.Join(duplicate.CloseAtomicallyReplace(), os.Chtimes(path, time.Time{}, info.ModTime()))
	}
	return errors.Join(err, duplicate.Cleanup())
}
