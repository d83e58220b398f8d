package machine

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// A wall clock this far ahead of the monotonic one, which stops in sleep, means that the machine slept.
const sleepGap = 5 * time.Second

// SleptSince reports whether the machine has slept since a time that this process read from its clock.
func SleptSince(began time.Time) bool {
	return wallClock().Sub(began.Round(0))-time.Since(began) > sleepGap
}

// StayAwake keeps a Mac on mains power from sleeping, from after the delay until release is called or
// this process ends. Elsewhere it does nothing. env is given to the helper program.
func StayAwake(delay time.Duration, env ...string) (release func()) {
	program := caffeinate()
	if program == "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	timer := time.AfterFunc(delay, func() {
		// macOS itself applies -s only on mains power, and follows the plug going in and out.
		cmd := exec.CommandContext(ctx, program, "-s", "-w", strconv.Itoa(os.Getpid()))
		cmd.Env = env
		if err := cmd.Run(); err != nil && ctx.Err() == nil {
			slog.Error("keep the machine awake", "error", err)
		}
	})
	return func() {
		timer.Stop()
		cancel()
	}
}
