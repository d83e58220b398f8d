package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/proc"
	"eki/backend/provider"
	"eki/backend/store"
)

// Salvage does what a dead worker left undone: it ends the attempt's processes, stores its last
// output, takes a result that was already written, and decides what follows. lock is the
// thread's lock. Salvage may itself be cut off and run again.
func Salvage(ctx context.Context, home config.Home, db *store.Store, run store.Run, lock *os.File) error {
	a := &runner{home: home, store: db, id: store.Attempt{Run: run.ID, Number: run.Attempt}, run: run, journal: readJournal(lock)}
	// A worker whose lock file was deleted may have been alive, and have ended the attempt itself.
	if err := a.endForWorker(ctx); !errors.Is(err, store.ErrStale) {
		return err
	}
	return nil
}

func (a *runner) endForWorker(ctx context.Context) error {
	proc.KillPoint("salvage")
	if a.journal.Finished {
		return a.update(ctx, exit(*a.journal.Exit, ""))
	}
	switch err := a.salvage(ctx); {
	case store.Passing(err):
		return err
	case err != nil:
		// Neither resumed, beside what may be left, nor running for ever.
		return a.update(ctx, failure(errors.New(advise(&a.run, "its worker died, and clearing up failed: "+err.Error(), "once that is fixed, `eki retry %s`"))))
	case a.journal.Exit != nil:
		return a.update(ctx, exit(*a.journal.Exit, ""))
	}
	return a.update(ctx, interruption("its worker died"))
}

func (a *runner) salvage(ctx context.Context) (err error) {
	// It can be alive only if its lock file was deleted.
	a.run.Worker.Signal(syscall.SIGKILL)
	if err := a.family().Sweep(); err != nil {
		return err
	}
	if a.request, err = a.store.Request(ctx, a.id.Run); err != nil {
		return fmt.Errorf("read its request: %w", err)
	}
	a.events = startRecorder(a.store, a.id, func() {})
	salvage := a.salvageTurn
	if a.run.Type == api.CommandRun {
		salvage = a.salvageOutput
	}
	return errors.Join(salvage(ctx), a.events.Close())
}

func (a *runner) salvageOutput(ctx context.Context) error {
	for _, stream := range []api.EventKind{api.StdoutEvent, api.StderrEvent} {
		recorded, err := a.store.OutputRecorded(ctx, a.id.Run, stream)
		if err != nil {
			return err
		}
		if file, err := os.Stat(a.home.OutputFile(a.id.Run, stream)); err == nil && file.Size() > recorded {
			a.events.Add(api.Event{Kind: stream, Start: recorded, Size: file.Size() - recorded})
		}
	}
	return nil
}

func (a *runner) salvageTurn(ctx context.Context) error {
	if err := a.clearUp(); err != nil {
		return err
	}
	os.RemoveAll(a.guardDir())
	settings, err := config.Load(a.home)
	if err != nil {
		settings = config.Default() // a broken one costs only the user's prices and limits
	}
	a.recordChanges(ctx, settings)
	program, ok := provider.Remains(a.run.Target.V)
	if !ok {
		return nil
	}
	watch := a.watchTurn(settings, func() {})
	watch.sharesDay = a.run.Target.V.Ceiling > 0
	stored := a.run.Recorded
	result := program.Replay(a.scratch(), func(event agentkit.Event) {
		event = watch.see(event)
		if stored--; stored < 0 {
			a.events.AddFromAgent(event)
		}
	})
	if result.End == agentkit.Interrupted || a.run.Turn.V != nil {
		return nil
	}
	return a.keepTurn(ctx, watch.finish(result))
}
