// Package worker carries out one attempt at a run, in a process that outlives the engine.
package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"eki/backend/api"
	"eki/backend/attempt"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/machine"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/taskflow"
)

// Command is the word by which the engine has eki-worker run Work.
const Command = "work"

// After this long, earlier interruptions no longer count against the run.
const healthyWork = 10 * time.Minute

// After this long, a worker keeps the machine awake itself, in case the engine is stopped.
const awakeAfter = 2 * time.Second

// runner is what every job works with, for one attempt at its run.
type runner struct {
	home    config.Home
	store   *store.Store
	flow    *taskflow.Flow
	id      store.Attempt
	run     store.Run // as it was when the attempt began
	request store.Request
	journal *journal
	events  *recorder
	began   time.Time

	diskFilled atomic.Bool
}

// ending is a job's last word: the change to make to its run. An error in a job is an ending too.
type ending = attempt.Ending

func failure(err error) ending {
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.End(api.Failed, err.Error())
		return nil
	}
}

func interruption(cause string) ending {
	return func(_ context.Context, _ *store.Tx, run *store.Run) error {
		interrupt(run, cause)
		return nil
	}
}

// Work waits for an Order, and runs that one attempt.
func Work(home config.Home) error {
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	schema, err := proc.ShareLock(home.SchemaLock())
	if err != nil {
		return err
	}
	defer schema.Close()
	db, err := store.Open(home)
	if err != nil {
		return err
	}
	db.OnChange = nudger(home)
	order, ok := awaitOrder()
	if !ok || ctx.Err() != nil {
		return nil // it has not begun, so an engine starts the run again
	}
	lock := os.NewFile(LockFile, home.ThreadLock(order.Thread))
	a := &runner{home: home, store: db, flow: taskflow.New(home, db), id: order.Attempt, journal: &journal{file: lock}, began: time.Now()}
	if err := a.begin(ctx, order); err != nil {
		return err
	}
	end, err := a.work(ctx)
	proc.KillPoint("result")
	// The engine takes a command's status from the journal far more cheaply than this process opens the database.
	if err == nil && (!a.journal.Finished || os.Getppid() != order.Command.Engine) {
		err = a.update(ctx, end)
	}
	if err != nil && !errors.Is(err, store.ErrStale) {
		return err
	}
	return lock.Close() // the engine then need not wait for this process to be taken apart
}

func (a *runner) begin(ctx context.Context, order Order) (err error) {
	if command := order.Command; command != nil {
		a.run.ID, a.run.Type = a.id.Run, api.CommandRun
		a.run.Dir, a.run.Secrets, a.run.Strikes = command.Dir, command.Secrets, command.Strikes
		a.request = store.Request{Command: command.Words, Env: command.Env, Input: command.Input, Umask: command.Umask}
	} else if a.run, err = a.store.Run(ctx, a.id.Run); err == nil {
		a.request, err = a.store.Request(ctx, a.id.Run)
	}
	if err != nil {
		return err
	}
	// From here on, a dead worker is an interruption.
	return a.journal.write()
}

func (a *runner) work(ctx context.Context) (ending, error) {
	proc.KillPoint("begun")
	ctx, superseded := context.WithCancel(ctx)
	defer superseded()
	a.events = startRecorder(a.store, a.id, superseded)
	if a.run.Strikes > 0 {
		defer time.AfterFunc(healthyWork, a.forgive).Stop()
	}
	defer machine.StayAwake(awakeAfter, a.family().Spare)()
	end := a.job(ctx)
	if ctx.Err() != nil && a.journal.Exit == nil && a.run.Turn.V == nil {
		end = interruption("its worker was told to stop")
	}
	return end, a.events.Close()
}

func (a *runner) job(ctx context.Context) ending {
	a.takeUmask()
	switch a.run.Type {
	case api.CommandRun:
		return a.runCommand(ctx)
	case api.TaskRun:
		return a.withDisk(ctx, a.runTask)
	}
	return a.withDisk(ctx, a.runAsk)
}

func (a *runner) forgive() {
	// Losing this write costs nothing but the forgiveness.
	_ = a.update(context.Background(), func(_ context.Context, _ *store.Tx, run *store.Run) error {
		run.Strikes = 0
		return nil
	})
}

// update changes the run durably, if this attempt is still the live one.
func (a *runner) update(ctx context.Context, change ending) error {
	a.noticeDisk()
	return persist(func() error {
		return a.store.Write(ctx, func(tx *store.Tx) error {
			_, err := tx.UpdateAttempt(ctx, a.id, func(run *store.Run) error { return change(ctx, tx, run) })
			return err
		})
	})
}

// persist outwaits a locked database or a full disk: finished work is worth more than a quick exit.
func persist(write func() error) error {
	for {
		if err := write(); !store.Passing(err) {
			return err
		}
		time.Sleep(time.Second)
	}
}

// env is the environment of whatever the attempt starts.
func (a *runner) env() ([]string, error) {
	var secrets []string
	if a.run.Secrets != "" {
		var err error
		if secrets, err = environ.LoadSecrets(a.home.SecretsFile(a.run.Secrets)); err != nil {
			return nil, fmt.Errorf("read the run's secret variables: %w", err)
		}
	}
	return slices.Concat(a.request.Env, secrets, []string{a.family().Marker}), nil
}

func (a *runner) family() proc.Family {
	return proc.Family{
		Marker: environ.RunMarker + "=" + a.home.RunDir(a.id.Run),
		Spare:  environ.DaemonMarker + "=" + string(a.home),
		Leader: a.journal.Leader,
	}
}

func (a *runner) scratch() string { return a.home.AttemptDir(a.id.Run, a.id.Number) }

func (a *runner) note(format string, args ...any) {
	a.events.Add(api.Event{Kind: api.NoteEvent, Text: fmt.Sprintf(format, args...)})
}

func (a *runner) checkFolder() error {
	switch err := machine.CheckFolder(a.run.Dir); {
	case errors.Is(err, machine.ErrKeptOut):
		return fmt.Errorf("%w, then `eki retry %s`", err, a.run.ID)
	case err != nil:
		return fmt.Errorf("cannot work in the run's folder (%w); restore it, then `eki retry %s`", err, a.run.ID)
	}
	return nil
}
