package launchd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Exit statuses of launchctl.
const (
	exitNoProcess = 3
	exitBusy      = 5 // also while a job that was booted out is still going away
	exitUnderWay  = 36
	exitUnknown   = 113
)

// bootoutTime is how long a job can take to go away, since bootout does not wait for it.
const bootoutTime = 15 * time.Second

type launchAgent struct {
	label string
	file  definition
}

func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

func (a launchAgent) target() string { return domain() + "/" + a.label }

func (a launchAgent) load(ctx context.Context, changed bool) error {
	if !changed && a.start(ctx) == nil {
		return nil
	}
	// The user may have switched it off in Login Items, and is now asking for it.
	if _, err := run(ctx, "launchctl", "enable", a.target()); err != nil {
		return fmt.Errorf("%w; run this in a terminal on the Mac's own desktop", err)
	}
	if err := a.unload(ctx); err != nil {
		return err
	}
	for deadline := time.Now().Add(bootoutTime); ; time.Sleep(200 * time.Millisecond) {
		_, err := run(ctx, "launchctl", "bootstrap", domain(), string(a.file))
		if exitStatus(err) != exitBusy || time.Now().After(deadline) {
			return err
		}
	}
}

func (a launchAgent) unload(ctx context.Context) error {
	_, err := run(ctx, "launchctl", "bootout", a.target())
	switch exitStatus(err) {
	case exitNoProcess, exitUnknown, exitUnderWay:
		return nil
	}
	return err
}

func (a launchAgent) start(ctx context.Context) error {
	_, err := run(ctx, "launchctl", "kickstart", a.target())
	return err
}

func (a launchAgent) status(ctx context.Context) (pid int, warning string, err error) {
	description, err := run(ctx, "launchctl", "print", a.target())
	for line := range strings.Lines(description) {
		if number, found := strings.CutPrefix(strings.TrimSpace(line), "pid = "); found {
			pid, err = strconv.Atoi(number)
			break
		}
	}
	return pid, "", err
}

func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return 0
}
