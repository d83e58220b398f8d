package worker

import (
	"context"
	"errors"
	"io"
	"syscall"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/store"
)

// How often a full disk is tried again.
const diskPause = time.Second

// withDisk keeps a full disk from failing an agent's work: the job starts only when there is
// space, and a failure after the disk has filled is an interruption, which is resumed.
func (a *runner) withDisk(ctx context.Context, job func(context.Context) ending) ending {
	for store.DiskFull(a.home) && ctx.Err() == nil {
		time.Sleep(diskPause)
	}
	end := job(ctx)
	if a.noticeDisk(); !a.diskFilled.Load() {
		return end
	}
	return func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		before := *run
		if err := end(ctx, tx, run); err != nil || run.State != api.Failed {
			return err
		}
		if *run = before; run.Turn.V != nil && run.Turn.V.End != agentkit.Done {
			run.Turn.V = nil
		}
		interrupt(run, "the disk was full")
		return nil
	}
}

// noticeDisk is called before each write, since there is space again by the time that one succeeds.
func (a *runner) noticeDisk() {
	if store.DiskFull(a.home) {
		a.diskFilled.Store(true)
	}
}

// patientWriter outwaits a full disk. The command whose output it takes waits too, and loses none.
type patientWriter struct{ io.Writer }

func (w patientWriter) Write(data []byte) (written int, err error) {
	for {
		n, err := w.Writer.Write(data[written:])
		if written += n; !errors.Is(err, syscall.ENOSPC) {
			return written, err
		}
		time.Sleep(diskPause)
	}
}
