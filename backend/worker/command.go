package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/store"
)

// Statuses that a shell gives a command it cannot start.
const (
	cannotExecute = 126
	notFound      = 127
)

// How long to wait for a process that the sweep could not find to let go of the command's output.
const outputGrace = time.Second

const largestPipe = 1 << 20

func (a *runner) runCommand(ctx context.Context) ending {
	env, err := a.env()
	if err = errors.Join(err, a.checkFolder()); err != nil {
		return failure(err)
	}
	path, err := environ.LookPath(env, a.run.Dir, a.request.Command[0])
	if err != nil {
		return exit(notFound, err.Error()+"; check its name, or give its full path")
	}
	output, err := a.relayOutput()
	if err != nil {
		return failure(err)
	}
	adopts := proc.AdoptOrphans()
	pid, err := startCommand(path, a.request.Command, &syscall.ProcAttr{
		Dir: a.run.Dir, Env: env, Sys: &syscall.SysProcAttr{Setpgid: true},
		Files: []uintptr{a.input(), output.writers[0].Fd(), output.writers[1].Fd()},
	})
	output.closeWriters()
	if err != nil {
		return exit(cannotExecute, fmt.Sprintf("cannot start %s: %v", path, err))
	}
	a.journal.started(pid)
	family := a.family()
	family.Group, family.Children = pid, true
	defer context.AfterFunc(ctx, func() { _ = family.Sweep() })()

	status := waitFor(pid)
	stopped := ctx.Err() != nil
	// With orphans adopted, having no child left proves that there is nothing to look for.
	if !adopts || collectOrphans() {
		err = family.Sweep()
		collectOrphans()
	}
	if err = errors.Join(err, output.wait()); err != nil {
		return failure(err)
	}
	if !stopped {
		// Only now, or a crash could leave a command done with the end of its output lost in the pipe.
		if a.journal.exited(status); a.events.Close() == nil {
			a.journal.finished()
		}
	}
	return exit(status, "")
}

func exit(status int, reason string) ending {
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.ExitCode = &status
		if status == 0 {
			run.End(api.Done, "")
		} else {
			run.End(api.Failed, reason)
		}
		return nil
	}
}

// startCommand hands a script with no #! line to sh, as a shell does.
func startCommand(path string, args []string, attr *syscall.ProcAttr) (pid int, err error) {
	pid, err = syscall.ForkExec(path, args, attr)
	if errors.Is(err, syscall.ENOEXEC) {
		return syscall.ForkExec("/bin/sh", append([]string{"sh", path}, args[1:]...), attr)
	}
	return pid, err
}

// waitFor collects adopted orphans too, until the command itself exits.
func waitFor(pid int) int {
	for {
		var status syscall.WaitStatus
		exited, err := syscall.Wait4(-1, &status, 0, nil)
		if exited == pid {
			return proc.ExitStatus(status)
		}
		if errors.Is(err, syscall.ECHILD) {
			return cannotExecute
		}
	}
}

// collectOrphans collects the children that have exited, and reports whether any is still alive.
func collectOrphans() bool {
	for {
		if pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); pid <= 0 {
			return !errors.Is(err, syscall.ECHILD)
		}
	}
}

// output is a command's two pipes, each being copied to its file.
type output struct {
	readers, writers []*os.File
	copies           errgroup.Group
}

func (a *runner) relayOutput() (*output, error) {
	o := &output{}
	for _, stream := range []api.EventKind{api.StdoutEvent, api.StderrEvent} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		o.readers, o.writers = append(o.readers, reader), append(o.writers, writer)
		o.copies.Go(func() error {
			defer reader.Close()
			file := &outputFile{path: a.home.OutputFile(a.id.Run, stream), stream: stream, events: a.events}
			if err := drain(reader, patientWriter{file}); err != nil {
				return fmt.Errorf("keep the command's %s: %w; once that is fixed, `eki retry %s`", stream, err, a.id.Run)
			}
			file.flush()
			return nil
		})
	}
	return o, nil
}

// drain copies a pipe to its end, or to its deadline and then what it still holds: the time may have gone on writing.
func drain(pipe *os.File, to io.Writer) error {
	_, err := io.Copy(to, pipe)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	_ = pipe.SetReadDeadline(time.Now().Add(outputGrace))
	rest, _ := io.ReadAll(io.LimitReader(pipe, largestPipe))
	_, err = bytes.NewReader(rest).WriteTo(to)
	return err
}

func (o *output) closeWriters() {
	for _, writer := range o.writers {
		writer.Close()
	}
}

func (o *output) wait() error {
	for _, reader := range o.readers {
		_ = reader.SetReadDeadline(time.Now().Add(outputGrace)) // fails only if the copy is over
	}
	return o.copies.Wait()
}

// outputFile appends to a run's stdout or stderr, and records where each piece went.
// The file is made at the first write, since many commands print nothing.
type outputFile struct {
	path   string
	stream api.EventKind
	events *recorder
	file   *os.File
	size   int64
}

func (o *outputFile) Write(piece []byte) (int, error) {
	if o.file == nil {
		if err := o.open(); err != nil {
			return 0, err
		}
	}
	n, err := o.file.Write(piece)
	if n > 0 {
		o.events.Add(api.Event{Kind: o.stream, Start: o.size, Size: int64(n)})
		o.size += int64(n)
	}
	return n, err
}

// flush hands the file to the drive, whose own cache the run's last commit then empties.
func (o *outputFile) flush() {
	if o.file != nil {
		_ = syscall.Fsync(int(o.file.Fd())) // the output can still be read
	}
}

func (o *outputFile) open() (err error) {
	if err := os.MkdirAll(filepath.Dir(o.path), 0o700); err != nil {
		return err
	}
	if o.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return err
	}
	o.size, err = o.file.Seek(0, io.SeekEnd)
	return err
}
