package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"eki/backend/api"
)

// submit queues a run. Detached, it prints the id; otherwise it shows the run to its end.
func (a *app) submit(ctx context.Context, sub api.Submission, detach bool) (api.Run, error) {
	if detach {
		receipt, err := a.client.Submit(ctx, sub)
		if err == nil && a.json {
			err = a.printJSON(receipt)
		} else if err == nil {
			a.acknowledge(receipt)
		}
		return api.Run{}, err
	}
	// Caught from before the run exists, so that no Ctrl-C leaves one behind. A second one exits at once.
	watching, stop := signal.NotifyContext(ctx, os.Interrupt)
	context.AfterFunc(watching, stop)
	defer stop()
	receipt, err := a.client.Submit(ctx, sub)
	if err != nil {
		return api.Run{}, err
	}
	view := &runView{app: a, relay: len(sub.Command) > 0}
	if view.relay {
		// So that `eki run -- yes | head` ends the command, as the pipe would have.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
	if view.chatty() {
		a.printNotes(receipt)
	}
	var run api.Run
	follow := func(ctx context.Context, id api.RunID) (_ api.Run, err error) {
		if a.json {
			run, err = a.client.Wait(ctx, id, view.show)
		} else {
			run, err = view.follow(ctx, id)
		}
		return run, err
	}
	if _, err = follow(watching, receipt.ID); receipt.Task != "" && err == nil {
		_, err = a.followTask(watching, receipt.Task, run.ID, follow)
	}
	switch {
	case watching.Err() != nil && receipt.Task != "":
		return run, cmp.Or[error](a.cancelTask(ctx, receipt.Task), interrupted)
	case watching.Err() != nil:
		return run, a.abandon(ctx, receipt.ID, interrupted)
	case errors.Is(err, syscall.EPIPE):
		return run, a.abandon(ctx, receipt.ID, brokenPipe)
	case err == nil && !view.chatty() && run.State == api.Failed:
		a.printNotes(receipt)
	}
	return run, err
}

func (a *app) abandon(ctx context.Context, id api.RunID, status exitStatus) error {
	run, err := a.client.Cancel(ctx, id)
	if err != nil {
		return err
	}
	if status == interrupted {
		a.note("\nrun %s: %s", run.ID, joinFacts(string(run.State), a.filesChanged(ctx, run)))
	}
	return status
}

// acknowledge prints a run's id, alone on stdout.
func (a *app) acknowledge(receipt api.Receipt) {
	a.out.Printf("%s\n", receipt.ID)
	a.printNotes(receipt)
}

func (a *app) printNotes(receipt api.Receipt) {
	for _, note := range receipt.Notes {
		a.note("%s", note)
	}
	if len(receipt.Withheld) > 0 {
		a.note("withheld as secrets: %s; --env NAME passes one", strings.Join(receipt.Withheld, ", "))
	}
}

// statusOf is nil only for a run that is done.
func statusOf(run api.Run) error {
	if run.State != api.Done {
		return failed
	}
	return nil
}
